// SDK 7 drops an `onStepFinish` that stands beside an `onStepEnd`, and says nothing. This makes that show.
// A tool's schema cannot take the observer's place: it sees no unknown tool or broken JSON, and no repair.

import { printNote } from "../../../base/terminal.js";
import type { Attachment, JournalListener } from "../../../session/journal.js";
import type { Session } from "../../../session/session.js";

const IDLE = "The observer that observeCalls() made was never called";
const REMEDY =
  "Pass it as onStepEnd, or call it from your own. SDK 7 ignores onStepFinish beside an onStepEnd.";

/** For mocks that have an observer: whether any was ever called. */
const hasObserved = new WeakMap<Session, boolean>();

export function noteObserver(session: Session, wasCalled: boolean): void {
  hasObserved.set(session, wasCalled || hasObserved.get(session) === true);
}

/** Hears each time that a tool's schema has judged some arguments. */
export function noteParse(session: Session, tool: string, isValid: boolean): void {
  const parses = session.journal.listener(PARSES);
  parses.session = session;
  if (!isValid) parses.refusing.add(tool);
}

class Parses implements JournalListener {
  session!: Session;
  readonly refusing = new Set<string>();

  /** A run that is aborted during a call ends no step, and so calls no observer. */
  #mayHaveAborted(): boolean {
    return this.session.journal.calls.some(
      ({ delivery, decision }) => delivery === "abandoned" || decision.response?.fault === "timeout",
    );
  }

  problems(): string[] {
    if (hasObserved.get(this.session) !== false) return [];
    if (this.refusing.size === 0 && !this.#mayHaveAborted())
      printNote(`toolmock: ${IDLE}, so refused calls went unseen. ${REMEDY}`);
    return Array.from(
      this.refusing,
      (tool) => `${IDLE}, and the schema of ${JSON.stringify(tool)} refused a call.\n${REMEDY}`,
    );
  }
}

const PARSES: Attachment<Parses> = { name: "ai-parses", create: () => new Parses() };
