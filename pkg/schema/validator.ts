import { type OutputUnit, type Schema, validate } from "@cfworker/json-schema";
import { toJsonText } from "../base/json-text.js";
import { keysOf, valueAt } from "../base/pointer.js";
import { causes, type Misfit, pointerOf } from "./causes.js";
import { asUnicodePattern, fitsUsualReading } from "./dialects.js";

export interface Leniency {
  /** Faults at such a place do not count. */
  isExcused?: ((pointer: string) => boolean) | undefined;
  /** Holds text to the letter of a format's RFC, as MCP clients do. */
  strictFormats?: boolean;
}

type Lookup = Record<string, Schema | boolean>;
type Validator = (value: unknown) => OutputUnit[];

/** A few schemas that each name the next one twice would otherwise take years. */
const MAX_REFS_FOLLOWED = 100_000;
const validators = new WeakMap<object, Validator | undefined>();

/** How parsed JSON does not fit `schema`. Nothing when the schema is too broken or too costly to tell. */
export function misfits(
  schema: object,
  value: unknown,
  { isExcused, strictFormats }: Leniency = {},
): Misfit[] | undefined {
  try {
    if (!validators.has(schema)) validators.set(schema, undefined).set(schema, build(schema));
    const units = validators.get(schema)?.(value);
    if (!units) return undefined;
    const isPedantic = (unit: OutputUnit) =>
      unit.keyword === "format" &&
      !strictFormats &&
      fitsUsualReading(unit.error.split('"')[1]!, String(valueAt(value, keysOf(pointerOf(unit)))));
    return causes(units, (unit) => !isPedantic(unit) && !isExcused?.(pointerOf(unit)));
  } catch {
    return undefined;
  }
}

function build(original: object): Validator {
  const schema = JSON.parse(toJsonText(original, "The schema"), checkable) as Schema;
  const targets = new Map<string, Schema | boolean>();
  let refsLeft = 0;
  // In place of the library's own table, which takes any `id`, even in an example, for a schema's address.
  const lookup = new Proxy<Lookup>(
    {},
    {
      get(_table, link: string): Schema | boolean | undefined {
        if (--refsLeft < 0) throw new RangeError("The schema takes too long to check.");
        if (!targets.has(link)) targets.set(link, targetOf(schema, link));
        return targets.get(link);
      },
    },
  );
  return (value) => {
    refsLeft = MAX_REFS_FOLLOWED;
    return validate(value, schema, "2020-12", lookup, false).errors;
  };
}

/** Nothing is fetched: a `$ref` that does not point into the schema allows anything. */
function targetOf(root: Schema, link: string): Schema | boolean {
  if (!/^#(\/|$)/.test(link)) return true;
  // zod leaves a % in a name as it is.
  const pointer = link.replace(/(%[\da-f]{2})+/gi, (escapes) => decodeURIComponent(escapes));
  return (valueAt(root, keysOf(pointer)) as Schema | boolean | undefined) ?? true;
}

function checkable(key: string, value: unknown): unknown {
  // "url" is no standard format, and the library's pattern for it can backtrack without end.
  if (key === "format" && value === "url") return undefined;
  if (key === "pattern" && typeof value === "string") return asUnicodePattern(value);
  if (key !== "patternProperties" || typeof value !== "object" || value === null) return value;
  const respelled = Object.entries(value).map(([source, inner]) => [
    asUnicodePattern(source) ?? source,
    inner,
  ]);
  return Object.fromEntries(respelled);
}
