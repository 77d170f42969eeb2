import type { TrialOptions, TrialResult } from "../trials/types.js";

export interface PassRateOptions extends TrialOptions<PassRateRun> {
  /** How often the test is run. 10 by default. */
  runs?: number | undefined;
  /** The share of the runs that must pass, from 0 to 1. 1 by default. */
  min?: number | undefined;
}

export interface PassRateRun extends TrialResult {
  /** From 1. */
  number: number;
}

export interface PassRate {
  /** The rate reaches `min`, and no run lacked a turn of a recorded model. */
  ok: boolean;
  passed: number;
  rate: number;
  /** The 95% Wilson interval of the rate. */
  interval: [low: number, high: number];
  runs: PassRateRun[];
  /** The figures, the failures by cause, and the paths, for a person. Its wording may change in any release. */
  text: string;
}
