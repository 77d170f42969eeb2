import { ToolmockError } from "../core/errors.js";
import { checkOptions } from "../core/options.js";
import { printable } from "../core/printable.js";
import { emptyJournal } from "./empty-journal.js";
import { failedCalls } from "./failed-calls.js";
import type { VerifyOptions } from "./options.js";
import { realEvidence } from "./real-evidence.js";
import type { Conversation, Verification } from "./types.js";
import { unusedCases } from "./unused-cases.js";
import { indent, plural } from "./wording.js";

const VERIFICATIONS: readonly Verification[] = [failedCalls, emptyJournal, unusedCases, realEvidence];

export function checkVerifyOptions(options: VerifyOptions): void {
  const known = VERIFICATIONS.flatMap((verification) => verification.options);
  checkOptions("verify", options, known);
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
