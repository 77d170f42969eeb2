import { describe, expect, test } from "vitest";
import { runScript } from "../support/cli.js";

const HANG = { fault: "timeout" };
const HOUR = { delayMs: 3_600_000 };

const opening = (otherwise) => `
  import { createMocks } from "toolmock";
  import { mockFetch } from "toolmock/fetch";
  const mocks = createMocks(${JSON.stringify({ name: "s", tools: { a: { request: "GET /a", otherwise } } })});
  const fn = (signal) => mocks.fn("a")({}, signal);
  const get = (signal) => mockFetch(mocks)("https://api.example/a", { signal });
  const idleSignal = new AbortController().signal;
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms, "paused"));`;

describe("a plain script", () => {
  test.each([
    ["completes a delay", { delayMs: 200 }, "(await get()).status", "200"],
    [
      "sees its signal end a hang",
      HANG,
      "await get(AbortSignal.timeout(200)).catch((e) => e.name)",
      "TimeoutError",
    ],
    [
      "is told of a hang that nothing can end",
      HANG,
      "await get().catch((e) => e.cause.code)",
      "UND_ERR_HEADERS_TIMEOUT",
    ],
    ["wins its race against a hang, and ends", HANG, "await Promise.race([fn(), pause(300)])", "paused"],
    [
      "completes a short delay after verify()",
      { delayMs: 200, text: "late" },
      "await [fn(), mocks.verify()][0]",
      "late",
    ],
    ["ends after verify(), in a hang", HANG, "[fn(idleSignal), fn(), mocks.verify()].length", "3"],
    ["ends after reset(), in a delay", HOUR, "[get(), await pause(0), mocks.reset()].length", "3"],
    ["ends after dispose(), in a delay", HOUR, "[fn(), mocks.dispose()].length", "2"],
  ])("%s", (_name, otherwise, expression, printed) => {
    const result = runScript(`${opening(otherwise)} console.log(String(${expression}));`);
    expect(result).toEqual({ status: 0, stdout: `${printed}\n`, stderr: "" });
  });
});

test("node:test runs on past hangs that are awaited or left, and ends", () => {
  const { status, stdout } = runScript(`${opening(HANG)}
    import { rejects } from "node:assert";
    import { test } from "node:test";
    test("awaited", () => rejects(fn(), { code: "ETIMEDOUT" }));
    test("aborted", () => rejects(fn(AbortSignal.timeout(200)), { code: DOMException.TIMEOUT_ERR }));
    test("left with a signal", (t) => {
      t.after(() => mocks.verify());
      return Promise.race([fn(idleSignal), pause(10)]);
    });
    test("left with none, and not verified", () => Promise.race([fn(), pause(10)]));`);
  expect([status, stdout]).toEqual([0, expect.stringContaining("pass 4")]);
});
