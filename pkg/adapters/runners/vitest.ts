import * as vitest from "vitest";
import type { Mocks } from "../../api/types.js";
import type { AnyTools, Untyped } from "../../engine/tool-types.js";
import { addTimelineToError } from "../../features/timeline/failure.js";
import { matchers } from "./matchers.js";
import { encloser, unsupportedRunner } from "./older-runners.js";
import { type Ending, TestForks, type TestRun } from "./test-forks.js";
import { testMocks } from "./test-mocks.js";
import type { PerTestOptions, TestMocks, ToolMatchers } from "./types.js";

export type { ExpectedArguments, ExpectedCall, PerTestOptions, TestMocks, ToolMatchers } from "./types.js";

declare module "vitest" {
  // Its type parameters differ between releases. They all have defaults, so they may be left out.
  interface Assertion extends ToolMatchers {}
}

vitest.expect.extend(matchers);

type Task = vitest.TestContext["task"];

/**
 * Gives each test of the file or describe block its own fork of `base`, verified when the test ends.
 * Tools bound to the result, even at module level, reach the fork of the test that calls them.
 */
export function mocksPerTest<Tools extends AnyTools = Untyped>(
  base: Mocks<Tools>,
  options: PerTestOptions = {},
): TestMocks<Tools> {
  const forks = new TestForks(base, options, {
    concurrencyAdvice: "Start any server inside the test, on mocks.current.",
  });
  if (vitest.aroundEach) {
    vitest.aroundEach(async (runTest, { task }) => {
      const run = start(forks, task);
      await forks.within(run, runTest);
      forks.finish(run, endingOf(task));
    });
  } else {
    followWithoutAroundEach(forks);
  }
  vitest.afterAll(() => {
    forks.reportFile.write(vitest.expect.getState().testPath);
    forks.verifyNoStrays();
  });
  return testMocks(forks);
}

/** The describe blocks around a test, outermost first. */
function suitesOf({ suite }: Task | NonNullable<Task["suite"]>): NonNullable<Task["suite"]>[] {
  return suite ? [...suitesOf(suite), suite] : [];
}

function fullName(task: Task): string {
  return [...suitesOf(task), task].map(({ name }) => name).join(" > ");
}

function testsIn({ tasks }: NonNullable<Task["suite"]>): Task[] {
  return tasks.flatMap((task) => (task.type === "suite" ? testsIn(task) : task));
}

function start(forks: TestForks, task: Task): TestRun {
  const name = fullName(task);
  const namesakes = () =>
    testsIn(task.file).filter((other) => other.name === task.name && fullName(other) === name);
  return forks.start(task.file.filepath, name, () => namesakes().findIndex(({ id }) => id === task.id) + 1);
}

function endingOf(task: Task): Ending {
  const { state, errors } = task.result ?? {};
  const error = errors?.at(-1);
  return {
    outcome: state === "skip" ? "skipped" : state === "fail" ? "failed" : "passed",
    error,
    identity: task.fails ? undefined : task,
    showTimeline(timeline) {
      addTimelineToError(error, timeline);
      // Older releases print errors that have the same `stackStr` as one, which would hide all timelines but the first.
      if (error && "stackStr" in error) error["stackStr"] = error.stack;
    },
  };
}

type Body = (context: vitest.TestContext) => unknown;

/** What "vitest/suite" exports before 4.1. */
interface SuiteModule {
  getFn(task: Task): Body;
  setFn(task: Task, fn: Body): void;
  getHooks(suite: object): Record<"beforeEach" | "afterEach", Body[]>;
}

/** Later releases lack this module, so bundlers must not see its name in an import. */
const SUITE_MODULE = "vitest/suite";

function followWithoutAroundEach(forks: TestForks): void {
  const runs = new WeakMap<Task, TestRun>();
  function within(task: Task, body: () => unknown): unknown {
    const run = runs.get(task);
    return run ? forks.within(run, body) : body();
  }
  const encloseHook = encloser((body, [context]) => within((context as vitest.TestContext).task, body));

  vitest.beforeEach(async ({ task }) => {
    const { getFn, setFn, getHooks }: SuiteModule = await import(/* @vite-ignore */ SUITE_MODULE).catch(
      (cause) => {
        throw unsupportedRunner("Vitest 4.1 or later", cause);
      },
    );
    if (!runs.has(task)) setFn(task, encloser((body) => within(task, body))(getFn(task)));
    for (const suite of [task.file, ...suitesOf(task)]) {
      const { beforeEach, afterEach } = getHooks(suite);
      for (const hooks of [beforeEach, afterEach]) hooks.splice(0, hooks.length, ...hooks.map(encloseHook));
    }
    runs.set(task, start(forks, task));
  });
  vitest.afterEach(({ task }) => {
    const run = runs.get(task);
    if (run && !run.ended) forks.finish(run, endingOf(task));
  });
}
