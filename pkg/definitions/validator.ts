// The only file that knows the JSON Schema library.

import { type OutputUnit, type Schema, validate } from "@cfworker/json-schema";
import { toJsonText } from "../core/json-text.js";
import { keysOf, valueAt } from "./pointer.js";

/** One way in which a value does not fit. */
export interface Misfit {
  /** JSON Pointer into the value. */
  pointer: string;
  message: string;
}

type Lookup = Record<string, Schema | boolean>;
type Validator = (value: unknown) => OutputUnit[];

/** A few schemas that each name the next one twice would otherwise take years. */
const MAX_REFS_FOLLOWED = 100_000;
const validators = new WeakMap<object, Validator | undefined>();

/**
 * How parsed JSON does not fit `schema`, apart from the places that are excused. Nothing when the schema is too
 * broken or too costly to tell.
 */
export function misfits(
  schema: object,
  value: unknown,
  isExcused?: (pointer: string) => boolean,
): Misfit[] | undefined {
  try {
    if (!validators.has(schema)) validators.set(schema, undefined).set(schema, build(schema));
    const units = validators.get(schema)?.(value);
    if (!units) return undefined;
    const counts = (unit: OutputUnit) => !isExcused?.(misfitOf(unit).pointer);
    return causes(units, counts);
  } catch {
    return undefined;
  }
}

function build(original: object): Validator {
  const schema = JSON.parse(toJsonText(original, "The schema"), withoutUncheckable) as Schema;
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
  return (valueAt(root, keysOf(decodeURIComponent(link))) as Schema | boolean | undefined) ?? true;
}

function withoutUncheckable(key: string, value: unknown): unknown {
  // "url" is no standard format, and the library's pattern for it can backtrack without end.
  if (key === "format" && value === "url") return undefined;
  try {
    if (key === "pattern" && typeof value === "string") RegExp(value, "u");
    return value;
  } catch {
    return undefined; // Written for another language.
  }
}

/** These only say that something inside them failed. */
const RELAYS =
  /^(\$ref|\$recursiveRef|allOf|if|(pattern)?[pP]roperties|(prefix|additional|unevaluated)?[iI]tems)$/;
const OTHER_MEMBERS = /^(additional|unevaluated)Properties$/;
const CHOICES = /^(any|one)Of$/;

/** The library lists every schema on the way to a fault, and every branch of a choice. This keeps the faults. */
function causes(units: readonly OutputUnit[], counts: (unit: OutputUnit) => boolean): Misfit[] {
  const found: Misfit[] = [];
  for (let index = 0; index < units.length; index++) {
    const unit = units[index]!;
    if (CHOICES.test(unit.keyword)) {
      const start = index + 1;
      while (isInside(units[index + 1], unit)) index++;
      if (!counts(unit)) continue;
      for (const misfit of nearestBranch(unit, units.slice(start, index + 1), counts)) found.push(misfit);
    } else if (!RELAYS.test(unit.keyword) && !OTHER_MEMBERS.test(unit.keyword) && counts(unit)) {
      found.push(misfitOf(unit));
    }
  }
  return found;
}

function isInside(unit: OutputUnit | undefined, choice: OutputUnit): boolean {
  if (!unit || !`${unit.instanceLocation}/`.startsWith(`${choice.instanceLocation}/`)) return false;
  // A `false` schema's unit has no place in the schema.
  return unit.keyword === "false" || unit.keywordLocation.startsWith(`${choice.keywordLocation}/`);
}

/** The faults of the branch that comes closest, of those that take a value of this type. */
function nearestBranch(
  choice: OutputUnit,
  inside: readonly OutputUnit[],
  counts: (unit: OutputUnit) => boolean,
): Misfit[] {
  const branches = new Map<number, OutputUnit[]>();
  let number = 0;
  for (const unit of inside) {
    if (unit.keyword !== "false")
      number = parseInt(unit.keywordLocation.slice(choice.keywordLocation.length + 1));
    if (!branches.has(number)) branches.set(number, []);
    branches.get(number)!.push(unit);
  }
  const isWrongType = (unit: OutputUnit) =>
    unit.keyword === "type" && unit.instanceLocation === choice.instanceLocation;
  const candidates = [...branches.values()]
    .filter((units) => !units.some(isWrongType))
    .map((units) => causes(units, counts));
  const [nearest] = candidates.toSorted((a, b) => a.length - b.length);
  const fitsSeveral = /\((?!0 )\d+ matches\)/.test(choice.error);
  return nearest && !fitsSeveral ? nearest : [misfitOf(choice)];
}

function misfitOf({ instanceLocation, keyword, error }: OutputUnit): Misfit {
  const message = keyword === "false" ? "The schema has no such property or item." : error;
  return { pointer: decodeURIComponent(instanceLocation.slice(1)), message };
}
