import { ToolmockError } from "../base/errors.js";
import type { AnyTools } from "../engine/tool-types.js";
import { sweepText } from "../features/sweep/grid.js";
import { withNothingLive } from "../features/sweep/nothing-live.js";
import { checkSweepOptions, type PlannedRun, planRuns } from "../features/sweep/plan.js";
import type { Sweep, SweepOptions, SweepRun } from "../features/sweep/types.js";
import type { SessionCredentials } from "../session/credentials.js";
import { sessionOf } from "../session/session.js";
import { LoadedMocks } from "./mocks.js";
import type { Mocks } from "./types.js";

/** On mocks that stand for a test's fork: runs `body` with them standing for another fork. */
export const STAND_FOR: unique symbol = Symbol.for("toolmock.standFor");

export type StandFor = (fork: Mocks, body: () => Promise<void>) => Promise<void>;

/**
 * Runs `test` on a fork, and then again for each fault of each call that it made. No policy is "live" in any run.
 * Rejects with a grid of the runs if one failed, or if none reached its fault.
 */
export async function sweepFaults<Tools extends AnyTools>(
  base: Mocks<Tools>,
  test: (mocks: Mocks<Tools>) => unknown,
  options: SweepOptions = {},
): Promise<Sweep> {
  const session = sessionOf(base);
  if (typeof test !== "function")
    throw new TypeError("sweepFaults takes the mocks, then the test as a function.");
  checkSweepOptions(options);
  const standFor = (base as { [STAND_FOR]?: StandFor })[STAND_FOR] ?? ((_fork, body) => body());
  // Every run starts from the mocks as they are now.
  const start = session.engine.forkForSweep();
  const inherited = session.inheritance();
  function fork(planned?: PlannedRun): Mocks {
    const fault = planned && { tool: planned.tool, nth: planned.nth, fault: planned.fault };
    const trials = [...(inherited.run?.trials ?? []), { kind: "sweep", fault } as const];
    return new LoadedMocks(start.forkForSweep(planned), {
      ...inherited,
      run: { test: inherited.run?.test, trials },
    });
  }

  function runOn(mocks: Mocks): Promise<void> {
    return withNothingLive(session, () =>
      standFor(mocks, async () => {
        try {
          await test(mocks);
        } finally {
          sessionOf(mocks).waits.release();
        }
        mocks.verify(options.verify);
      }),
    );
  }

  const clean = fork();
  await runOn(clean);
  const plan = planRuns(sessionOf(clean), options);
  const credentials = new Map<SweepRun | undefined, SessionCredentials>([
    [undefined, sessionOf(clean).credentials],
  ]);

  async function runWith(planned: PlannedRun): Promise<SweepRun> {
    const { tool, nth, fault } = planned;
    const mocks = fork(planned);
    const ending = await runOn(mocks).then(
      () =>
        ({
          outcome: mocks.calls.some(({ decision }) => decision.injected) ? "passed" : "notReached",
        }) as const,
      (error: unknown) => ({ outcome: "failed", error }) as const,
    );
    const run = { tool, nth, fault, ...ending, changes: mocks.changes() };
    credentials.set(run, sessionOf(mocks).credentials);
    return run;
  }

  const runs: SweepRun[] = [];
  let done = 0;
  const queue = plan.entries();
  async function work(): Promise<void> {
    for (const [index, planned] of queue) {
      const run = (runs[index] = await runWith(planned));
      done++;
      options.onProgress?.({ run, done, total: plan.length });
    }
  }
  await Promise.all(plan.slice(0, options.concurrency ?? 1).map(work));

  const failed = runs.find(({ outcome }) => outcome === "failed");
  const ok = !failed && runs.some(({ outcome }) => outcome === "passed");
  const text = sweepText(runs, clean.changes(), (run) => credentials.get(run)!);
  if (!ok && options.throw !== false)
    throw new ToolmockError("sweep", text, failed && { cause: failed.error });
  return { ok, runs, text };
}
