import type { Mocks } from "../../../api/types.js";
import { sessionOf } from "../../../session/session.js";
import { noteObserver } from "./idle-observer.js";
import { type ObservedStep, observeStep } from "./steps.js";

export type { ObservedStep };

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
