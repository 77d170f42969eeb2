// Finds where each condition of a `when` or `where` is written, in either form, so that a control can edit it there.
// The engine cannot give this tree, because it drops the half-typed conditions that the editor must still draw.
// Nothing here judges a condition. tests/editor/clauses.test.js checks the tree against the engine's reading.

import type { Check, Comparison } from "toolmock";
import type { Place } from "../state/place.js";
import { comparisonNamed } from "./comparisons.js";

/** The key that holds a condition's path in the list form. */
export type SubjectKey = "arg" | "field";

/** The path that a clause is about. */
export interface Subject {
  path: string;
  /** Where the path is written: as this place's value in the list form, and as its key in the short form. */
  place: Place;
  /** In the short form, the object of paths. */
  among?: Place;
  /** Whether an earlier clause of the same member already shows the path. */
  isRepeated?: boolean;
}

interface Written {
  /** Where the engine's checks and findings point. */
  place: Place;
  /** The place to remove to delete this clause. For the last clause of a group or `when`, that is the whole group. */
  goesWith: Place;
}

export interface ComparisonClause extends Written {
  is: "comparison";
  subject: Subject;
  /** The comparison's name as the user spelled it. */
  written: string;
  op: Comparison | undefined;
  value: Place;
  /** The object that holds its comparison and `matchCase`. In the short form it may be a bare value instead. */
  holder: Place;
  matchCase: boolean;
  /** The default of `matchCase` here. In the short form, a group's `matchCase` applies to the clauses inside it. */
  inheritedCase: boolean;
}

export interface GroupClause extends Written {
  is: GroupName;
  subject: Subject | undefined;
  /** The list or object that holds the group's parts. */
  inner: Place;
  parts: Clause[];
}

/** A part that no form can show. The editor shows it as JSON. */
export interface UnknownClause extends Written {
  is: "unknown";
}

export type Clause = ComparisonClause | GroupClause | UnknownClause;

const GROUP_NAMES = ["anyOf", "allOf", "not", "some", "every"] as const;

export type GroupName = (typeof GROUP_NAMES)[number];

export const isOverItems = (name: string): name is "some" | "every" => name === "some" || name === "every";

interface Reading {
  key: SubjectKey;
  matchCase: boolean;
}

function caseIn(holder: Place, inherited: boolean): boolean {
  return holder.get("matchCase").exists ? holder.get("matchCase").isTrue : inherited;
}

/** The members of a short-form object of comparisons, apart from `matchCase`. */
export function demandsIn(holder: Place): Place[] {
  return holder.members.filter(({ key }) => key !== "matchCase");
}

function listEntry(place: Place, goesWith: Place, reading: Reading): Clause {
  const named = place.get(reading.key);
  const subject = { path: named.typed, place: named };
  const is = place.get("op").exists ? undefined : GROUP_NAMES.find((name) => place.get(name).exists);
  if (is) {
    const inner = place.get(is);
    const hasLayout = isOverItems(is)
      ? inner.isContainer
      : inner.kind === (is === "not" ? "object" : "array");
    if (!hasLayout || place.members.length > (isOverItems(is) ? 2 : 1))
      return { is: "unknown", place, goesWith };
    const parts = is === "not" ? [listEntry(inner, goesWith, reading)] : eitherForm(inner, goesWith, reading);
    return { is, place, goesWith, inner, parts, subject: isOverItems(is) ? subject : undefined };
  }
  const isPlain = place.kind === "object" && (place.size === 0 || named.exists || place.get("op").exists);
  if (!isPlain) return { is: "unknown", place, goesWith };
  const written = place.get("op").typed;
  return {
    is: "comparison",
    place,
    goesWith,
    subject,
    written,
    op: comparisonNamed(written),
    value: place.get("value"),
    holder: place,
    matchCase: caseIn(place, reading.matchCase),
    inheritedCase: reading.matchCase,
  };
}

/** The clauses in one member of the short form. Undefined stands for a part that no form can show. */
function shortDemands(holder: Place, gone: Place, first: Subject, reading: Reading): (Clause | undefined)[] {
  const matchCase = caseIn(holder, reading.matchCase);
  const compared = (place: Place, goesWith: Place, subject: Subject, written: string): Clause | undefined => {
    const op = comparisonNamed(written);
    const value = place.nullForNothing();
    const inheritedCase = reading.matchCase;
    return (
      op && {
        is: "comparison",
        place,
        goesWith,
        subject,
        written,
        op,
        value,
        holder,
        matchCase,
        inheritedCase,
      }
    );
  };
  if (holder.kind !== "object") return [compared(holder, gone, first, "is")];
  const demands = demandsIn(holder);
  if (demands.length === 0) return [undefined];
  return demands.map((place, index) => {
    const is = place.key;
    const goesWith = demands.length > 1 ? place : gone;
    const subject = index === 0 ? first : { ...first, isRepeated: true };
    const repeated = { ...first, isRepeated: true };
    if (is !== "not" && !isOverItems(is)) return compared(place, goesWith, subject, is);
    if (is !== "not" && !place.isContainer) return undefined;
    const inside = { ...reading, matchCase };
    const parts =
      is === "not" ? shortDemands(place, goesWith, repeated, inside) : eitherForm(place, goesWith, inside);
    return parts.every((part) => part !== undefined)
      ? { is, place, goesWith, subject, inner: place, parts }
      : undefined;
  });
}

function eitherForm(container: Place, gone: Place, reading: Reading): Clause[] {
  const goesWith = (part: Place): Place => (container.size > 1 ? part : gone);
  if (container.kind === "array")
    return container.items.map((item) => listEntry(item, goesWith(item), reading));
  const clauses = container.members.flatMap((place) =>
    shortDemands(place, goesWith(place), { path: place.key, place, among: container }, reading),
  );
  const isReadable = clauses.every((clause) => clause !== undefined);
  return isReadable && container.kind === "object"
    ? clauses
    : [{ is: "unknown", place: container, goesWith: gone }];
}

export function clausesOf(conditions: Place, key: SubjectKey): Clause[] {
  return conditions.isContainer ? eitherForm(conditions, conditions, { key, matchCase: false }) : [];
}

/** All the comparisons among `clauses`, including those inside groups. */
export function comparisonsIn(clauses: readonly Clause[]): ComparisonClause[] {
  return clauses.flatMap((clause) =>
    clause.is === "comparison" ? clause : clause.is === "unknown" ? [] : comparisonsIn(clause.parts),
  );
}

/** The check of `clause`, among those of the `when`, `where` or group at `around`. */
export function checkOf(clause: Clause, around: Place, checks: readonly Check[] = []): Check | undefined {
  return checks.find(
    ({ pointer }) => pointer !== undefined && around.pointer + pointer === clause.place.pointer,
  );
}
