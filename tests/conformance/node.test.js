import * as toolmock from "toolmock";
import { expect, test } from "vitest";
import { checks, runCorpus } from "./runner.js";

test.each(checks)("$name", ({ run }) => {
  expect(() => run(toolmock)).not.toThrow();
});

test("the runner reports an engine that reads no arguments and refuses no set", () => {
  const createMocks = (sets, options) => {
    const mocks = toolmock.createMocks(sets, options);
    const blind = (method) => (tool) => mocks[method](tool, {});
    const bodiless = (request) => mocks.matchRequest({ ...request, body: undefined });
    const requests = { matchRequest: bodiless, explainRequest: bodiless, callRequest: bodiless };
    return { match: blind("match"), explain: blind("explain"), call: blind("call"), ...requests };
  };
  const { failures } = runCorpus({ ...toolmock, createMocks, lint: () => [] });
  const files = new Set(failures.map((failure) => failure.split(":")[0]));
  expect([...files]).toEqual([
    "matching",
    "ordering",
    "responses",
    "requests",
    "records",
    "record-errors",
    "errors",
  ]);
});
