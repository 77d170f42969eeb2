import { isObject } from "../../base/objects.js";
import { checkOptions } from "../../base/options.js";
import type { ExecutionCheck, ExecutionOptions } from "./types.js";

type Rule = [fits: (value: unknown) => boolean, what: string];

const isText = (value: unknown) => typeof value === "string";
const isStatus = (value: unknown) => Number.isInteger(value) && Number(value) >= 400 && Number(value) <= 599;
const FUNCTION: Rule = [(value) => typeof value === "function", "a function"];
const NAMES: Rule = [(value) => Array.isArray(value) && value.every(isText), "a list of tool names"];
const TIME: Rule = [
  (value) => typeof value === "number" && value > 0 && value < 2 ** 31,
  "a number of milliseconds",
];

const OPTIONS: Record<keyof ExecutionOptions, Rule> = { allowWrites: NAMES, timeoutMs: TIME };
const FIELDS: Record<keyof ExecutionCheck, Rule> = {
  tool: [isText, "a tool's name"],
  name: [isText, "text"],
  run: FUNCTION,
  // A zod schema or the like would read as a JSON Schema that allows anything.
  shape: [(value) => isObject(value) && !("safeParse" in value), "a JSON Schema"],
  budgetMs: TIME,
  effect: FUNCTION,
  denied: [
    (value) => typeof value === "boolean" || ([value].flat().length > 0 && [value].flat().every(isStatus)),
    "true, or one or more statuses from 400 to 599",
  ],
  maxCalls: [(value) => Number.isInteger(value) && Number(value) >= 1, "a whole number of 1 or more"],
  alsoCalls: NAMES,
};

/** Checks all the input before the first real call, because a real call cannot be taken back. */
export function checkInput(checks: readonly ExecutionCheck[], options: ExecutionOptions): void {
  if (!Array.isArray(checks) || checks.length === 0) {
    throw new TypeError("checkExecution takes the mocks, then a list of at least one check.");
  }
  checkFields("checkExecution", options, OPTIONS, []);
  for (const [index, check] of checks.entries())
    checkFields(`check ${index}`, check, FIELDS, ["tool", "run"]);
}

function checkFields(owner: string, object: object, rules: Record<string, Rule>, required: string[]): void {
  checkOptions(owner, object, Object.keys(rules));
  for (const [name, [fits, what]] of Object.entries(rules)) {
    const value = (object as Record<string, unknown>)[name];
    if ((value !== undefined || required.includes(name)) && !fits(value)) {
      throw new TypeError(`The ${name} of ${owner} must be ${what}.`);
    }
  }
}
