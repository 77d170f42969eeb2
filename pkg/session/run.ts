// What a session knows of the test, the fault sweep or the pass rate that it serves.

export type TestOutcome = "passed" | "failed" | "skipped";

/** One attempt at a test that `mocksPerTest` covers. */
export interface RunningTest {
  /** The test file's absolute path. */
  readonly file: string;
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
}
