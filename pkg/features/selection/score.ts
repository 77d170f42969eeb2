import { ToolmockError } from "../../base/errors.js";
import { argumentText, toJsonText } from "../../base/json-text.js";
import { checkOptions } from "../../base/options.js";
import { readToolDefinitions } from "../../engine/definitions.js";
import type { Mask } from "../../engine/engine.js";
import { Expectations, type Fit } from "../../engine/expectations.js";
import type { TextCall } from "../../engine/generated/types.js";
import { refuseNonJson } from "../../engine/loader.js";
import { nonJsonInMatch } from "../../engine/non-json.js";
import { limits } from "../../engine/rules.js";
import { checkArguments } from "../../schema/validate.js";
import { describe } from "./describe.js";
import { type Pair, pairInAnyOrder, pairInOrder, type Weight } from "./pairing.js";
import type {
  ExpectedCall,
  SelectedCall,
  SelectionOptions,
  SelectionResult,
  SelectionScore,
} from "./types.js";

export const ORDERS = ["exact", "subsequence", "any"] as const;
const MAX_PAIRS = 1_000_000;

/** Input schemas by tool. */
export type Schemas = ReadonlyMap<string, object | undefined>;
export type Finding = Omit<SelectionResult, "message">;

interface ReadCall extends Fit {
  tool: string;
  args: string;
  schemaErrors: string[];
}

/** Whether the model picked the right tools with the right arguments. It runs no tool. */
export function scoreSelection(
  expected: readonly ExpectedCall[],
  calls: readonly SelectedCall[],
  options: SelectionOptions = {},
): SelectionScore {
  checkOptions("scoreSelection", options, ["order", "allowExtra", "tools"]);
  if (!Array.isArray(expected) || !Array.isArray(calls)) {
    throw new TypeError("scoreSelection takes a list of expected calls, then a list of the calls made.");
  }
  if (!ORDERS.includes(options.order ?? "exact")) {
    throw new TypeError(`The order must be one of: ${ORDERS.join(", ")}.`);
  }
  if (typeof (options.allowExtra ?? false) !== "boolean")
    throw new TypeError("allowExtra takes true or false.");
  refuseNonJson(
    expected.flatMap((call, index) => nonJsonInMatch(call, [index])),
    { setIndex: -1, pointer: "" },
  );
  const schemas = inputSchemas(options.tools);
  return scoreText(toJsonText(expected, "The expected calls"), Array.from(calls, asText), schemas, options);
}

export function inputSchemas(tools: unknown): Schemas {
  const definitions = tools === undefined ? [] : readToolDefinitions(tools);
  return new Map(definitions.map(({ name, inputSchema }) => [name, inputSchema]));
}

export function noVerdicts(): SelectionScore["counts"] {
  return { right: 0, "wrong-tool": 0, "wrong-arguments": 0, "schema-invalid": 0, missing: 0, extra: 0 };
}

function asText(call: SelectedCall & { rawArgs?: unknown }, index: number): TextCall {
  if (typeof call?.tool !== "string")
    throw new TypeError(`Call ${index} must be an object such as { tool, args }.`);
  // A journal's entry has the text as sent, whose numbers are exact.
  return { tool: call.tool, args: typeof call.rawArgs === "string" ? call.rawArgs : argumentText(call.args) };
}

export function scoreText(
  expected: string,
  made: readonly TextCall[],
  schemas: Schemas,
  { order = "exact", allowExtra = order === "subsequence" }: Omit<SelectionOptions, "tools">,
  mask?: Mask,
): SelectionScore {
  const expectations = new Expectations(expected);
  try {
    const { tools } = expectations;
    if (tools.length * made.length > MAX_PAIRS) {
      const message = `${tools.length} expected calls times ${made.length} calls is over 1,000,000. This limit is fixed: score the run in parts.`;
      throw new ToolmockError("limit", message);
    }
    const calls = made.map(({ tool, args }) => readCall(tool, args, expectations, schemas));
    const pair = order === "any" ? pairInAnyOrder : pairInOrder;
    const pairs = pair(tools.length, calls.length, weigh(tools, calls));
    const findings = lineUp(pairs, tools.length, calls.length).map((row) =>
      judge(row, expectations, calls, mask),
    );
    markOutOfOrder(findings, tools, calls);

    const counts = noVerdicts();
    for (const { verdict } of findings) counts[verdict]++;
    const pass = counts.right === tools.length && (allowExtra || counts.extra === 0);
    return { pass, results: findings.map((finding) => ({ ...finding, message: describe(finding) })), counts };
  } finally {
    expectations.free();
  }
}

