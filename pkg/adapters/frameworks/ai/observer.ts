import * as sdk from "ai";
import type { Mocks } from "../../../api/types.js";
import { type Session, sessionOf } from "../../../session/session.js";
import { journalRefusal } from "../refusals.js";
import { hasObserver, noteObserver } from "./idle-observer.js";

/** The part of a finished step that the observer reads. */
export interface ObservedStep {
  readonly toolCalls: readonly {
    readonly toolName: string;
    readonly input: unknown;
    readonly invalid?: boolean | undefined;
    readonly error?: unknown;
  }[];
}

/** What SDK 7 tells its telemetry of a run. */
interface Run {
  callId: string;
  tools?: Record<string, { execute?: object }>;
  recordOutputs?: boolean;
}

/** Whose mocks answer each mocked `execute`. */
export const sessionsByExecute: WeakMap<object, Session> = new WeakMap();

const sessionsByRun = new Map<string, Set<Session>>();

/** SDK 7 drops an `onStepFinish` that stands beside an `onStepEnd`. Its telemetry hears of steps whatever the callbacks. */
const TELEMETRY = {
  onStart({ callId, tools = {}, recordOutputs }: Run) {
    const sessions = Object.values(tools).flatMap((tool) => sessionsByExecute.get(tool?.execute ?? {}) ?? []);
    // Without outputs, each step would seem to have no calls.
    if (sessions.length > 0 && recordOutputs !== false) sessionsByRun.set(callId, new Set(sessions));
  },
  onStepEnd(step: Run & ObservedStep) {
    for (const session of sessionsByRun.get(step.callId) ?? [])
      if (hasObserver(session)) observe(session, step);
  },
  onEnd: forgetRun,
  onAbort: forgetRun,
  onError: forgetRun,
};
let isRegistered = false;

function forgetRun({ callId }: Run): void {
  sessionsByRun.delete(callId);
}

/**
 * An `onStepEnd` callback (`onStepFinish` in SDK 6) that journals the calls the SDK refuses itself: a wrong type,
 * broken JSON or an unknown tool. A call that was repaired is not among them.
 * If the agent has a callback of its own, call this from it.
 */
export function observeCalls(mocks: Mocks): (step: ObservedStep) => void {
  const session = sessionOf(mocks);
  noteObserver(session, false);
  // SDK 6 has no such function.
  if (!isRegistered) Object(sdk).registerTelemetry?.(TELEMETRY);
  isRegistered = true;
  return (step) => observe(session, step);
}

function observe(session: Session, { toolCalls }: ObservedStep): void {
  noteObserver(session, true);
  for (const call of toolCalls.filter(({ invalid }) => invalid)) {
    const reason = String((call.error as Error)?.message ?? call.error);
    journalRefusal(session, { tool: call.toolName, args: call.input, reason, turn: call, id: undefined });
  }
}
