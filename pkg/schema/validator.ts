import { type OutputUnit, validate } from "@cfworker/json-schema";
import { keysOf, valueAt } from "../base/pointer.js";
import { schemaParts } from "../engine/shared-schemas.js";
import { causes, type Misfit, pointerOf } from "./causes.js";
import { fitsUsualReading } from "./dialects.js";
import { LinkedSchema } from "./references.js";

export interface Leniency {
  /** Faults at a place for which this returns true do not count. */
  isExcused?: ((pointer: string) => boolean) | undefined;
  /** Holds text to the letter of a format's RFC, as MCP clients do. */
  strictFormats?: boolean;
}

const linkedSchemas = new WeakMap<object, LinkedSchema>();

/** The ways in which parsed JSON does not fit `schema`. Undefined when the schema is too broken or too costly to check. */
export function misfits(
  schema: object,
  value: unknown,
  { isExcused, strictFormats }: Leniency = {},
): Misfit[] | undefined {
  try {
    const linked = linkedSchemas.get(schema) ?? link(schema);
    linked.renewBudget();
    const { errors } = validate(value, linked.root, "2020-12", linked.lookup, false);
    const expected = (error: OutputUnit) => linked.keywordAt(error.keywordLocation);
    const actual = (error: OutputUnit) => valueAt(value, keysOf(pointerOf(error)));
    const isPedantic = (error: OutputUnit) =>
      error.keyword === "format" &&
      !strictFormats &&
      fitsUsualReading(String(expected(error)), String(actual(error)));
    const counts = (error: OutputUnit) => !isPedantic(error) && !isExcused?.(pointerOf(error));
    return causes(errors, { expected, actual, counts });
  } catch {
    return undefined;
  }
}

function link(schema: object): LinkedSchema {
  const { text, shared } = schemaParts(schema);
  const linked = new LinkedSchema(text, shared);
  linkedSchemas.set(schema, linked);
  return linked;
}
