import { afterAll, afterEach, beforeEach, expect } from "@jest/globals";
import type { Mocks } from "../../api/types.js";
import type { AnyTools, Untyped } from "../../engine/tool-types.js";
import { headedTimeline } from "../../features/timeline/failure.js";
import type { Timeline } from "../../features/timeline/types.js";
import { matchers } from "./matchers.js";
import { encloser, unsupportedRunner } from "./older-runners.js";
import { type Ending, TestForks, type TestRun } from "./test-forks.js";
import { testMocks } from "./test-mocks.js";
import type { PerTestOptions, TestMocks, ToolMatchers } from "./types.js";

export type { ExpectedArguments, ExpectedCall, PerTestOptions, TestMocks, ToolMatchers } from "./types.js";

// The matchers are declared for the `expect` of @jest/globals, and for the global one of @types/jest.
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

type Body = () => unknown;

/** The parts of jest-circus's record of a test that toolmock uses. */
interface CircusTest {
  name: string;
  fn: Body;
  /** Each is what was thrown, or that and a stand-in error. */
  errors: unknown[];
  parent?: CircusBlock;
}

interface CircusBlock {
  name: string;
  children: (CircusTest | CircusBlock)[];
  hooks: { type: string; fn: Body }[];
  parent?: CircusBlock;
}

/** The test that the calling code belongs to. Older releases of Jest do not tell. */
function currentTest(): CircusTest | undefined {
  return expect.getState().currentTestIdentity?.() as CircusTest | undefined;
}

/** The test whose hooks are running under an older Jest, from the state that jest-circus keeps on the global object. */
function testOfOlderJest(): CircusTest {
  const key = Object.getOwnPropertySymbols(globalThis).find(
    ({ description }) => description === "JEST_STATE_SYMBOL",
  );
  const test = key && Reflect.get(globalThis, key)?.currentlyRunningTest;
  if (!test) throw unsupportedRunner("Jest's default runner, jest-circus");
  return test;
}

function endingOf(test: CircusTest): Ending {
  return {
    outcome: test.errors.length > 0 ? "failed" : "passed",
    error: test.errors.flat()[0],
    identity: test,
    showTimeline: throwTimeline,
  };
}

/** Jest rewrites the messages of some errors, so the timeline is an error of its own, with no stack to print. */
function throwTimeline(timeline: Timeline): never {
  const text = headedTimeline(timeline);
  throw Object.assign(new Error(text), { stack: text });
}

function fullName({ name, parent }: CircusTest | CircusBlock): string {
  return parent ? `${fullName(parent)} ${name}` : "";
}

function testsIn({ children }: CircusBlock): CircusTest[] {
  return children.flatMap((child) => ("children" in child ? testsIn(child) : child));
}

function occurrenceOf(test: CircusTest): number {
  let root = test.parent!;
  while (root.parent) root = root.parent;
  const name = fullName(test);
  return (
    testsIn(root)
      .filter((other) => fullName(other) === name)
      .indexOf(test) + 1
  );
}

/** An older Jest gives no record of a concurrent test. */
function start(forks: TestForks, test: CircusTest | undefined): TestRun {
  const { testPath, currentConcurrentTestName, currentTestName = "" } = expect.getState();
  const name = currentConcurrentTestName?.() ?? currentTestName;
  return forks.start(testPath!, name, () => (test ? occurrenceOf(test) : 1));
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

  const enclose = encloser((body) => (hooked ? forks.within(hooked, body) : body()));

  beforeEach(() => {
    const test = currentTest() ?? testOfOlderJest();
    hooked = start(forks, test);
    runs.set(test, hooked);
    if (currentTest()) return;
    test.fn = enclose(test.fn);
    for (let block = test.parent; block; block = block.parent)
      for (const hook of block.hooks) if (hook.type.endsWith("Each")) hook.fn = enclose(hook.fn);
  });
  afterEach(() => {
    const run = hooked;
    hooked = undefined;
    if (run) forks.finish(run, endingOf(currentTest() ?? testOfOlderJest()));
  });
  afterAll(() => {
    forks.reportFile.write(expect.getState().testPath);
    forks.verifyNoStrays();
  });

  async function runAlone(body: () => unknown): Promise<void> {
    if (hooked && runs.get(currentTest() ?? {}) === hooked) return void (await body());
    const run = start(forks, currentTest());
    const identity = currentTest() ?? run;
    try {
      await forks.within(run, body);
    } catch (failure) {
      try {
        forks.finish(run, { outcome: "failed", error: failure, identity, showTimeline: throwTimeline });
      } catch (error) {
        // Jest prints a cause, so both are seen.
        throw Object.assign(error as Error, { cause: failure });
      }
      throw failure;
    }
    forks.finish(run, { outcome: "passed", identity, showTimeline: throwTimeline });
  }

  const concurrent: JestMocks["concurrent"] =
    (body) =>
    (...parameters) =>
      runAlone(() => body(...parameters));
  return Object.assign(testMocks(forks), { concurrent }) as JestMocks;
}
