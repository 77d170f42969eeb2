// What the fault sweep and the pass rate share. Each run that they make of a test is a trial.

import type { RecordChange } from "../../engine/records.js";
import type { Timeline } from "../timeline/types.js";
import type { VerifyOptions } from "../verify/types.js";

export interface TrialOptions<Run> {
  /** How many runs go at once. 1 by default. */
  concurrency?: number | undefined;
  /** Called as each run ends. */
  onProgress?: ((progress: { run: Run; done: number; total: number }) => void) | undefined;
  /** The options of the `verify()` that ends each run. */
  verify?: VerifyOptions | undefined;
  /** With false, the promise resolves even if the result is not `ok`. */
  throw?: boolean | undefined;
}

export interface TrialResult {
  outcome: "passed" | "failed";
  /** What the test or `verify()` threw. */
  error?: unknown;
  /** The net changes to the records of the run's mocks, and then of any forks that the test made. */
  changes: RecordChange[];
  timeline: Timeline;
}
