import { ToolmockError } from "../../base/errors.js";
import { checkOptions } from "../../base/options.js";
import { indent, plural, printable } from "../../base/wording.js";
import { checkAllow } from "./allowed-slips.js";
import { emptyJournal, failedCalls } from "./failed-calls.js";
import { misspelledPolicies } from "./misspelled-policies.js";
import { realEvidence } from "./real-evidence.js";
import { runningFunctions } from "./running-functions.js";
import type { Conversation, Verification, VerifyOptions } from "./types.js";
import { unfinishedStubs } from "./unfinished-stubs.js";
import { unusedCases } from "./unused-cases.js";

const VERIFICATIONS: readonly Verification[] = [
  unfinishedStubs,
  failedCalls,
  runningFunctions,
  { options: [], problems: ({ journal }) => journal.listenersProblems() },
  misspelledPolicies,
  emptyJournal,
  unusedCases,
  realEvidence,
];

export function checkVerifyOptions(options: VerifyOptions): void {
  const known = VERIFICATIONS.flatMap((verification) => verification.options);
  checkOptions("verify", options, known);
  if (options.allow !== undefined) checkAllow(options.allow);
}

/** Throws one error with the problems that every verification finds. */
export function verify(conversation: Conversation, options: VerifyOptions = {}): void {
  checkVerifyOptions(options);
  const problems = VERIFICATIONS.flatMap((verification) => verification.problems(conversation, options));
  if (problems.length === 0) return;
  const listed = problems.map((problem, index) => `${index + 1}) ${indent(problem, 3).trimStart()}`);
  const heading = `mocks.verify() found ${plural(problems.length, "problem")}:`;
  const lines = [heading, ...listed].join("\n\n").split("\n");
  throw new ToolmockError("verify", lines.map(printable).join("\n"));
}
