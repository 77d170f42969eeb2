import * as vitest from "vitest";
import type { Mocks } from "../../api/types.js";
import type { AnyTools, Untyped } from "../../engine/tool-types.js";
import { matchers } from "./matchers.js";
import { TestForks, type TestRun } from "./test-forks.js";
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
    concurrencyAdvice: "Use Vitest 4.1 or later, and start any server inside the test, on mocks.current.",
  });
  if (vitest.aroundEach) {
    vitest.aroundEach(async (runTest, { task }) => {
      const run = forks.start(task.file.filepath, fullName(task));
      await forks.within(run, runTest);
      forks.finish(run, outcomeOf(task));
    });
  } else {
    // Before 4.1 no hook encloses a test, so only a test that runs alone can be told.
    const runs = new WeakMap<Task, TestRun>();
    vitest.beforeEach(({ task }) => void runs.set(task, forks.start(task.file.filepath, fullName(task))));
    vitest.afterEach(({ task }) => {
      const run = runs.get(task);
      if (run) forks.finish(run, outcomeOf(task));
    });
  }
  vitest.afterAll(() => {
    forks.reportFile.write(vitest.expect.getState().testPath);
    forks.verifyNoStrays();
  });
  return testMocks(forks);
}

function fullName(task: Task): string {
  const names = [task.name];
  for (let suite = task.suite; suite; suite = suite.suite) names.unshift(suite.name);
  return names.join(" > ");
}

function outcomeOf({ result }: Task): "passed" | "failed" | "skipped" {
  if (result?.state === "skip") return "skipped";
  return result?.state === "fail" ? "failed" : "passed";
}
