import { type OutputUnit, validate } from "@cfworker/json-schema";
import { keysOf, valueAt } from "../base/pointer.js";
import type { SharedSchemas } from "../engine/generated/wasm/toolmock.js";
import { schemaParts } from "../engine/shared-schemas.js";
import { causes, type Misfit, pointerOf } from "./causes.js";
import { fitsUsualReading } from "./dialects.js";
import { uncheckedPatterns } from "./linear-pattern.js";
import { LinkedSchemas, type Target } from "./references.js";

export interface CheckOptions {
  /** Faults at a place for which this returns true do not count. */
  isExcused?: ((pointer: string) => boolean) | undefined;
  /** Holds text to the letter of a format's RFC, as MCP clients do. */
  strictFormats?: boolean;
  /** The keys that lead to a schema inside the given one, against which the value is checked instead. */
  within?: readonly string[];
  /** The length of the value's JSON text. A larger value may take longer to check. */
  size?: number;
}

/** The `keyword` of a misfit that says what could not be checked. */
export const UNCHECKED = "unchecked";

const copies = new WeakMap<object, { linked: LinkedSchemas; root: Target }>();
const linkedByApi = new WeakMap<SharedSchemas, LinkedSchemas>();

/** The ways in which parsed JSON does not fit `schema`. Whatever could not be checked is listed too, and never passes. */
export function misfits(
  schema: object,
  value: unknown,
  { isExcused, strictFormats, within = [], size = 0 }: CheckOptions = {},
): Misfit[] {
  const unchecked = (message: string) => ({ pointer: "", message, keyword: UNCHECKED, location: "#" });
  uncheckedPatterns.clear();
  try {
    const { linked, root } = copies.get(schema) ?? copyOf(schema);
    const start = valueAt(root, within) as Target;
    linked.renewBudget(size);
    const { errors } = validate(value, start, "2020-12", linked.lookup, false);
    const expected = (error: OutputUnit) => linked.keywordAt(start, error.keywordLocation);
    const actual = (error: OutputUnit) => valueAt(value, keysOf(pointerOf(error)));
    const isPedantic = (error: OutputUnit) =>
      error.keyword === "format" &&
      !strictFormats &&
      fitsUsualReading(String(expected(error)), String(actual(error)));
    const counts = (error: OutputUnit) => !isPedantic(error) && !isExcused?.(pointerOf(error));
    return [...causes(errors, { expected, actual, counts }), ...Array.from(uncheckedPatterns, unchecked)];
  } catch (error) {
    return [unchecked(`The schema cannot be checked: ${(error as Error).message}.`)];
  }
}

/** Like `misfits`, without what could not be checked. This is for making samples, where no other value would do better. */
export function knownMisfits(schema: object, value: unknown, options?: CheckOptions): Misfit[] {
  return misfits(schema, value, options).filter(({ keyword }) => keyword !== UNCHECKED);
}

function copyOf(schema: object): { linked: LinkedSchemas; root: Target } {
  const { text, shared } = schemaParts(schema);
  const linked = (shared && linkedByApi.get(shared)) ?? new LinkedSchemas(shared);
  if (shared) linkedByApi.set(shared, linked);
  const copy = { linked, root: linked.add(text) };
  copies.set(schema, copy);
  return copy;
}
