// The JSON Schema library lists every schema on the way to a fault, and every branch of a choice. This keeps the faults.

import type { OutputUnit } from "@cfworker/json-schema";

/** One way in which a value does not fit. */
export interface Misfit {
  /** JSON Pointer into the value. */
  pointer: string;
  message: string;
}

type Counts = (unit: OutputUnit) => boolean;

/** These only say that something inside them failed. */
const RELAYS =
  /^(\$ref|\$recursiveRef|allOf|if|(pattern)?[pP]roperties|(prefix|additional|unevaluated)?[iI]tems)$/;
const OTHER_MEMBERS = /^(additional|unevaluated)Properties$/;
const CHOICES = /^(any|one)Of$/;

export function causes(units: readonly OutputUnit[], counts: Counts): Misfit[] {
  const found: Misfit[] = [];
  for (let index = 0; index < units.length; index++) {
    const unit = units[index]!;
    if (CHOICES.test(unit.keyword)) {
      const start = index + 1;
      while (isInside(units[index + 1], unit)) index++;
      if (!counts(unit)) continue;
      for (const misfit of ofChoice(unit, units.slice(start, index + 1), counts)) found.push(misfit);
    } else if (!RELAYS.test(unit.keyword) && !OTHER_MEMBERS.test(unit.keyword) && counts(unit)) {
      found.push(misfitOf(unit));
    }
  }
  return found;
}

export function pointerOf({ instanceLocation }: OutputUnit): string {
  return decodeURIComponent(instanceLocation.slice(1));
}

function misfitOf(unit: OutputUnit): Misfit {
  const message = unit.keyword === "false" ? "The schema has no such property or item." : unit.error;
  return { pointer: pointerOf(unit), message };
}

function isInside(unit: OutputUnit | undefined, choice: OutputUnit): boolean {
  if (!unit || !`${unit.instanceLocation}/`.startsWith(`${choice.instanceLocation}/`)) return false;
  // A `false` schema's unit has no place in the schema.
  return unit.keyword === "false" || unit.keywordLocation.startsWith(`${choice.keywordLocation}/`);
}

/** The faults of the branch that was meant: one of the value's type and tag, and of those the closest. */
function ofChoice(choice: OutputUnit, inside: readonly OutputUnit[], counts: Counts): Misfit[] {
  if (/\((?!0 )\d+ matches\)/.test(choice.error)) return [misfitOf(choice)];
  const here = choice.instanceLocation;
  // A choice within the branch has branches of its own, which say nothing about this one.
  const own = (units: OutputUnit[], keyword: string) =>
    units.filter(
      (unit) =>
        unit.keyword === keyword &&
        !/\/(any|one)Of\/\d/.test(unit.keywordLocation.slice(choice.keywordLocation.length)) &&
        counts(unit),
    );
  const wrongType = (units: OutputUnit[]) =>
    own(units, "type").find((unit) => unit.instanceLocation === here);
  const wrongTag = (units: OutputUnit[]) =>
    own(units, "const").find((unit) => unit.instanceLocation.lastIndexOf("/") <= here.length);

  const branches = branchesOf(choice, inside);
  const ofType = branches.filter((units) => !wrongType(units));
  if (ofType.length === 0) return [eitherOf(branches.map(wrongType), "Expected") ?? misfitOf(choice)];
  const meant = ofType.filter((units) => !wrongTag(units));
  const unknownTag = meant.length === 0 && ofType.length > 1 && eitherOf(ofType.map(wrongTag), "match");
  if (unknownTag) return [unknownTag];
  const candidates = (meant.length > 0 ? meant : ofType).map((units) => causes(units, counts));
  return candidates.reduce((nearest, other) => (other.length < nearest.length ? other : nearest));
}

function branchesOf(choice: OutputUnit, inside: readonly OutputUnit[]): OutputUnit[][] {
  const branches = new Map<number, OutputUnit[]>();
  let number = 0;
  for (const unit of inside) {
    if (unit.keyword !== "false")
      number = parseInt(unit.keywordLocation.slice(choice.keywordLocation.length + 1));
    if (!branches.has(number)) branches.set(number, []);
    branches.get(number)!.push(unit);
  }
  return [...branches.values()];
}

/** Faults at one place, which differ only in what they expect after `word`, as one. */
function eitherOf(units: readonly (OutputUnit | undefined)[], word: string): Misfit | undefined {
  const [first] = units;
  if (!first || units.some((unit) => unit?.instanceLocation !== first.instanceLocation)) return undefined;
  const start = first.error.indexOf(word) + word.length + 1;
  const expected = new Set(units.map((unit) => unit!.error.slice(start, -1)));
  return {
    pointer: pointerOf(first),
    message: `${first.error.slice(0, start)}${[...expected].join(" or ")}.`,
  };
}
