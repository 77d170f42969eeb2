// Runs a test many times, each on fresh mocks, for the fault sweep and the pass rate.

import { ToolmockError } from "../base/errors.js";
import type { Engine } from "../engine/engine.js";
import { errorExcerpt } from "../features/timeline/failure.js";
import type { Timeline } from "../features/timeline/types.js";
import type { TrialOptions, TrialResult } from "../features/trials/types.js";
import type { VerifyOptions } from "../features/verify/types.js";
import type { Attachment } from "../session/journal.js";
import type { Trial } from "../session/run.js";
import { type Inheritance, newRun, type Run, type Session, sessionOf } from "../session/session.js";
import { mocksForRun } from "./mocks.js";
import { endRun, sessionsOfRun, timelineOfRun, verifyRun } from "./runs.js";
import type { Mocks } from "./types.js";

/** A member of the mocks that `mocksPerTest` gives. While `body` runs, those mocks stand for `fork`. */
export const STAND_FOR: unique symbol = Symbol.for("toolmock.standFor");

export type StandFor = (fork: Mocks, body: () => Promise<void>) => Promise<void>;

export interface EndedTrial {
  result: Omit<TrialResult, "timeline">;
  /** Searching a run for credentials costs more than a mocked run does, so its timeline is made when first asked for. */
  timeline(): Timeline;
  /** The start of the error's message, without credentials. Absent if the run passed. */
  message: string | undefined;
  run: Run;
}

export interface TrialSetup {
  trial: Trial;
  /** A fresh fork of the base's engine. */
  engine: Engine;
  /** Listens to the journals of the run's mocks and of their forks. */
  attachment?: Attachment;
  /** Wraps the run, and may fail it. */
  around?(run: () => Promise<void>): Promise<void>;
}

/** Saved before a test can fake it. */
const { queueMicrotask } = globalThis;

export class TrialRunner {
  /** The session of the mocks that were passed in. Under `mocksPerTest` it is that of the calling test. */
  readonly base: Session;
  /** Every run starts from the mocks as they were when the runner was made. */
  readonly #inherited: Inheritance;
  readonly #step: string | null;
  readonly #standFor: StandFor;
  readonly #test: (mocks: Mocks) => unknown;
  /** The error for the first call that was made after its run had passed. */
  #lateCall: ToolmockError | undefined;
  #isFinished = false;

  constructor(owner: string, mocks: object, test: (mocks: never) => unknown) {
    this.base = sessionOf(mocks).current();
    if (typeof test !== "function")
      throw new TypeError(`${owner} takes the mocks, then the test as a function.`);
    this.#inherited = this.base.inheritance();
    this.#step = this.base.currentStep;
    this.#standFor = (mocks as { [STAND_FOR]?: StandFor })[STAND_FOR] ?? ((_fork, body) => body());
    this.#test = test as (mocks: Mocks) => unknown;
  }

  /** Runs the test once and verifies its mocks. A failure is part of the result. */
  async run(setup: TrialSetup, verify: VerifyOptions | undefined): Promise<EndedTrial> {
    const { trial, engine, attachment, around = (run) => run() } = setup;
    const outer = this.#inherited.run;
    let hasPassed = false;
    const lateCalls: Attachment = {
      name: `late calls of trial ${outer?.trials.length ?? 0}`,
      create: () => ({ added: ({ tool }) => hasPassed && this.#noteLateCall(run.credentials.clean(tool)) }),
    };
    const run: Run = newRun(
      outer?.test,
      [...(outer?.trials ?? []), trial],
      [...(outer?.attachments ?? []), lateCalls, ...(attachment ? [attachment] : [])],
    );
    const mocks = mocksForRun(engine, { ...this.#inherited, run }, this.#step);
    const session = sessionOf(mocks);
    const test = this.#test;
    async function runAndVerify(): Promise<void> {
      try {
        await test(mocks);
      } finally {
        endRun(session);
      }
      verifyRun(session, verify);
      hasPassed = true;
    }

    let failure: { error: unknown } | undefined;
    try {
      await around(() => this.#standFor(mocks, runAndVerify));
    } catch (error) {
      failure = { error };
    }
    const changes = sessionsOfRun(session).flatMap((one) => one.engine.changes());
    // The error may quote a credential that only the timeline's search finds, such as one in a result.
    let timeline = failure && timelineOfRun(session);
    return {
      result: { outcome: failure ? "failed" : "passed", ...failure, changes },
      timeline: () => (timeline ??= timelineOfRun(session)),
      message: failure && errorExcerpt(failure.error, run.credentials),
      run,
    };
  }

  /** Call this after the last run. Throws if a run went on making calls, since its verdict did not cover those. */
  finish(): void {
    this.#isFinished = true;
    if (this.#lateCall) throw this.#lateCall;
  }

  #noteLateCall(tool: string): void {
    if (this.#lateCall) return;
    const message = `${JSON.stringify(tool)} was called after its run of a sweep or a pass rate had ended. Await the agent before the test returns.`;
    this.#lateCall = new ToolmockError("no-test", message);
    // Once the result has been given, only an uncaught error can still fail the test.
    if (this.#isFinished)
      queueMicrotask(() => {
        throw this.#lateCall;
      });
  }
}

/** Makes a run for each item of the plan, `concurrency` at a time, and gives the runs in the plan's order. */
export async function runAll<Planned, Result>(
  plan: readonly Planned[],
  { concurrency = 1, onProgress }: TrialOptions<Result>,
  runOne: (planned: Planned) => Promise<Result>,
): Promise<Result[]> {
  const runs: Result[] = [];
  const queue = plan.entries();
  let done = 0;
  let hasThrown = false;
  async function work(): Promise<void> {
    try {
      for (const [index, planned] of queue) {
        if (hasThrown) return;
        const run = await runOne(planned);
        runs[index] = run;
        done++;
        onProgress?.({ run, done, total: plan.length });
      }
    } catch (error) {
      // The caller is about to get this error, so the other workers must not go on calling a real model.
      hasThrown = true;
      throw error;
    }
  }
  await Promise.all(plan.slice(0, concurrency).map(work));
  return runs;
}
