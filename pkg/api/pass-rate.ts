import { ToolmockError } from "../base/errors.js";
import type { AnyTools } from "../engine/tool-types.js";
import { noteResult } from "../features/evidence/run-results.js";
import { failuresByCause, summarize } from "../features/pass-rate/summary.js";
import { passRateText } from "../features/pass-rate/text.js";
import type { PassRate, PassRateOptions, PassRateRun } from "../features/pass-rate/types.js";
import { checkTrialOptions } from "../features/trials/options.js";
import { runAll, TrialRunner } from "./trials.js";
import type { Mocks } from "./types.js";

const MAX_RUNS = 100_000;

/** Runs `test` many times, each on a fork, and counts the runs that pass. Rejects if their share is below `min`. */
export async function passRate<Tools extends AnyTools>(
  base: Mocks<Tools>,
  test: (mocks: Mocks<Tools>) => unknown,
  options: PassRateOptions = {},
): Promise<PassRate> {
  const runner = new TrialRunner("passRate", base, test);
  checkTrialOptions("passRate", options, ["runs", "min"]);
  const { runs: count = 10, min = 1 } = options;
  if (!Number.isInteger(count) || count < 1 || count > MAX_RUNS)
    throw new TypeError(`runs must be a whole number, from 1 to ${MAX_RUNS.toLocaleString("en")}.`);
  if (typeof min !== "number" || !(min >= 0 && min <= 1))
    throw new TypeError("min must be a share from 0 to 1, such as 0.9.");

  const start = runner.base.engine.fork();
  const messages = new Map<PassRateRun, string | undefined>();
  const numbers = Array.from({ length: count }, (_, index) => index + 1);
  const runs = await runAll(numbers, options, async (number) => {
    const ended = await runner.run(
      { trial: { kind: "passRate", number }, engine: start.fork() },
      options.verify,
    );
    const run = { number, ...ended.result, timeline: ended.timeline() };
    messages.set(run, ended.message);
    return run;
  });
  runner.finish();

  const messageOf = (run: PassRateRun) => messages.get(run)!;
  const causes = failuresByCause(runs, messageOf);
  const summary = summarize(runs, min, causes, messageOf);
  noteResult(runner.base, "passRates", () => summary);
  const { ok, passed, interval } = summary;
  const text = passRateText(summary, causes);
  // The error has no `cause`: runners print one in full, and with it any credential that `text` leaves out.
  if (!ok && options.throw !== false) throw new ToolmockError("pass-rate", text);
  return { ok, passed, rate: passed / count, interval, runs, text };
}
