import type { Clause, ComparisonClause, GroupName } from "./clauses.js";
import { COMPARISONS, comparisonWords, factsOf } from "./comparisons.js";

export const GROUP_WORDS: Record<GroupName, string> = {
  anyOf: "Any of these",
  allOf: "All of these",
  not: "Not this",
  some: "has an item where",
  every: "has only items where",
};

/** Whether the value looks like a date. This only chooses the labels: the engine decides what really is a date. */
export function comparesDates({ op, value }: ComparisonClause): boolean {
  const isOrder = op !== undefined && COMPARISONS[op].family === "number";
  return isOrder && /^(\d{4}-\d\d|\{\{\s*\$now\s*\}\})/.test((value.items[0] ?? value).typed);
}

function valueWords({ op, value }: ComparisonClause): string {
  if (op && factsOf(op).takes === "none") return "";
  const joint = op === "between" ? " and " : op === "isOneOf" ? ", " : undefined;
  return joint && value.kind === "array" ? value.items.map(({ typed }) => typed).join(joint) : value.typed;
}

/** A clause in three parts: "days", "is between", "1 and 14". */
export function clauseWords(clause: Clause): [subject: string, comparison: string, value: string] {
  if (clause.is === "unknown") return [clause.place.typed, "", ""];
  if (clause.is === "comparison") {
    const { subject, op, written } = clause;
    return [
      subject.path || "…",
      op ? comparisonWords(op, comparesDates(clause)) : written,
      valueWords(clause),
    ];
  }
  const parts = clause.parts
    .map((part) => (part.is === "comparison" ? clauseText(part) : `(${clauseText(part)})`))
    .join(clause.is === "anyOf" ? " or " : " and ");
  if (clause.is === "some" || clause.is === "every")
    return [clause.subject?.path || "…", GROUP_WORDS[clause.is], parts];
  return ["", { anyOf: "either", allOf: "all of", not: "not" }[clause.is], parts];
}

export function clauseText(clause: Clause): string {
  return clauseWords(clause).join(" ").trim();
}
