import { ToolmockError } from "../base/errors.js";
import type { AnyTools } from "../engine/tool-types.js";
import { noteResult } from "../features/evidence/run-results.js";
import type { SweepEvidence, SweepRunEvidence } from "../features/evidence/types.js";
import { changesInWords, fingerprint } from "../features/sweep/changes.js";
import { withNothingLive } from "../features/sweep/nothing-live.js";
import { CallLog, checkSweepOptions, type PlannedRun, planRuns } from "../features/sweep/plan.js";
import { sweepText } from "../features/sweep/text.js";
import type { Sweep, SweepOptions, SweepRun } from "../features/sweep/types.js";
import { addTimelineToError } from "../features/timeline/failure.js";
import { reportedEvents } from "../features/timeline/shorten.js";
import { type EndedTrial, runAll, TrialRunner } from "./trials.js";
import type { Mocks } from "./types.js";

/**
 * Runs `test` on a fork, and then again for each fault of each call that it made. No policy is "live" in any run.
 * Rejects with a grid of the runs if one failed, or if none reached its fault.
 */
export async function sweepFaults<Tools extends AnyTools>(
  base: Mocks<Tools>,
  test: (mocks: Mocks<Tools>) => unknown,
  options: SweepOptions = {},
): Promise<Sweep> {
  const runner = new TrialRunner("sweepFaults", base, test);
  checkSweepOptions(options);
  const { ignore = [] } = options;
  const start = runner.base.engine.forkForSweep();

  function runWith(planned: PlannedRun | undefined, log: CallLog): Promise<EndedTrial> {
    const fault = planned && { tool: planned.tool, nth: planned.nth, fault: planned.fault };
    const around = (run: () => Promise<void>) => withNothingLive(runner.base, run);
    const engine = start.forkForSweep(planned);
    return runner.run({ trial: { kind: "sweep", fault }, engine, attachment: log, around }, options.verify);
  }

  const cleanLog = new CallLog();
  const clean = await runWith(undefined, cleanLog);
  if (clean.result.outcome === "failed") {
    addTimelineToError(clean.result.error, clean.timeline());
    throw clean.result.error;
  }
  const usualFingerprint = fingerprint(clean.result.changes, ignore);
  const usualWords = changesInWords(clean.result.changes, clean.run.credentials);

  const summaries = new Map<SweepRun, SweepRunEvidence>();
  const runs = await runAll(planRuns(cleanLog, clean.run.sessions, options), options, async (planned) => {
    const { tool, nth, fault } = planned;
    const log = new CallLog();
    const ended = await runWith(planned, log);
    const { result, message } = ended;
    const { credentials } = ended.run;
    const outcome = result.outcome === "passed" && !log.hasFault ? "notReached" : result.outcome;
    const differs = fingerprint(result.changes, ignore) !== usualFingerprint;
    const run: SweepRun = {
      tool,
      nth,
      fault,
      ...result,
      outcome,
      differs,
      get timeline() {
        return ended.timeline();
      },
    };
    const words = changesInWords(result.changes, credentials);
    summaries.set(run, {
      // A request that no route took is named by its URL.
      call: `${start.tool(tool) ? tool : credentials.clean(tool)} #${nth}`,
      fault,
      outcome,
      ...(differs && { changes: words === usualWords ? `${words}, with other values` : words }),
      ...(message !== undefined && { error: message }),
    });
    return run;
  });
  runner.finish();

  const failed = runs.find(({ outcome }) => outcome === "failed");
  const ok = !failed && runs.some(({ outcome }) => outcome === "passed");
  const summary: SweepEvidence = { ok, changes: usualWords, runs: runs.map((run) => summaries.get(run)!) };
  const withEvents = (run: SweepRun): SweepRunEvidence => ({
    ...summaries.get(run)!,
    ...((run.differs || run.outcome === "failed") && { events: reportedEvents(run.timeline) }),
  });
  noteResult(runner.base, "sweeps", () => ({ ...summary, runs: runs.map(withEvents) }));
  const text = sweepText(summary, runs);
  if (!ok && options.throw !== false)
    throw new ToolmockError("sweep", text, failed && { cause: failed.error });
  return { ok, runs, text };
}
