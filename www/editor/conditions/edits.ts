// Changes to conditions. Each keeps to the form that the condition is written in.

import type { Comparison } from "toolmock";
import type { JsonEdit } from "../../../pkg/entries/authoring.js";
import { objectJson, type Place } from "../state/place.js";
import type { ArgumentPath } from "../state/tool-facts.js";
import { type Clause, type ComparisonClause, demandsIn, type SubjectKey } from "./clauses.js";
import { factsOf, firstComparison } from "./comparisons.js";

export const isShort = ({ subject }: ComparisonClause): boolean => subject.among !== undefined;

/** Adapts the clause's value to the comparison `to`. Returns undefined if nothing of the value can be kept. */
function carriedValue({ op, value }: ComparisonClause, to: Comparison): string | undefined {
  const before = op && factsOf(op).takes;
  const after = factsOf(to).takes;
  if (after === "none" || before === "none" || !value.exists) return undefined;
  const wantsList = after === "list" || after === "items";
  if (before === undefined || before === after || (wantsList && value.kind === "array" && before !== "range"))
    return value.source;
  const single = value.kind === "array" && before !== "text" ? value.get(0) : value;
  if (!single.exists || single.typed === "") return undefined;
  if (after === "range") return `[${single.source},""]`;
  if (wantsList) return `[${single.source}]`;
  return after === "pattern" ? JSON.stringify(single.typed) : single.source;
}

/** The value to write after a comparison's name in the short form. Null marks a value that is not filled in yet. */
export function shortOperand(op: Comparison, json: string | undefined): string {
  return factsOf(op).takes === "none" ? "true" : (json ?? "null");
}

function shortDemand(op: Comparison, json: string | undefined): string {
  const operand = shortOperand(op, json);
  return op === "is" && !operand.startsWith("{") ? operand : objectJson([[op, operand]]);
}

/** Changes the comparison, and carries the value over unless `anew`. */
export function comparisonEdits(clause: ComparisonClause, to: Comparison, anew = false): JsonEdit[] {
  const { holder, place, value } = clause;
  const json = anew ? undefined : carriedValue(clause, to);
  const dropsCase = !factsOf(to).comparesLetters && (!isShort(clause) || demandsIn(holder).length === 1);
  const ofCase = dropsCase && holder.kind === "object" ? [holder.get("matchCase").remove()] : [];
  if (!isShort(clause)) {
    const ofValue = json === undefined ? [value.remove()] : json === value.source ? [] : [value.set(json)];
    return [holder.get("op").write(to), ...ofCase, ...ofValue];
  }
  if (place === holder || (to === "is" && holder.size === 1)) return [holder.set(shortDemand(to, json))];
  const operand = shortOperand(to, json);
  return [...(operand === place.source ? [] : [place.set(operand)]), place.rename(to), ...ofCase];
}

export function matchCaseEdits(clause: ComparisonClause): JsonEdit[] {
  const { holder, place, inheritedCase } = clause;
  const wanted = !clause.matchCase;
  if (holder.kind !== "object") return [holder.set(`{"is":${place.source},"matchCase":${wanted}}`)];
  if (wanted !== inheritedCase) return [holder.get("matchCase").set(String(wanted))];
  const becomesBare = isShort(clause) && clause.op === "is" && demandsIn(holder).length === 1;
  return [becomesBare ? holder.set(shortDemand("is", place.source)) : holder.get("matchCase").remove()];
}

/** Adds a comparison to a member of the short form. A plain value is first rewritten as `{ "is": value }`. */
export function addedDemand(holder: Place, key: string, json: string): JsonEdit[] {
  const asObject = holder.kind === "object" ? [] : [holder.set(`{"is":${holder.source}}`)];
  return [...asObject, holder.get(key).set(json)];
}

/** A new comparison, as an entry of the list form. */
export function newEntry(key: SubjectKey, subject: ArgumentPath | undefined): string {
  return JSON.stringify({ [key]: subject?.path ?? "", op: firstComparison(subject?.type) });
}

/** A new comparison, as the value of a member of the short form. */
export function newDemand(subject: ArgumentPath | undefined): string {
  return shortDemand(firstComparison(subject?.type), undefined);
}

function asEntry(clause: Clause, key: SubjectKey): string {
  if (clause.is === "unknown") return clause.place.source;
  const subject: [string, string] = [key, JSON.stringify(clause.subject?.path)];
  if (clause.is === "comparison") {
    const { op, value, matchCase, written } = clause;
    const members: [string, string][] = [subject, ["op", JSON.stringify(written)]];
    if (value.exists && (!op || factsOf(op).takes !== "none")) members.push(["value", value.source]);
    if (matchCase && (!op || factsOf(op).comparesLetters)) members.push(["matchCase", "true"]);
    return objectJson(members);
  }
  const { is, parts, inner } = clause;
  const [only] = parts;
  // If the group's whole content was unreadable, keep its text as it is.
  const listed = only?.place === inner && only.is === "unknown" ? inner.source : asList(parts, key);
  if (is === "some" || is === "every") return objectJson([subject, [is, listed]]);
  if (is !== "not") return objectJson([[is, listed]]);
  return objectJson([[is, only && parts.length === 1 ? asEntry(only, key) : `{"allOf":${listed}}`]]);
}

/** The same conditions in the list form, which alone can say "or". */
export function asList(clauses: readonly Clause[], key: SubjectKey): string {
  return `[${clauses.map((clause) => asEntry(clause, key)).join(",")}]`;
}
