import { briefly, indent, plural } from "../../base/wording.js";
import { answererOf, type Call } from "../../session/call.js";
import { isFailure, type Journal } from "../../session/journal.js";
import { isAllowed } from "./allowed-slips.js";
import type { Conversation, VerifyOptions } from "./types.js";

const PROBLEM = `No call reached these mocks.
That usually means that the tools are bound to other mocks, such as those that these were forked from.
If no call is expected, pass { allowNoCalls: true } to verify(), or under mocksPerTest to verifyWith().`;

export function emptyJournal(
  { journal, earlierCalls = 0 }: Conversation,
  { allowNoCalls }: VerifyOptions,
): string[] {
  return journal.total === earlierCalls && !allowNoCalls ? [PROBLEM] : [];
}

const MAX_LISTED = 100;
/** Only the start of the arguments is shown, so the rest need not be searched for credentials. */
const MAX_SEARCHED = 100_000;

/** Calls that were blocked, refused, malformed, against a schema or past a guard. Identical ones are listed once. */
export function failedCalls({ journal, clean }: Conversation, { allow }: VerifyOptions): string[] {
  if (journal.failureCount === 0) return [];
  const repeats = new Map<string, { call: Call; count: number }>();
  let unlisted = journal.failureCount;
  for (const call of knownFailures(journal)) {
    if (isAllowed(call, allow)) {
      unlisted--;
      continue;
    }
    const text = describeFailure(call);
    if (repeats.size === MAX_LISTED && !repeats.has(text)) continue;
    repeats.set(text, { call, count: (repeats.get(text)?.count ?? 0) + 1 });
    unlisted--;
  }
  const problems = Array.from(repeats.values(), ({ call, count }) => {
    const text = describeFailure(clean({ ...call, rawArgs: call.rawArgs.slice(0, MAX_SEARCHED) }));
    return count === 1 ? text : `${text}\nThis call was made ${plural(count, "time")}.`;
  });
  return unlisted > 0 ? [...problems, `${plural(unlisted, "more call")} failed, not listed here.`] : problems;
}

/** The journal keeps its first failures for good. Later failures are known only until it drops their calls. */
function knownFailures(journal: Journal): Set<Call> {
  return new Set([...journal.failures, ...journal.calls.filter(isFailure)]);
}

export function describeFailure(call: Call): string {
  const tool = JSON.stringify(call.tool);
  const args = `Arguments: ${briefly(call.rawArgs)}`;
  if (call.rejected !== undefined) {
    return `${tool} was refused before it reached a tool.\n${args}\n${indent(call.rejected.trim(), 2)}`;
  }
  const { decision, explanation = "", requestErrors, outputErrors } = call;
  // The engine threw, and its message may not name the call.
  if (call.args === undefined && call.rawArgs !== "")
    return `${tool} could not be answered.\n${args}\n${indent(explanation, 2)}`;
  // Malformed arguments break every schema, and their explanation says more.
  const misfits = decision.malformedArgs ? "" : listed(call.schema?.errors);
  const problems = [
    explanation,
    misfits &&
      (explanation === ""
        ? `${tool} was called against its input schema.\n${args}\n${misfits}`
        : `The arguments also break the input schema:\n${misfits}`),
    requestErrors &&
      `${tool} was sent a request that its OpenAPI document does not allow.\n${misfits ? "" : `${args}\n`}${listed(requestErrors)}`,
    decision.skippedGuard &&
      `${tool} changed records past a guard.\n${args}\n${indent(decision.skippedGuard, 2)}`,
    outputErrors &&
      `${tool} got JSON that breaks its output schema, from ${answererOf(decision)}:\n${listed(outputErrors)}`,
  ];
  return problems.filter(Boolean).join("\n");
}

function listed(errors: readonly string[] = []): string {
  return indent(errors.map((error) => `✗ ${error}`).join("\n"), 2);
}
