import type { Mocks } from "../../../api/types.js";
import { sessionOf } from "../../../session/session.js";
import { journalRefusal } from "../refusals.js";
import { noteObserver } from "./idle-observer.js";

/** The part of a finished step that the observer reads. */
export interface ObservedStep {
  readonly toolCalls: readonly {
    readonly toolName: string;
    readonly input: unknown;
    readonly invalid?: boolean | undefined;
    readonly error?: unknown;
  }[];
}

/**
 * An `onStepEnd` callback (`onStepFinish` in SDK 6) that journals the calls the SDK refuses itself: a wrong type,
 * broken JSON or an unknown tool. A call that was repaired is not among them.
 * SDK 7 ignores `onStepFinish` beside an `onStepEnd`, so call this from any callback of your own.
 */
export function observeCalls(mocks: Mocks): (step: ObservedStep) => void {
  const session = sessionOf(mocks);
  noteObserver(session, false);
  return ({ toolCalls }) => {
    noteObserver(session, true);
    for (const call of toolCalls.filter(({ invalid }) => invalid)) {
      const reason = String((call.error as Error)?.message ?? call.error);
      journalRefusal(session, { tool: call.toolName, args: call.input, reason, turn: call, id: undefined });
    }
  };
}
