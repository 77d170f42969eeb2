import { afterAll, afterEach, beforeEach, expect } from "@jest/globals";
import type { Mocks } from "../../api/types.js";
import type { AnyTools, Untyped } from "../../engine/tool-types.js";
import { matchers } from "./matchers.js";
import { TestForks, type TestRun } from "./test-forks.js";
import { testMocks } from "./test-mocks.js";
import type { PerTestOptions, TestMocks, ToolMatchers } from "./types.js";

export type { ExpectedArguments, ExpectedCall, PerTestOptions, TestMocks, ToolMatchers } from "./types.js";

// One for the `expect` of @jest/globals, and one for the global that @types/jest declares.
declare module "expect" {
  // oxlint-disable-next-line no-unused-vars -- must repeat Jest's own parameters
  interface Matchers<R extends void | Promise<void>, T = unknown> extends ToolMatchers<R> {}
}
declare global {
  namespace jest {
    // oxlint-disable-next-line no-unused-vars -- must repeat Jest's own parameters
    interface Matchers<R, T = {}> extends ToolMatchers<R> {}
  }
}

expect.extend(matchers);

export interface JestMocks<Tools extends AnyTools = Untyped> extends TestMocks<Tools> {
  /** Wraps the body of a `test.concurrent`, for which Jest runs no hooks, to give it its fork. */
  concurrent<Parameters extends unknown[]>(
    body: (...parameters: Parameters) => unknown,
  ): (...parameters: Parameters) => Promise<void>;
}

/** The test that the calling code belongs to. Older releases of Jest do not tell. */
function currentTest(): { errors?: unknown[] } | undefined {
  return expect.getState().currentTestIdentity?.();
}

function currentName(): string {
  const state = expect.getState();
  return state.currentConcurrentTestName?.() ?? state.currentTestName ?? "";
}

/**
 * Gives each test of the file or describe block its own fork of `base`, verified when the test ends.
 * Tools bound to the result, even at module level, reach the fork of the test that calls them.
 */
export function mocksPerTest<Tools extends AnyTools = Untyped>(
  base: Mocks<Tools>,
  options: PerTestOptions = {},
): JestMocks<Tools> {
  const runs = new WeakMap<object, TestRun>();
  let hooked: TestRun | undefined;
  const forks = new TestForks(base, options, {
    owner() {
      const test = currentTest();
      if (test) return runs.get(test) ?? null;
      // Jest 29 runs concurrent tests beside the others, and tells only their names.
      const { currentConcurrentTestName: named, currentTestIdentity } = expect.getState();
      if (currentTestIdentity || !named) return undefined;
      return named() === undefined || named() === hooked?.name ? hooked : null;
    },
    concurrencyAdvice:
      "Wrap its body in mocks.concurrent(), and start any server inside it, on mocks.current.",
  });

  beforeEach(() => {
    hooked = forks.start(expect.getState().testPath!, currentName());
    runs.set(currentTest() ?? {}, hooked);
  });
  afterEach(() => {
    const run = hooked;
    hooked = undefined;
    if (run) forks.finish(run, currentTest()?.errors?.length ? "failed" : "passed");
  });
  afterAll(() => {
    forks.reportFile.write(expect.getState().testPath);
    forks.verifyNoStrays();
  });

  async function runAlone(body: () => unknown): Promise<void> {
    if (hooked && runs.get(currentTest() ?? {}) === hooked) return void (await body());
    const run = forks.start(expect.getState().testPath!, currentName());
    try {
      await forks.within(run, body);
    } catch (failure) {
      try {
        forks.finish(run, "failed");
      } catch (error) {
        // Jest prints a cause, so both are seen.
        throw Object.assign(error as Error, { cause: failure });
      }
      throw failure;
    }
    forks.finish(run, "passed");
  }

  const concurrent: JestMocks["concurrent"] =
    (body) =>
    (...parameters) =>
      runAlone(() => body(...parameters));
  return Object.assign(testMocks(forks), { concurrent }) as JestMocks;
}
