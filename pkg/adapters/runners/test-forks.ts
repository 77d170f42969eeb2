import { AsyncLocalStorage } from "node:async_hooks";
import { forkForRun } from "../../api/mocks.js";
import type { Mocks } from "../../api/types.js";
import { ToolmockError } from "../../base/errors.js";
import { checkOptions } from "../../base/options.js";
import type { VerifyOptions } from "../../features/verify/types.js";
import { checkVerifyOptions } from "../../features/verify/verify.js";
import type { TestOutcome } from "../../session/run.js";
import { sessionOf } from "../../session/session.js";
import { ReportFile } from "./report-file.js";
import type { PerTestOptions } from "./types.js";

/** One attempt at one test. */
export interface TestRun {
  readonly name: string;
  fork: Mocks;
  verify: VerifyOptions | false;
  ended: boolean;
  readonly endListeners: ((outcome: TestOutcome) => void)[];
}

/** What differs between test runners. */
export interface Runner {
  /** The run that the calling code belongs to, if the runner can tell. Null for a test that has none. */
  owner?(): TestRun | null | undefined;
  /** How to give a concurrent test its fork. */
  concurrencyAdvice: string;
}

/** Taken now, before a test can fake it. */
const { queueMicrotask } = globalThis;

/** Gives each test a fork, and finds the fork that a call belongs to. */
export class TestForks {
  readonly base: Mocks;
  readonly reportFile: ReportFile;
  readonly #options: PerTestOptions;
  readonly #runner: Runner;
  readonly #context = new AsyncLocalStorage<TestRun>();
  readonly #running = new Set<TestRun>();
  readonly #strays = new Set<string>();
  #straysVerified = false;

  constructor(base: Mocks, options: PerTestOptions, runner: Runner) {
    sessionOf(base);
    checkOptions("mocksPerTest", options, ["verify", "reportDir"]);
    if (options.verify) checkVerifyOptions(options.verify);
    this.base = base;
    this.reportFile = new ReportFile(options.reportDir);
    this.#options = options;
    this.#runner = runner;
  }

  start(file: string, name: string): TestRun {
    this.#straysVerified = false;
    const endListeners: TestRun["endListeners"] = [];
    const test = { file, name, onEnd: endListeners.push.bind(endListeners) };
    const fork = forkForRun(sessionOf(this.base), { test, trials: [] });
    const run = { name, fork, verify: this.#options.verify ?? {}, ended: false, endListeners };
    this.#running.add(run);
    return run;
  }

  /** Everything that `body` starts, however late, belongs to the run. */
  within<T>(run: TestRun, body: () => T): T {
    return this.#context.run(run, body);
  }

  /** Ends the run and verifies its fork. A test that failed early is not also blamed for its missing calls. */
  finish(run: TestRun, outcome: TestOutcome): void {
    run.ended = true;
    this.#running.delete(run);
    sessionOf(run.fork).waits.release();
    // A test that failed or skipped itself may have made real calls all the same.
    this.reportFile.add(run.fork);
    try {
      if (outcome === "skipped" || run.verify === false) return;
      run.fork.verify(outcome === "failed" ? { allowNoCalls: true } : run.verify);
    } catch (error) {
      outcome = "failed";
      throw error;
    } finally {
      for (const listener of run.endListeners) listener(outcome);
    }
  }

  /** A server's handlers run outside every test's context, so a test that runs alone takes their calls. */
  find(): TestRun | undefined {
    const owner = this.#context.getStore() ?? this.#runner.owner?.();
    if (owner !== undefined) return owner ?? undefined;
    return this.#running.size === 1 ? this.#running.values().next().value : undefined;
  }

  /** The caller's run. `action` says what was tried, should there be none. */
  require(action: string, run = this.find()): TestRun {
    if (run) return run;
    throw new ToolmockError("no-test", this.#noOwner(action));
  }

  /** The fork of the caller's run or, outside every test, the base that all later tests are forked from. */
  forkOrBase(action: string, run = this.find()): Mocks {
    return !run && this.#isOutsideTests() ? this.base : this.require(action, run).fork;
  }

  /** Runs `body` with the caller's mocks standing for `fork`, whose calls then count as the test's. */
  async standFor(fork: Mocks, outer: TestRun | undefined, body: () => Promise<void>): Promise<void> {
    if (outer?.verify) outer.verify = { ...outer.verify, allowNoCalls: true };
    const run: TestRun = {
      name: outer?.name ?? "a fault sweep",
      fork,
      verify: false,
      ended: false,
      endListeners: [],
    };
    try {
      await this.within(run, body);
    } finally {
      this.finish(run, "skipped");
    }
  }

  /** As `require`, for a tool call. A framework may swallow the error, so it is kept for `verifyNoStrays`. */
  requireForCall(action: string, run = this.find()): TestRun {
    if (run && !run.ended) return run;
    const message = run
      ? `${action} after its test, ${JSON.stringify(run.name)}, had ended. Await the agent before the test returns.`
      : this.#noOwner(action);
    const error = new ToolmockError("no-test", message);
    // No hook of ours is left to fail, but both runners fail on an uncaught error.
    if (this.#straysVerified && !this.#strays.has(message))
      queueMicrotask(() => {
        throw error;
      });
    this.#strays.add(message);
    throw error;
  }

  verifyNoStrays(): void {
    this.#straysVerified = true;
    if (this.#strays.size > 0) throw new ToolmockError("no-test", [...this.#strays].join("\n"));
  }

  #isOutsideTests(): boolean {
    return this.#running.size === 0 && this.#runner.owner?.() !== null;
  }

  #noOwner(action: string): string {
    if (this.#isOutsideTests()) {
      return `${action} outside the tests that mocksPerTest() covers: those of the file or describe block it is called in.`;
    }
    return `${action} in a concurrent test whose fork cannot be told. ${this.#runner.concurrencyAdvice}`;
  }
}
