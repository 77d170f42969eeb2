// The JSON Schema library reports every schema on the way to a fault, and the faults of every branch of an `anyOf` or
// `oneOf`. This file reduces that list to the faults that a person should read.

import type { OutputUnit } from "@cfworker/json-schema";

/** One way in which a value does not fit. */
export interface Misfit {
  /** JSON Pointer into the value. */
  pointer: string;
  message: string;
  /** The keyword that failed, its place in the schema, and the value that failed it. */
  keyword: string;
  location: string;
  actual?: unknown;
}

/** What the library's errors do not say themselves. */
export interface Context {
  /** The value of the keyword that failed. */
  expected(unit: OutputUnit): unknown;
  /** The value that failed it. */
  actual(unit: OutputUnit): unknown;
  /** False for a fault that the caller excuses. */
  counts(unit: OutputUnit): boolean;
}

/** The errors of these keywords only say that a schema inside them failed. */
const RELAYS = new Set([
  "$ref",
  "allOf",
  "if",
  "properties",
  "patternProperties",
  "additionalProperties",
  "unevaluatedProperties",
  "items",
  "prefixItems",
  "additionalItems",
  "unevaluatedItems",
]);
const CHOICES = /^(any|one)Of$/;

export function causes(units: readonly OutputUnit[], context: Context): Misfit[] {
  const found: Misfit[] = [];
  for (let index = 0; index < units.length; index++) {
    const unit = units[index]!;
    if (CHOICES.test(unit.keyword)) {
      const start = index + 1;
      while (isInside(units[index + 1], unit)) index++;
      if (!context.counts(unit)) continue;
      for (const misfit of ofChoice(unit, units.slice(start, index + 1), context)) found.push(misfit);
    } else if (!RELAYS.has(unit.keyword) && context.counts(unit)) {
      found.push(misfitOf(unit, context));
    }
  }
  return found;
}

export function pointerOf({ instanceLocation }: OutputUnit): string {
  return decodeURIComponent(instanceLocation.slice(1));
}

function misfitOf(unit: OutputUnit, context: Context): Misfit {
  const message = unit.keyword === "false" ? "The schema has no such property or item." : unit.error;
  const { keyword, keywordLocation: location } = unit;
  return { pointer: pointerOf(unit), message, keyword, location, actual: context.actual(unit) };
}

function isInside(unit: OutputUnit | undefined, choice: OutputUnit): boolean {
  if (!unit || !`${unit.instanceLocation}/`.startsWith(`${choice.instanceLocation}/`)) return false;
  // The library gives the error of a `false` schema no `keywordLocation` of use.
  return unit.keyword === "false" || unit.keywordLocation.startsWith(`${choice.keywordLocation}/`);
}

/**
 * The faults of the branch that was most likely meant. That branch has the value's type and its tag, which is a
 * property with a `const`. Of several such branches, it is the one with the fewest faults.
 */
function ofChoice(choice: OutputUnit, inside: readonly OutputUnit[], context: Context): Misfit[] {
  const byNumber = branchesOf(choice, inside);
  // A `oneOf` also fails when several branches fit, and then the other branches' faults are beside the point.
  const schemas = context.expected(choice) as unknown[];
  if (schemas.some((schema, number) => schema !== false && !byNumber.has(number)))
    return [misfitOf(choice, context)];
  const here = choice.instanceLocation;
  // A choice within the branch has branches of its own, which say nothing about this one.
  const own = (units: OutputUnit[], keyword: string) =>
    units.filter(
      (unit) =>
        unit.keyword === keyword &&
        !/\/(any|one)Of\/\d/.test(unit.keywordLocation.slice(choice.keywordLocation.length)) &&
        context.counts(unit),
    );
  const wrongType = (units: OutputUnit[]) =>
    own(units, "type").find((unit) => unit.instanceLocation === here);
  const wrongTag = (units: OutputUnit[]) =>
    own(units, "const").find((unit) => unit.instanceLocation.lastIndexOf("/") <= here.length);

  const branches = [...byNumber.values()];
  const ofType = branches.filter((units) => !wrongType(units));
  if (ofType.length === 0) return [eitherOf(branches.map(wrongType), context) ?? misfitOf(choice, context)];
  const meant = ofType.filter((units) => !wrongTag(units));
  const unknownTag = meant.length === 0 && ofType.length > 1 && eitherOf(ofType.map(wrongTag), context);
  if (unknownTag) return [unknownTag];
  const candidates = (meant.length > 0 ? meant : ofType).map((units) => causes(units, context));
  return candidates.reduce((nearest, other) => (other.length < nearest.length ? other : nearest));
}

/** The errors of each branch that failed, by the branch's position. */
function branchesOf(choice: OutputUnit, inside: readonly OutputUnit[]): Map<number, OutputUnit[]> {
  const branches = new Map<number, OutputUnit[]>();
  let number = 0;
  for (const unit of inside) {
    if (unit.keyword !== "false")
      number = parseInt(unit.keywordLocation.slice(choice.keywordLocation.length + 1));
    if (!branches.has(number)) branches.set(number, []);
    branches.get(number)!.push(unit);
  }
  return branches;
}

/** Joins the `type` or `const` faults of all the branches into one, if they are all at the same place. */
function eitherOf(units: readonly (OutputUnit | undefined)[], context: Context): Misfit | undefined {
  const [first] = units;
  if (!first || units.some((unit) => unit?.instanceLocation !== first.instanceLocation)) return undefined;
  const expected = units.map((unit) => context.expected(unit!));
  const either = (values: unknown[]) =>
    [...new Set(values.map((value) => JSON.stringify(value)))].join(" or ");
  const message =
    first.keyword === "type"
      ? `Instance type "${typeName(context.actual(first))}" is invalid. Expected ${either(expected.flat())}.`
      : `Instance does not match ${either(expected)}.`;
  return { ...misfitOf(first, context), message };
}

function typeName(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}
