// What a session knows of the test, the fault sweep or the pass rate that it serves.

export type TestOutcome = "passed" | "failed" | "skipped";

/** One attempt at a test that `mocksPerTest` covers. */
export interface RunningTest {
  /** The test file's absolute path. */
  readonly file: string;
  /** The same path from the working folder, as reports show it. */
  readonly shownFile: string;
  /** The test's name, after the names of its describe blocks. */
  readonly name: string;
  /** 1 for the file's first test of this name, 2 for the second, and so on. A retry has the same number. */
  readonly occurrence: number;
  /** Calls `listener` once the test has ended and its mocks are verified. If the listener throws, the test fails. */
  onEnd(listener: (outcome: TestOutcome) => void): void;
}

/** Tells one run of a pass rate or a fault sweep from the others. A sweep's first run has no `fault`. */
export type Trial =
  | { readonly kind: "passRate"; readonly number: number }
  | { readonly kind: "sweep"; readonly fault?: { tool: string; nth: number; fault: string } };
