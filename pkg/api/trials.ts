// Runs a test many times, each on fresh mocks, for the fault sweep and the pass rate.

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

export class TrialRunner {
  /** The session of the mocks that were passed in. Under `mocksPerTest` it is that of the calling test. */
  readonly base: Session;
  /** Every run starts from the mocks as they were when the runner was made. */
  readonly #inherited: Inheritance;
  readonly #step: string | null;
  readonly #standFor: StandFor;
  readonly #test: (mocks: Mocks) => unknown;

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
    const run = newRun(
      outer?.test,
      [...(outer?.trials ?? []), trial],
      [...(outer?.attachments ?? []), ...(attachment ? [attachment] : [])],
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
