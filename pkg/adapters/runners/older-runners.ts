// Vitest before 4.1 and Jest without `currentTestIdentity` do not say which test a call comes from. There toolmock
// wraps the test's own function and its hooks, so that whatever they start carries the test's async context.

import { ToolmockError } from "../../base/errors.js";

type Body = (...parameters: never[]) => unknown;

/** Calls `body` in the context of the test that it runs for. `parameters` are those that the runner passes. */
export type Enclose = (body: () => unknown, parameters: unknown[]) => unknown;

/** Wraps each function once, however many tests and retries it serves. */
export function encloser(enclose: Enclose): <Fn extends Body>(fn: Fn) => Fn {
  const wrapped = new WeakSet<Body>();
  return (fn) => {
    if (wrapped.has(fn)) return fn;
    // A proxy keeps `length`, by which Jest tells a function that takes `done`.
    const proxy = new Proxy(fn, {
      apply: (target, self, parameters) => enclose(() => Reflect.apply(target, self, parameters), parameters),
    });
    wrapped.add(proxy);
    return proxy;
  };
}

export function unsupportedRunner(supported: string, cause?: unknown): ToolmockError {
  const message =
    "mocksPerTest() cannot tell which test a call comes from under this test runner, so a call that outlived its test " +
    `could pass the next one. Use ${supported}.`;
  return new ToolmockError("no-test", message, { cause });
}
