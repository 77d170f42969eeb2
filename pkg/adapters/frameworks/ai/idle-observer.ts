// An observer that the SDK never calls sees nothing, and a test must not pass on that.
// A tool's schema cannot replace the observer, because a schema never sees an unknown tool, broken JSON or a repair.

import { printNote } from "../../../base/terminal.js";
import type { Call } from "../../../session/call.js";
import type { Attachment, JournalListener } from "../../../session/journal.js";
import type { Session } from "../../../session/session.js";

const IDLE = "The observer that observeCalls() made was never called";
const REMEDY =
  "Pass it as onStepEnd, or call it from your own. SDK 7 ignores onStepFinish beside an onStepEnd.";

/** For each session that has an observer, whether the SDK has ever called one. */
const hasObserved = new WeakMap<Session, boolean>();

export function noteObserver(session: Session, wasCalled: boolean): void {
  hasObserved.set(session, wasCalled || hasObserved.get(session) === true);
}

export function hasObserver(session: Session): boolean {
  return hasObserved.has(session);
}

/** What the mocked tools have seen of runs since the last reset. */
export function toolUse(session: Session): ToolUse {
  return Object.assign(session.journal.listener(TOOL_USE), { session });
}

export class ToolUse implements JournalListener {
  session!: Session;
  /** The tools whose schemas refused some arguments. */
  readonly refusing: Set<string> = new Set();
  /** The signal of each run in which a model's call reached a tool. */
  readonly runs: Set<AbortSignal | undefined> = new Set();

  problems(): string[] {
    if (hasObserved.get(this.session) !== false) return [];
    const refusals = Array.from(
      this.refusing,
      (tool) => `${IDLE}, and the schema of ${JSON.stringify(tool)} refused a call.\n${REMEDY}`,
    );
    // A run that is aborted or left waiting ends no step, and so calls no observer.
    if (refusals.length > 0 || this.session.journal.calls.some(mayHoldUpItsStep)) return refusals;
    const unseen = `${IDLE}, so any call that the SDK refused went unseen.`;
    if ([...this.runs].some((signal) => !signal?.aborted)) return [`${unseen}\n${REMEDY}`];
    // No call reached a tool. The model may have failed before it made a call.
    if (this.runs.size === 0) printNote(`toolmock: ${unseen} ${REMEDY}`);
    return [];
  }
}

function mayHoldUpItsStep({ delivery, decision, live }: Call): boolean {
  const isWaiting = delivery === "pending" || (decision.outcome === "live" && !live);
  return isWaiting || delivery === "abandoned" || decision.response?.fault === "timeout";
}

const TOOL_USE: Attachment<ToolUse> = { name: "ai tool use", create: () => new ToolUse() };
