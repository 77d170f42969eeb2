import type { MockResponseInput, RecordChange } from "../../engine/inputs.js";
import type { VerifyOptions } from "../verify/types.js";

export type SweepFault = "error" | "timeout" | "reset" | "malformed" | "lostReply";

export interface SweepOptions {
  /** Some of the usual faults, or responses of your own by name. One with `applied` is only for calls that write. */
  faults?: readonly SweepFault[] | Readonly<Record<string, MockResponseInput>> | undefined;
  /** Only the calls of these tools get faults. */
  tools?: readonly string[] | undefined;
  /** How many runs go at once. 1 by default. */
  concurrency?: number | undefined;
  /** Called as each run ends. */
  onProgress?: ((progress: { run: SweepRun; done: number; total: number }) => void) | undefined;
  /** The options of the `verify()` that ends each run. */
  verify?: VerifyOptions | undefined;
  /** With false, a sweep that fails resolves too. */
  throw?: boolean | undefined;
}

/** One run of the test, in which one call got one fault. */
export interface SweepRun {
  tool: string;
  /** Which of the tool's calls, from 1. */
  nth: number;
  fault: string;
  /** With `notReached` the test passed without making that call, so the run proves nothing. */
  outcome: "passed" | "failed" | "notReached";
  /** What the test or `verify()` threw. */
  error?: unknown;
  changes: RecordChange[];
}

export interface Sweep {
  /** No run failed, and at least one reached its fault. */
  ok: boolean;
  runs: SweepRun[];
  /** A grid of calls by faults, for a person. Its wording may change in any release. */
  text: string;
}
