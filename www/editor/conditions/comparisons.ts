// The labels of the comparisons, and which ones the editor offers for each type. The engine knows what they take.

import type { Comparison } from "toolmock";
import { type ComparisonFacts, readComparison } from "../../../pkg/entries/authoring.js";

type Family = "text" | "number" | "boolean" | "items" | "any";
export const COMPARISONS: Record<Comparison, { words: string; family: Family }> = {
  is: { words: "is", family: "text" },
  isNot: { words: "is not", family: "text" },
  contains: { words: "contains", family: "text" },
  startsWith: { words: "starts with", family: "text" },
  endsWith: { words: "ends with", family: "text" },
  matches: { words: "matches pattern", family: "text" },
  isOneOf: { words: "is one of", family: "text" },
  isEmpty: { words: "is empty", family: "text" },
  isNotEmpty: { words: "is not empty", family: "text" },
  sameItems: { words: "has the same items as", family: "items" },
  eq: { words: "equals", family: "number" },
  ne: { words: "does not equal", family: "number" },
  lt: { words: "is less than", family: "number" },
  lte: { words: "is at most", family: "number" },
  gt: { words: "is more than", family: "number" },
  gte: { words: "is at least", family: "number" },
  between: { words: "is between", family: "number" },
  isTrue: { words: "is true", family: "boolean" },
  isFalse: { words: "is false", family: "boolean" },
  isPresent: { words: "is present", family: "any" },
  isMissing: { words: "is missing", family: "any" },
};

const DATE_WORDS: Partial<Record<Comparison, string>> = {
  eq: "is on",
  ne: "is not on",
  lt: "is before",
  lte: "is on or before",
  gt: "is after",
  gte: "is on or after",
};

export const ALL_COMPARISONS = Object.keys(COMPARISONS) as Comparison[];

export function comparisonWords(op: Comparison, isDate: boolean): string {
  return (isDate && DATE_WORDS[op]) || COMPARISONS[op].words;
}

/** The families of comparisons to offer for an argument of this JSON Schema type. */
export function familiesOf(type: string | undefined): Family[] {
  if (type === "number" || type === "integer") return ["number"];
  return type === "boolean" ? ["boolean"] : type === "array" ? ["text", "items"] : ["text"];
}

export function firstComparison(type: string | undefined): Comparison {
  return comparisonsOf(...familiesOf(type))[0] as Comparison;
}

export function comparisonsOf(...families: Family[]): Comparison[] {
  return ALL_COMPARISONS.filter((name) => [...families, "any"].includes(COMPARISONS[name].family));
}

export const comparisonNamed = (spelling: string): Comparison | undefined => readComparison(spelling)?.name;

export const factsOf = (op: Comparison): ComparisonFacts => readComparison(op) as ComparisonFacts;
