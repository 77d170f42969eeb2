import type { MockResponse } from "../../engine/generated/types.js";
import type { TrialOptions, TrialResult } from "../trials/types.js";

export type SweepFault = "error" | "timeout" | "reset" | "malformed" | "lostReply";

export interface SweepOptions extends TrialOptions<SweepRun> {
  /** Some of the usual faults, or your own responses by name. A response with `applied` is only for calls that write. */
  faults?: readonly SweepFault[] | Readonly<Record<string, MockResponse>> | undefined;
  /** Only the calls of these tools get faults. */
  tools?: readonly string[] | undefined;
  /** What to leave out when runs' changes are compared: a field of any table, `table.field`, or a whole table. */
  ignore?: readonly string[] | undefined;
}

/** One run of the test, in which one call got one fault. */
export interface SweepRun extends Omit<TrialResult, "outcome"> {
  tool: string;
  /** Which of the tool's calls got the fault, from 1. */
  nth: number;
  fault: string;
  /** With `notReached` the test passed without making that call, so the run proves nothing. */
  outcome: "passed" | "failed" | "notReached";
  /** Whether `changes` differ from those of the run with no fault, apart from what `ignore` names. */
  differs: boolean;
}

export interface Sweep {
  /** No run failed, and at least one reached its fault. */
  ok: boolean;
  runs: SweepRun[];
  /** A grid of calls by faults, for a person. Its wording may change in any release. */
  text: string;
}
