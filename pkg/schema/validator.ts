import { type OutputUnit, type Schema, validate } from "@cfworker/json-schema";
import { keysOf, valueAt } from "../base/pointer.js";
import { schemaParts } from "../engine/shared-schemas.js";
import { causes, type Misfit, pointerOf } from "./causes.js";
import { asUnicodePattern, fitsUsualReading } from "./dialects.js";

export interface Leniency {
  /** Faults at such a place do not count. */
  isExcused?: ((pointer: string) => boolean) | undefined;
  /** Holds text to the letter of a format's RFC, as MCP clients do. */
  strictFormats?: boolean;
}

type Target = Schema | boolean;
type Validator = (value: unknown) => OutputUnit[];

/** A few schemas that each name the next one twice would otherwise take years. */
const MAX_REFS_FOLLOWED = 100_000;
const LONG_CHAIN = 64;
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
  const { text, shared } = schemaParts(original);
  const schema = JSON.parse(text, checkable) as Schema;
  let refsLeft = 0;
  const [written, flat] = [new Map<string, Target>(), new Map<string, Target>()];
  function follow(link: string): Target {
    if (--refsLeft < 0) throw new RangeError("The schema takes too long to check.");
    if (!written.has(link))
      written.set(
        link,
        shared ? JSON.parse(shared.target(link) ?? "true", checkable) : targetOf(schema, link),
      );
    return written.get(link)!;
  }
  // In place of the library's own table, which takes any `id`, even in an example, for a schema's address.
  const lookup = new Proxy<Record<string, Target>>(
    {},
    {
      get(_table, link: string): Target {
        const target = follow(link);
        if (!flat.has(link)) flat.set(link, withoutLongChain(target, follow));
        return flat.get(link)!;
      },
    },
  );
  return (value) => {
    refsLeft = MAX_REFS_FOLLOWED;
    return validate(value, schema, "2020-12", lookup, false).errors;
  };
}

/** The library recurses at each `allOf` and `$ref`, and would run out of stack. So a long chain becomes one list. */
function withoutLongChain(start: Target, follow: (link: string) => Target): Target {
  const met = [start];
  const parts: Target[] = [];
  for (const part of met) {
    // These keywords depend on what stands beside them.
    if (typeof part !== "object" || "unevaluatedProperties" in part || "unevaluatedItems" in part) {
      parts.push(part);
      continue;
    }
    const { $ref, allOf = [], ...own } = part;
    parts.push(own);
    for (const inner of $ref === undefined ? allOf : [follow($ref), ...allOf]) met.push(inner);
    if (met.length > MAX_REFS_FOLLOWED) return start;
  }
  return parts.length > LONG_CHAIN ? { allOf: parts as Schema[] } : start;
}

/** Nothing is fetched: a `$ref` that does not point into the schema allows anything. */
function targetOf(root: Schema, link: string): Target {
  if (!/^#(\/|$)/.test(link)) return true;
  // zod leaves a % in a name as it is.
  const pointer = link.replace(/(%[\da-f]{2})+/gi, (escapes) => decodeURIComponent(escapes));
  return (valueAt(root, keysOf(pointer)) as Target | undefined) ?? true;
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
