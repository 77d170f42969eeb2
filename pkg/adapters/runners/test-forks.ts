import { AsyncLocalStorage } from "node:async_hooks";
import { relative, sep } from "node:path";
import { mocksForRun } from "../../api/mocks.js";
import { endRun, timelineOfRun, verifyRun } from "../../api/runs.js";
import type { Mocks } from "../../api/types.js";
import { ToolmockError } from "../../base/errors.js";
import { checkOptions } from "../../base/options.js";
import { nameOfTest } from "../../features/evidence/run-results.js";
import { addTimelineToError, errorExcerpt } from "../../features/timeline/failure.js";
import { reportedEvents } from "../../features/timeline/shorten.js";
import type { Timeline, TimelineEvent } from "../../features/timeline/types.js";
import type { VerifyOptions } from "../../features/verify/types.js";
import { checkVerifyOptions } from "../../features/verify/verify.js";
import type { Attachment } from "../../session/journal.js";
import type { RunningTest, TestOutcome } from "../../session/run.js";
import { newRun, type Session, sessionOf } from "../../session/session.js";
import { ReportFile } from "./report-file.js";
import type { PerTestOptions } from "./types.js";

/** One attempt at one test, or one run of a sweep or a pass rate inside it. */
export interface TestRun {
  readonly name: string;
  fork: Mocks;
  verify: VerifyOptions | false;
  ended: boolean;
  /** The test ran a sweep or a pass rate, whose calls count as the test's own. */
  hasTrials: boolean;
  /** The latest of those runs that failed. */
  failedTrial?: Session;
  readonly endListeners: ((outcome: TestOutcome) => void)[];
}

/** What the runner knows of a test that has ended. */
export interface Ending {
  outcome: TestOutcome;
  /** What a failed test threw. */
  error?: unknown;
  /** The same object for every attempt at the test. Without it, a failure is not listed in the report. */
  identity: object | undefined;
  /** Shows the timeline of a test that failed by itself. */
  showTimeline(timeline: Timeline): void;
}

/** What differs between test runners. */
export interface Runner {
  /** The run that the calling code belongs to, if the runner can tell. Null in a test that was given no run. */
  owner?(): TestRun | null | undefined;
  /** How to give a concurrent test its fork. */
  concurrencyAdvice: string;
}

