// Tests of whether parsed JSON has the shape of a part of a report or a journal file.

import { isObject } from "../../base/objects.js";
import type { RunResults } from "./types.js";

type Test = (value: unknown) => boolean;

export const isCount: Test = (value) => Number.isSafeInteger(value) && (value as number) >= 0;
export const isText: Test = (value) => typeof value === "string";
export const isBoolean: Test = (value) => typeof value === "boolean";
const isShare: Test = (value) => typeof value === "number" && value >= 0 && value <= 1;

export function listOf(test: Test): Test {
  return (value) => Array.isArray(value) && value.every(test);
}

export function optional(test: Test): Test {
  return (value) => value === undefined || test(value);
}

export function oneOf(...choices: unknown[]): Test {
  return (value) => choices.includes(value);
}

/** An object that may have other members too. */
export function objectWith(members: Record<string, Test>): Test {
  const tests = Object.entries(members);
  return (value) => isObject(value) && tests.every(([name, test]) => test(value[name]));
}

export const isTexts: Test = listOf(isText);
const isOptionalText = optional(isText);

export const isTable: Test = objectWith({
  table: isText,
  created: isCount,
  updated: isCount,
  deleted: isCount,
  keys: isTexts,
});

export const isCase: Test = objectWith({
  set: isText,
  when: isText,
  id: isText,
  case: isCount,
  uses: isCount,
  step: isOptionalText,
  label: isOptionalText,
  variant: isOptionalText,
  stub: isOptionalText,
});

export const isChangedRow: Test = objectWith({
  table: isText,
  key: isText,
  change: oneOf("created", "updated", "deleted"),
});

export const isChangedField: Test = objectWith({
  path: isText,
  before: isOptionalText,
  after: isOptionalText,
});

const hasFields = objectWith({ fields: listOf(isChangedField) });

const EVENTS = [
  objectWith({ kind: oneOf("note"), text: isText }),
  objectWith({
    kind: oneOf("model"),
    number: isCount,
    summary: isText,
    source: isText,
    problem: isOptionalText,
  }),
  objectWith({
    kind: oneOf("call"),
    number: isCount,
    tool: isText,
    rawArgs: isText,
    outcome: oneOf("success", "error", "blocked", "pending"),
    result: isText,
    answeredBy: isText,
    problem: isOptionalText,
    changes: listOf((row) => isChangedRow(row) && hasFields(row)),
  }),
];

const isEvents = listOf((event) => EVENTS.some((fits) => fits(event)));
const isTestName = objectWith({ file: isText, name: isText });

const isModel = objectWith({
  turns: objectWith({ replayed: isCount, recorded: isCount, live: isCount, blocked: isCount }),
  recordedAt: optional(isTexts),
});

const isSweepRun = objectWith({
  call: isText,
  fault: isText,
  outcome: oneOf("passed", "failed", "notReached"),
  changes: isOptionalText,
  error: isOptionalText,
  events: optional(isEvents),
});

const isSweep = objectWith({
  test: optional(isTestName),
  ok: isBoolean,
  changes: isText,
  runs: listOf(isSweepRun),
});

const isPassRate = objectWith({
  test: optional(isTestName),
  ok: isBoolean,
  runs: isCount,
  passed: isCount,
  unrecorded: isCount,
  min: isShare,
  interval: (ends) => listOf(isShare)(ends) && (ends as number[]).length === 2,
  failures: listOf(objectWith({ runs: listOf(isCount), error: isText, events: isEvents })),
  paths: listOf(objectWith({ steps: isTexts, runs: isCount, passed: isCount })),
});

export const RUN_RESULTS: Record<keyof RunResults, Test> = {
  model: optional(isModel),
  failedTests: optional(listOf(objectWith({ test: isTestName, error: isText, events: isEvents }))),
  sweeps: optional(listOf(isSweep)),
  passRates: optional(listOf(isPassRate)),
};