function readCall(tool: string, args: string, expectations: Expectations, schemas: Schemas): ReadCall {
  const fit = expectations.fit(args);
  const schema = schemas.get(tool);
  let schemaErrors: string[] = [];
  if (fit.malformed) schemaErrors = ["The arguments are not a JSON object."];
  else if (schema !== undefined) schemaErrors = [...(checkArguments(schema, args)?.errors ?? [])];
  return { tool, args, ...fit, schemaErrors };
}

function isRight(tool: string | undefined, index: number, call: ReadCall): boolean {
  return call.tool === tool && call.mismatches[index] === 0 && call.schemaErrors.length === 0;
}

/**
 * Weighs pairs so that each aim outweighs all later ones: the most right calls, the most calls of the right tool, the
 * most pairs, and then the closest arguments.
 */
function weigh(tools: readonly string[], calls: readonly ReadCall[]): Weight {
  const base = Math.min(tools.length, calls.length) + 1;
  const paired = (limits().mismatches + 1) * base;
  const weights = new Float64Array(tools.length * calls.length);
  const sameTool = paired * base;
  const right = paired * base ** 2;
  for (let index = 0; index < tools.length; index++) {
    const tool = tools[index]!;
    for (let column = 0; column < calls.length; column++) {
      const call = calls[column]!;
      const rank = call.tool !== tool ? 0 : sameTool + (isRight(tool, index, call) ? right : 0);
      weights[index * calls.length + column] = rank + paired - call.mismatches[index]!;
    }
  }
  return (row, column) => weights[row * calls.length + column]!;
}

type Row = [expected: number | undefined, call: number | undefined];

/** Every call in order, with each unpaired expectation before the first call that was due after it. */
function lineUp(pairs: readonly Pair[], expectedCount: number, callCount: number): Row[] {
  const expectedOf = new Map(pairs.map(([expected, call]) => [call, expected]));
  const paired = new Set(expectedOf.values());
  const rows: Row[] = [];
  let due = 0;
  const addMissingBefore = (end: number) => {
    for (; due < end; due++) if (!paired.has(due)) rows.push([due, undefined]);
  };
  for (let call = 0; call < callCount; call++) {
    addMissingBefore(expectedOf.get(call) ?? 0);
    rows.push([expectedOf.get(call), call]);
  }
  addMissingBefore(expectedCount);
  return rows;
}

function judge(
  [index, callIndex]: Row,
  expectations: Expectations,
  calls: readonly ReadCall[],
  mask?: Mask,
): Finding {
  const expected = index === undefined ? undefined : { index, tool: expectations.tools[index]! };
  if (callIndex === undefined) return { verdict: "missing", expected };
  const { tool, args, mismatches, malformed, schemaErrors } = calls[callIndex]!;
  const made = { call: { index: callIndex, tool }, ...(schemaErrors.length > 0 && { schemaErrors }) };
  if (!expected) return { verdict: "extra", ...made };
  if (expected.tool !== tool) return { verdict: "wrong-tool", expected, ...made };
  const wrong = !malformed && mismatches[expected.index]! > 0;
  return {
    verdict: schemaErrors.length > 0 ? "schema-invalid" : wrong ? "wrong-arguments" : "right",
    expected,
    ...made,
    ...(wrong && { wrongArguments: expectations.failedChecks(expected.index, args, mask) }),
  };
}

/** Marks an unmet expectation and an unmatched call as out of order if the call would be right for the expectation. */
function markOutOfOrder(
  findings: readonly Finding[],
  tools: readonly string[],
  calls: readonly ReadCall[],
): void {
  const open = findings.filter(({ verdict }) => verdict !== "right");
  const spare = new Set(open.filter(({ call }) => call));
  for (const unmet of open) {
    const index = unmet.expected?.index;
    if (index === undefined) continue;
    for (const other of spare) {
      if (!isRight(tools[index], index, calls[other.call!.index]!)) continue;
      unmet.outOfOrder = other.outOfOrder = true;
      spare.delete(other);
      break;
    }
  }
}
