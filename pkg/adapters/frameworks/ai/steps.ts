import type { Mocks } from "../../../api/types.js";
import { type Session, sessionOf } from "../../../session/session.js";
import { noteProviderCall } from "../provider-tools.js";
import { journalRefusal } from "../refusals.js";
import { noteFinishedCall } from "../unwrapped.js";
import { hasObserver, noteObserver } from "./idle-observer.js";

/** The part of a finished step that the observer reads. */
export interface ObservedStep {
  readonly toolCalls: readonly {
    readonly toolName: string;
    readonly toolCallId?: string;
    readonly input: unknown;
    readonly invalid?: boolean | undefined;
    readonly error?: unknown;
    readonly providerExecuted?: boolean | undefined;
  }[];
  readonly content?: readonly object[];
}

/** Notes the calls that ran outside the mocks. If the mocks have an observer, it also journals those that the SDK refused. */
export function observeStep(session: Session, step: ObservedStep): void {
  const isObserved = hasObserver(session);
  if (isObserved) noteObserver(session, true);
  for (const call of step.toolCalls) {
    const { toolName: tool, toolCallId: id } = call;
    if (call.providerExecuted) noteProviderCall(session, tool);
    else if (!call.invalid && wasTakenUp(step, id)) noteFinishedCall(session, tool, id, call);
    if (!call.invalid || !isObserved) continue;
    const reason = String((call.error as Error)?.message ?? call.error);
    journalRefusal(session, { tool, args: call.input, reason, turn: call, id: undefined });
  }
}

/** A call that waits for approval counts too. Once approved it runs before the next run's first step, in no step. */
function wasTakenUp({ content = [] }: ObservedStep, id: string | undefined): boolean {
  return content.some((part) => {
    const { type, toolCallId, toolCall } = Object(part);
    if (type === "tool-approval-request") return toolCall?.toolCallId === id;
    return (type === "tool-result" || type === "tool-error") && toolCallId === id;
  });
}

/**
 * An `onStepEnd` callback (`onStepFinish` in SDK 6) that journals the calls the SDK refuses itself: a wrong type,
 * broken JSON or an unknown tool. A call that was repaired is not among them. It also makes `verify()` fail if a mocked
 * tool ran for real. If the agent has a callback of its own, call this from it.
 */
export function observeCalls(mocks: Mocks): (step: ObservedStep) => void {
  const session = sessionOf(mocks);
  noteObserver(session, false);
  return (step) => observeStep(session, step);
}
