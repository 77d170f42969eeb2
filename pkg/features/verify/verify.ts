import { ToolmockError } from "../../base/errors.js";
import { checkOptions } from "../../base/options.js";
import { indent, plural, printable } from "../../base/wording.js";
import { answererOf, isAwaitingFunction } from "../../session/call.js";
import { checkAllow } from "./allowed-slips.js";
import { emptyJournal, failedCalls } from "./failed-calls.js";
import { misspelledPolicies } from "./misspelled-policies.js";
import { realEvidence } from "./real-evidence.js";
import type { Conversation, VerifyOptions } from "./types.js";
import { unusedCases } from "./unused-cases.js";

/** Each check gives a paragraph for each problem: what is wrong, then the remedy. */
const CHECKS: readonly ((conversation: Conversation, options: VerifyOptions) => string[])[] = [
  unfinishedStubs,
  failedCalls,
  runningFunctions,
  ({ journal }) => journal.listenersProblems(),
  misspelledPolicies,
  emptyJournal,
  unusedCases,
  realEvidence,
];

export function checkVerifyOptions(options: VerifyOptions): void {
  checkOptions("verify", options, [
    "allow",
    "allowNoCalls",
    "requireCasesUsed",
    "requireEffects",
    "requireExecuted",
  ]);
  if (options.allow !== undefined) checkAllow(options.allow);
}

/** Throws one error with the problems that every check finds. */
export function verify(conversation: Conversation, options: VerifyOptions = {}): void {
  checkVerifyOptions(options);
  const problems = CHECKS.flatMap((check) => check(conversation, options));
  if (problems.length === 0) return;
  const listed = problems.map((problem, index) => `${index + 1}) ${indent(problem, 3).trimStart()}`);
  const heading = `mocks.verify() found ${plural(problems.length, "problem")}:`;
  const lines = [heading, ...listed].join("\n\n").split("\n");
  throw new ToolmockError("verify", lines.map(printable).join("\n"));
}

function unfinishedStubs({ startedStubs = [] }: Conversation): string[] {
  return startedStubs
    .filter(({ isFinished }) => !isFinished)
    .map(
      ({ tool, place }) =>
        `The stub of ${JSON.stringify(tool)} at ${place} has no answer, so it took no call.\n` +
        "End it with .reply() or .respond().",
    );
}

/** A response function that is still running may throw or write after every assertion has passed. */
function runningFunctions({ journal, clean }: Conversation): string[] {
  return [
    ...new Set(
      [...journal.droppedWhileRunning, ...journal.calls]
        .filter(isAwaitingFunction)
        .map(
          (call) =>
            `The function that answers ${JSON.stringify(clean(call).tool)}, in ${answererOf(call.decision)}, has not returned.\n` +
            'Await the agent before verify(). For a tool that never answers, respond with { fault: "timeout" }.',
        ),
    ),
  ];
}
