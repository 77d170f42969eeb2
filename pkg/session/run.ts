// What a session knows of the test, the fault sweep or the pass rate that it serves.

import { SessionCredentials } from "./credentials.js";
import type { Attachment } from "./journal.js";
import type { Session } from "./session.js";

export type TestOutcome = "passed" | "failed" | "skipped";

/** One attempt at a test that `mocksPerTest` covers. */
export interface RunningTest {
  /** The test file's absolute path. */
  readonly file: string;
  /** The same path from the working folder, as reports show it. */
  readonly shownFile: string;
  /** The test's name, after the names of its describe blocks. */
  readonly name: string;
  /** Calls `listener` once the test has ended and its mocks are verified. If the listener throws, the test fails. */
  onEnd(listener: (outcome: TestOutcome) => void): void;
}

/** Tells one run of a pass rate or a fault sweep from the others. A sweep's first run has no `fault`. */
export type Trial =
  | { readonly kind: "passRate"; readonly number: number }
  | { readonly kind: "sweep"; readonly fault?: { tool: string; nth: number; fault: string } };

/** One run of a test function. The mocks that the function is given share it with every fork that is made of them. */
export interface Run {
  /** Absent outside `mocksPerTest`. */
  readonly test: RunningTest | undefined;
  /** Outermost first, since a sweep may be inside a pass rate. Empty for the test's own run. */
  readonly trials: readonly Trial[];
  /** Every session of the run has these on its journal. */
  readonly attachments: readonly Attachment[];
  /** A credential that one of the sessions saw is hidden in all. */
  readonly credentials: SessionCredentials;
  /** Oldest first. Each session adds itself. */
  readonly sessions: Session[];
}

export function newRun(test: Run["test"], trials: Run["trials"], attachments: Run["attachments"]): Run {
  return { test, trials, attachments, credentials: new SessionCredentials(), sessions: [] };
}
