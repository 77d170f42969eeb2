import type { Comparison } from "toolmock";
import { loadTolerant } from "../../../pkg/entries/authoring.js";

export type ComparisonName = Comparison | "sameItems";

type Family = "text" | "number" | "boolean" | "items" | "any";
export type Operand = "none" | "text" | "pattern" | "list" | "items" | "number" | "range";

export const COMPARISONS: Record<ComparisonName, { words: string; family: Family; takes: Operand }> = {
  is: { words: "is", family: "text", takes: "text" },
  isNot: { words: "is not", family: "text", takes: "text" },
  contains: { words: "contains", family: "text", takes: "text" },
  startsWith: { words: "starts with", family: "text", takes: "text" },
  endsWith: { words: "ends with", family: "text", takes: "text" },
  matches: { words: "matches pattern", family: "text", takes: "pattern" },
  isOneOf: { words: "is one of", family: "text", takes: "list" },
  isEmpty: { words: "is empty", family: "text", takes: "none" },
  isNotEmpty: { words: "is not empty", family: "text", takes: "none" },
  sameItems: { words: "has the same items as", family: "items", takes: "items" },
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

const DATE_WORDS: Partial<Record<ComparisonName, string>> = {
  eq: "is on",
  ne: "is not on",
  lt: "is before",
  lte: "is on or before",
  gt: "is after",
  gte: "is on or after",
};

export const ALL_COMPARISONS = Object.keys(COMPARISONS) as ComparisonName[];

export function comparisonWords(op: ComparisonName, isDate: boolean): string {
  return (isDate && DATE_WORDS[op]) || COMPARISONS[op].words;
}

export function hasLetters(op: ComparisonName): boolean {
  return ["text", "pattern", "list", "items"].includes(COMPARISONS[op].takes);
}

/** Those that suit a JSON Schema type. */
export function familiesOf(type: string | undefined): Family[] {
  if (type === "number" || type === "integer") return ["number"];
  return type === "boolean" ? ["boolean"] : type === "array" ? ["text", "items"] : ["text"];
}

export function firstComparison(type: string | undefined): ComparisonName {
  return comparisonsOf(...familiesOf(type))[0] as ComparisonName;
}

export function comparisonsOf(...families: Family[]): ComparisonName[] {
  return ALL_COMPARISONS.filter((name) => [...families, "any"].includes(COMPARISONS[name].family));
}

const readBefore = new Map<string, ComparisonName | undefined>(ALL_COMPARISONS.map((name) => [name, name]));

/** The comparison that a spelling such as ">=" or "Is Not" stands for. Only the engine knows them, so it is asked. */
export function comparisonNamed(op: string): ComparisonName | undefined {
  if (!readBefore.has(op)) {
    const cases = [undefined, "1", [1, 2]].map((value) => ({ when: [{ arg: "a", op, value }], respond: {} }));
    const { mocks } = loadTolerant(JSON.stringify({ name: "spelling", tools: { tool: { cases } } }));
    readBefore.set(op, mocks.explain("tool").trace[0]?.cases[0]?.checks[0]?.op as ComparisonName | undefined);
    mocks.dispose();
  }
  return readBefore.get(op);
}
