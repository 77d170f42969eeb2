import { checkOptions } from "../../base/options.js";
import { checkVerifyOptions } from "../verify/verify.js";
import type { TrialOptions } from "./types.js";

/** `own` names the options that `owner` has beside the shared ones. */
export function checkTrialOptions(owner: string, options: TrialOptions<never>, own: readonly string[]): void {
  checkOptions(owner, options, [...own, "concurrency", "onProgress", "verify", "throw"]);
  const { concurrency = 1, onProgress = () => {}, verify = {} } = options;
  if (!Number.isInteger(concurrency) || concurrency < 1)
    throw new TypeError("concurrency must be a whole number, from 1.");
  if (typeof onProgress !== "function") throw new TypeError("onProgress must be a function.");
  checkVerifyOptions(verify);
}
