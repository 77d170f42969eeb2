import { runChecks } from "../features/execution/check.js";
import type { ExecutionCheck, ExecutionOptions, ExecutionReport } from "../features/execution/types.js";
import { sessionOf } from "../session/session.js";
import type { Mocks } from "./types.js";

/**
 * Makes real calls, one after another, and reports on each. While a check runs its tool is live, whatever the
 * sets and policies say. A tool that may write runs only if `allowWrites` names it.
 */
export async function checkExecution<const Outputs extends readonly unknown[]>(
  mocks: Mocks,
  checks: { [Index in keyof Outputs]: ExecutionCheck<Outputs[Index]> },
  options: ExecutionOptions = {},
): Promise<ExecutionReport> {
  return runChecks(sessionOf(mocks), checks, options);
}
