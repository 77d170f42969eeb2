// The only file that knows the JSON Schema library.

import { dereference, type OutputUnit, type Schema, validate } from "@cfworker/json-schema";
import { toJsonText } from "../core/json-text.js";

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

/** How parsed JSON does not fit `schema`. Nothing when the schema is too broken or too costly to tell. */
export function misfits(schema: object, value: unknown): Misfit[] | undefined {
  try {
    if (!validators.has(schema)) validators.set(schema, undefined).set(schema, build(schema));
    const units = validators.get(schema)?.(value);
    return units && causes(units);
  } catch {
    return undefined;
  }
}

function build(original: object): Validator {
  // The library marks the schemas that it reads, so it gets a copy.
  const schema = JSON.parse(toJsonText(original, "The schema")) as Schema;
  const known: Lookup = dereference(schema, Object.create(null), new URL("https://schema.invalid/"));
  for (const part of Object.values(known)) if (typeof part === "object") dropUncheckable(part);
  let refsLeft = 0;
  const lookup = new Proxy(known, {
    get(target, uri: string): Schema | boolean {
      if (--refsLeft < 0) throw new RangeError("The schema takes too long to check.");
      return target[uri] ?? true; // Nothing is fetched: what is elsewhere allows anything.
    },
  });
  return (value) => {
    refsLeft = MAX_REFS_FOLLOWED;
    return validate(value, schema, "2020-12", lookup, false).errors;
  };
}

function dropUncheckable(schema: Schema): void {
  // "url" is no standard format, and the library's pattern for it can backtrack without end.
  if (schema.format === "url") delete schema.format;
  try {
    if (typeof schema.pattern === "string") RegExp(schema.pattern, "u");
  } catch {
    delete schema.pattern; // Written for another language.
  }
}

/** These only say that something inside them failed. */
const RELAYS =
  /^(\$ref|\$recursiveRef|allOf|if|(pattern)?[pP]roperties|(prefix|additional|unevaluated)?[iI]tems)$/;
const OTHER_MEMBERS = /^(additional|unevaluated)Properties$/;
const CHOICES = /^(any|one)Of$/;

/** The library lists every schema on the way to a fault, and every branch of a choice. This keeps the faults. */
function causes(units: readonly OutputUnit[]): Misfit[] {
  const found: Misfit[] = [];
  for (let index = 0; index < units.length; index++) {
    const unit = units[index]!;
    if (CHOICES.test(unit.keyword)) {
      const start = index + 1;
      while (isInside(units[index + 1], unit)) index++;
      for (const misfit of nearestBranch(unit, units.slice(start, index + 1))) found.push(misfit);
    } else if (!RELAYS.test(unit.keyword) && !OTHER_MEMBERS.test(unit.keyword)) {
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
function nearestBranch(choice: OutputUnit, inside: readonly OutputUnit[]): Misfit[] {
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
  const candidates = [...branches.values()].filter((units) => !units.some(isWrongType)).map(causes);
  const [nearest] = candidates.toSorted((a, b) => a.length - b.length);
  const fitsSeveral = /\((?!0 )\d+ matches\)/.test(choice.error);
  return nearest && !fitsSeveral ? nearest : [misfitOf(choice)];
}

function misfitOf({ instanceLocation, keyword, error }: OutputUnit): Misfit {
  const message = keyword === "false" ? "Nothing is allowed here." : error;
  return { pointer: decodeURIComponent(instanceLocation.slice(1)), message };
}
