import { mockFetch } from "toolmock/fetch";
import { afterEach, describe, expect, test, vi } from "vitest";
import { realServer } from "../support/services.js";
import { failureOf, routes } from "./support.js";

const URL_A = "https://api.example/a";
const answering = (respond, options) => mockFetch(routes({ "GET /a": respond }), options);
const looks = ({ name, message, cause }) => [name, message, cause?.name, cause?.message, cause?.code];

describe("beside real fetch on a failing server", () => {
  test("reset", async () => {
    const real = await realServer((request) => request.socket.resetAndDestroy());
    expect(looks(await failureOf(answering({ fault: "reset" })(URL_A)))).toEqual(
      looks(await failureOf(fetch(real.url))),
    );
  });

  test("reset with a body cuts it short", async () => {
    const real = await realServer((_request, response) =>
      response.writeHead(200, { "content-length": 6 }).write("abc", () => response.socket.end()),
    );
    const [cut, mocked] = [await fetch(real.url), await answering({ fault: "reset", text: "abcdef" })(URL_A)];
    expect([mocked.status, mocked.headers.get("content-length")]).toEqual([200, "6"]);
    expect(looks(await failureOf(mocked.text()))).toEqual(looks(await failureOf(cut.text())));
  });

  test("timeout, ended by the caller's signal", async () => {
    const real = await realServer(() => {});
    const soon = () => ({ signal: AbortSignal.timeout(20) });
    const mocked = await failureOf(answering({ fault: "timeout" })(new Request(URL_A, soon())));
    expect(looks(mocked)).toEqual(looks(await failureOf(fetch(real.url, soon()))));
  });
});

test.each([{ json: { a: [1, 2] } }, { json: 1234 }, { text: "😀" }, {}])(
  "malformed %j arrives, and is no JSON",
  async (body) => {
    const response = await answering({ ...body, fault: "malformed" })(URL_A);
    expect(response.status).toBe(200);
    await expect(response.json()).rejects.toThrow(SyntaxError);
  },
);

test("throw rejects with the body as its message", async () => {
  await expect(answering({ fault: "throw", text: "boom" })(URL_A)).rejects.toEqual(new Error("boom"));
});

test("a call that is aborted beforehand uses up no response", async () => {
  const mocks = routes({ "GET /a": {} });
  expect(await failureOf(mockFetch(mocks)(URL_A, { signal: AbortSignal.abort("why") }))).toBe("why");
  expect(mocks.calls).toEqual([]);
});

test("an abort after the headers fails the body", async () => {
  const stop = new AbortController();
  const response = await answering({ text: "a" })(URL_A, { signal: stop.signal });
  stop.abort();
  expect((await failureOf(response.text())).name).toBe("AbortError");
});

describe("under fake timers", () => {
  afterEach(() => vi.useRealTimers());

  async function expectToSettleAt(ms, promise) {
    const settled = vi.fn();
    promise.then(settled, settled);
    await vi.advanceTimersByTimeAsync(ms - 1);
    expect(settled).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1);
    expect(vi.getTimerCount()).toBe(0);
    return promise;
  }

  test("an answer with no delay needs no advancing", async () => {
    vi.useFakeTimers();
    const response = await mockFetch(routes({ "POST /a": { text: "a" } }))(URL_A, {
      method: "POST",
      body: "{}",
    });
    expect(await response.text()).toBe("a");
  });

  test("a delay lasts as scripted", async () => {
    vi.useFakeTimers();
    expect((await expectToSettleAt(60_000, answering({ delayMs: 60_000 })(URL_A))).ok).toBe(true);
  });

  test.each([
    [undefined, 30_000],
    [500, 500],
  ])("with timeoutCapMs %s, a timeout ends at %i ms", async (timeoutCapMs, ms) => {
    vi.useFakeTimers();
    const error = await expectToSettleAt(
      ms,
      failureOf(answering({ fault: "timeout" }, { timeoutCapMs })(URL_A)),
    );
    expect([error.message, error.cause.code]).toEqual(["fetch failed", "UND_ERR_HEADERS_TIMEOUT"]);
  });

  test.each([{ delayMs: 5000 }, { fault: "timeout" }])(
    "an abort ends %j and leaves no timer",
    async (respond) => {
      vi.useFakeTimers();
      const stop = new AbortController();
      setTimeout(() => stop.abort("why"), 100);
      expect(await expectToSettleAt(100, failureOf(answering(respond)(URL_A, { signal: stop.signal })))).toBe(
        "why",
      );
    },
  );
});