/** Saved before a test can fake it. */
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
    // Several describe blocks may share one base.
    const session = sessionOf(base);
    const earlier = session.runOfCaller;
    session.runOfCaller = () => {
      const run = this.find();
      return run && !run.ended ? sessionOf(run.fork).run : earlier?.();
    };
  }

  /** `countOccurrence` goes through every test of the file, so it is called only if the number is needed. */
  start(file: string, name: string, countOccurrence: () => number): TestRun {
    this.#straysVerified = false;
    const endListeners: TestRun["endListeners"] = [];
    const shownFile = relative("", file).replaceAll(sep, "/");
    const test: RunningTest = {
      file,
      shownFile,
      name,
      get occurrence() {
        return countOccurrence();
      },
      onEnd: (listener) => void endListeners.push(listener),
    };
    // A fork that the test made answers whenever it is called, so its late calls are caught in the journal.
    const lateCalls: Attachment = {
      name: "late calls",
      create: () => ({
        added: ({ tool }) =>
          run.ended && this.#noteStray(lateCall(`${JSON.stringify(tool)} was called`, run)),
      }),
    };
    const base = sessionOf(this.base);
    const inherited = { ...base.inheritance(), run: newRun(test, [], [lateCalls]) };
    const fork = mocksForRun(base.engine.fork(), inherited, base.currentStep);
    const verify = this.#options.verify ?? {};
    const run: TestRun = { name, fork, verify, ended: false, hasTrials: false, endListeners };
    for (const listener of base.testStartListeners) listener(test);
    this.#running.add(run);
    return run;
  }

  /** Everything that `body` starts, however late, belongs to the run. */
  within<T>(run: TestRun, body: () => T): T {
    return this.#context.run(run, body);
  }

  /** Ends a test's run and verifies it. Throws what `verify()` found, or what `showTimeline` throws. */
  finish(run: TestRun, ending: Ending): void {
    this.#end(run);
    const session = sessionOf(run.fork);
    const problem = this.#verify(run, ending.outcome);
    const outcome = problem ? "failed" : ending.outcome;
    const failedByItself = ending.outcome === "failed";
    const error = failedByItself ? ending.error : problem;
    const timeline = outcome === "failed" ? timelineOfRun(session) : undefined;
    // A sweep or a pass rate has timelines of its own, in its error and in the report.
    const isShownElsewhere = run.hasTrials && ["sweep", "pass-rate"].includes(Object(error).code);
    const failure = timeline &&
      !isShownElsewhere && {
        test: nameOfTest(session)!,
        error: errorExcerpt(error, session.credentials),
        events: [...reportedEvents(timeline), ...trialEvents(run)],
      };
    if (ending.identity) this.reportFile.setFailure(ending.identity, failure || undefined);

    for (const listener of run.endListeners) listener(outcome);
    if (!timeline) return;
    const isEmpty = timeline.events.length === 0;
    if (problem) {
      if (!isEmpty) addTimelineToError(problem, timeline);
      throw problem;
    }
    if (!isEmpty || !run.hasTrials) ending.showTimeline(timeline);
  }

  #end(run: TestRun): void {
    run.ended = true;
    this.#running.delete(run);
    endRun(sessionOf(run.fork));
    // A test that failed or skipped itself may have made real calls all the same.
    this.reportFile.add(sessionOf(run.fork));
  }

  /** Gives what `verify()` threw. A test that failed early is not also blamed for the calls that it never got to. */
  #verify({ fork, verify, hasTrials }: TestRun, outcome: TestOutcome): unknown {
    if (outcome === "skipped" || verify === false) return undefined;
    const options = outcome === "failed" ? { allow: verify.allow, allowNoCalls: true } : verify;
    try {
      return verifyRun(sessionOf(fork), hasTrials ? { ...options, allowNoCalls: true } : options);
    } catch (error) {
      return error;
    }
  }

  /** The caller's run. A server's handlers are outside every test's context, so a test that runs alone gets their calls. */
  find(): TestRun | undefined {
    const owner = this.#context.getStore() ?? this.#runner.owner?.();
    if (owner !== undefined) return owner ?? undefined;
    return this.#running.size === 1 ? this.#running.values().next().value : undefined;
  }

  /** The caller's run. If there is none, the error says that `action` was tried. */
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
    if (outer) outer.hasTrials = true;
    const name = outer?.name ?? "a sweep or a pass rate";
    const run: TestRun = { name, fork, verify: false, ended: false, hasTrials: false, endListeners: [] };
    try {
      await this.within(run, body);
    } catch (error) {
      if (outer) outer.failedTrial = sessionOf(fork);
      throw error;
    } finally {
      this.#end(run);
    }
  }

  /** As `require`, for a tool call. */
  requireForCall(action: string, run = this.find()): TestRun {
    if (run && !run.ended) return run;
    throw this.#noteStray(run ? lateCall(action, run) : this.#noOwner(action));
  }

  /** A framework may swallow the error of a call that belongs to no running test, so `verifyNoStrays` repeats it. */
  #noteStray(message: string): ToolmockError {
    const error = new ToolmockError("no-test", sessionOf(this.base).credentials.clean(message));
    // After toolmock's last hook, only an uncaught error can still fail the file.
    if (this.#straysVerified && !this.#strays.has(error.message))
      queueMicrotask(() => {
        throw error;
      });
    this.#strays.add(error.message);
    return error;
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

/** For a test whose calls were made in a sweep or a pass rate, and whose own timeline therefore lacks them. */
function trialEvents({ hasTrials, failedTrial }: TestRun): TimelineEvent[] {
  if (!failedTrial)
    return hasTrials ? [{ kind: "note", text: "The test made runs of its own, and they passed." }] : [];
  return [
    { kind: "note", text: "In the last of the test's runs that failed:" },
    ...reportedEvents(timelineOfRun(failedTrial)),
  ];
}

function lateCall(action: string, { name }: TestRun): string {
  return `${action} after its test, ${JSON.stringify(name)}, had ended. Await the agent before the test returns.`;
}
