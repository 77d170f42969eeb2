import type { Comparison } from "toolmock";
import { loadTolerant } from "../../../pkg/entries/authoring.js";

type Family = "text" | "number" | "boolean" | "any";
export type Operand = "none" | "text" | "pattern" | "list" | "number" | "range";

export const COMPARISONS: Record<Comparison, { words: string; family: Family; takes: Operand }> = {
  is: { words: "is", family: "text", takes: "text" },
  isNot: { words: "is not", family: "text", takes: "text" },
  contains: { words: "contains", family: "text", takes: "text" },
  startsWith: { words: "starts with", family: "text", takes: "text" },
  endsWith: { words: "ends with", family: "text", takes: "text" },
  matches: { words: "matches pattern", family: "text", takes: "pattern" },
  isOneOf: { words: "is one of", family: "text", takes: "list" },
  isEmpty: { words: "is empty", family: "text", takes: "none" },
  isNotEmpty: { words: "is not empty", family: "text", takes: "none" },
  eq: { words: "equals", family: "number", takes: "number" },
  ne: { words: "does not equal", family: "number", takes: "number" },
  lt: { words: "is less than", family: "number", takes: "number" },
  lte: { words: "is at most", family: "number", takes: "number" },
  gt: { words: "is more than", family: "number", takes: "number" },
  gte: { words: "is at least", family: "number", takes: "number" },
  between: { words: "is between", family: "number", takes: "range" },
  isTrue: { words: "is true", family: "boolean", takes: "none" },
  isFalse: { words: "is false", family: "boolean", takes: "none" },
  isPresent: { words: "is present", family: "any", takes: "none" },
  isMissing: { words: "is missing", family: "any", takes: "none" },
};

export const ALL_COMPARISONS = Object.keys(COMPARISONS) as Comparison[];

export function familyOf(type: string | undefined): Family {
  return type === "number" || type === "integer" ? "number" : type === "boolean" ? "boolean" : "text";
}

export function comparisonsOf(...families: Family[]): Comparison[] {
  return ALL_COMPARISONS.filter((name) => [...families, "any"].includes(COMPARISONS[name].family));
}

const readBefore = new Map<string, Comparison | undefined>(ALL_COMPARISONS.map((name) => [name, name]));

/** The comparison that a spelling such as ">=" or "Is Not" stands for. Only the engine knows them, so it is asked. */
export function comparisonNamed(op: string): Comparison | undefined {
  if (!readBefore.has(op)) {
    const cases = [undefined, "1", [1, 2]].map((value) => ({ when: [{ arg: "a", op, value }], respond: {} }));
    const { mocks } = loadTolerant(JSON.stringify({ name: "spelling", tools: { tool: { cases } } }));
    readBefore.set(op, mocks.explain("tool").trace[0]?.cases[0]?.checks[0]?.op as Comparison | undefined);
    mocks.dispose();
  }
  return readBefore.get(op);
}
