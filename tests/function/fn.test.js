import { ToolMessage } from "@langchain/core/messages";
import { createMocks, ToolmockError } from "toolmock";
import { afterEach, describe, expect, test, vi } from "vitest";

const answering = (respond, tool = {}) =>
  createMocks({ name: "One", tools: { t: { ...tool, cases: [{ respond }] } } });
const live = () => createMocks([], { policy: "live" });
const rejection = (promise) => promise.then(() => expect.unreachable("it resolved")).catch((error) => error);

afterEach(() => vi.useRealTimers());

describe("a scripted response", () => {
  test.each([
    [{ json: { a: [1] } }, { a: [1] }],
    [{ json: null }, null],
    [{ json: { error: "none left" } }, { error: "none left" }],
    [{ text: '{"a":1}' }, '{"a":1}'],
    [{ text: '{ "a": 1 }', format: "json" }, { a: 1 }],
    [{}, ""],
  ])("%j resolves to %j", async (respond, value) => {
    expect(await answering(respond).fn("t")({})).toEqual(value);
  });

  test("is journalled at once, and is the caller's to change", async () => {
    const mocks = answering({ json: { list: [] } });
    const pending = mocks.fn("t")({ id: 1 });
    expect(mocks.calls).toMatchObject([{ tool: "t", args: { id: 1 }, via: "function" }]);
    (await pending).list.push(1);
    expect(await mocks.fn("t")()).toEqual({ list: [] });
  });

  test("of an MCP tool is its text, or its blocks when some are not text", async () => {
    const text = { type: "text", text: "a" };
    const image = { type: "image", data: "AA==", mimeType: "image/png" };
    const rpcError = { code: -32602, message: "Bad" };
    const t = answering([{ content: [text, text] }, { content: [text, image] }, { rpcError }], {
      kind: "mcp",
    }).fn("t");
    expect(await t()).toBe("a\na");
    expect(await t()).toEqual([text, image]);
    await expect(t()).rejects.toMatchObject(rpcError);
  });

  test("that is an error rejects with a plain error, which verify accepts", async () => {
    const mocks = answering({ json: { reason: "full" }, isError: true });
    const error = await rejection(mocks.fn("t")());
    expect(String(error)).toBe('Error: {"reason":"full"}');
    expect(error.body).toEqual({ reason: "full" });
    expect(error).not.toBeInstanceOf(ToolmockError);
    mocks.verify();
  });
});

describe("an http tool", () => {
  const statuses = () =>
    answering(
      [
        { status: 429, json: { wait: 1 }, headers: { "retry-after": "1" } },
        { status: 503, json: { secret: 1 } },
        { status: 500 },
      ],
      { kind: "http" },
    );

  test("resolves to a 4xx's body, and to nothing for a 5xx", async () => {
    const t = statuses().fn("t");
    expect([await t(), await t(), await t()]).toEqual([{ wait: 1 }, "", ""]);
  });

  test("rejects for both on request", async () => {
    const t = statuses().fn("t", { httpErrors: "reject" });
    await expect(t()).rejects.toMatchObject({
      status: 429,
      body: { wait: 1 },
      headers: { "retry-after": "1" },
    });
    await expect(t()).rejects.toMatchObject({ status: 503, body: { secret: 1 } });
    await expect(t()).rejects.toThrow("t failed with status 500");
  });

  test("rejects for isError under a good status", async () => {
    await expect(answering({ isError: true, text: "no" }, { kind: "http" }).fn("t")()).rejects.toThrow("no");
  });
});

describe("faults", () => {
  test("throw, reset and malformed", async () => {
    const faults = [{ fault: "throw" }, { fault: "throw", text: "disk full" }, { fault: "reset" }];
    const t = answering([...faults, { fault: "malformed", json: { slots: [1, 2] } }]).fn("t");
    await expect(t()).rejects.toThrow("t failed");
    await expect(t()).rejects.toThrow("disk full");
    await expect(t()).rejects.toMatchObject({ code: "ECONNRESET" });
    expect(await t()).toBe('{"slots\uFFFD');
  });

  test.each([
    [undefined, 30_000],
    [{ timeoutCapMs: 50 }, 50],
  ])("timeout with options %j hangs for %i ms", async (options, cap) => {
    vi.useFakeTimers();
    const ended = vi.fn();
    answering({ fault: "timeout" }).fn("t", undefined, options)().catch(ended);
    await vi.advanceTimersByTimeAsync(cap - 1);
    expect(ended).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1);
    expect(ended.mock.calls[0][0]).toMatchObject({ name: "TimeoutError", message: "t timed out" });
  });
});

describe("time", () => {
  test("a delay follows fake timers, and none is needed without one", async () => {
    vi.useFakeTimers();
    const t = answering([{ text: "now" }, { text: "later", delayMs: 5000 }]).fn("t");
    expect(await t()).toBe("now");
    const answered = vi.fn();
    t().then(answered);
    await vi.advanceTimersByTimeAsync(4999);
    expect(answered).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1);
    expect(answered).toHaveBeenCalledWith("later");
  });

  const contexts = {
    itself: (signal) => signal,
    signal: (signal) => ({ signal }),
    abortSignal: (abortSignal) => ({ abortSignal }),
  };
  test.each(Object.keys(contexts))("a signal passed as %s ends a delay and a timeout", async (form) => {
    vi.useFakeTimers();
    const t = answering([{ delayMs: 5000 }, { fault: "timeout" }]).fn("t");
    const controller = new AbortController();
    const errors = [1, 2].map(() => rejection(t({}, contexts[form](controller.signal))));
    await vi.advanceTimersByTimeAsync(10);
    controller.abort("stop");
    expect(await Promise.all(errors)).toEqual(["stop", "stop"]);
    expect(vi.getTimerCount()).toBe(0);
  });

  test("a call that is already aborted is never made", async () => {
    const mocks = answering([{ text: "first" }, { text: "second" }]);
    expect(await rejection(mocks.fn("t")({}, AbortSignal.abort("early")))).toBe("early");
    expect(await mocks.fn("t")()).toBe("first");
    expect(mocks.calls).toHaveLength(1);
  });
});

describe("the real function", () => {
  test("is not called for an answered or a blocked call", async () => {
    const real = vi.fn();
    const mocks = answering({});
    await mocks.fn("t", real)({});
    const error = await rejection(mocks.fn("other", real)({ id: 1 }));
    expect(error).toBeInstanceOf(ToolmockError);
    expect(error).toMatchObject({ code: "blocked", message: mocks.explain("other", { id: 1 }).text });
    expect(real).not.toHaveBeenCalled();
  });

  test("gets every argument and `this` under a live policy", async () => {
    const mocks = live();
    const service = {
      base: 40,
      add: mocks.fn("add", function ({ n }, extra) {
        return { sum: this.base + n + extra };
      }),
    };
    expect(await service.add({ n: 1 }, 1)).toEqual({ sum: 42 });
    const response = { text: '{"sum":42}', format: "json" };
    expect(mocks.calls[0].live).toEqual({ ok: true, durationMs: expect.any(Number), response });
  });

  test("may throw, and the error is noted and passed on", async () => {
    const mocks = live();
    const error = new RangeError("no such room");
    const t = mocks.fn("t", () => {
      throw error;
    });
    expect(await rejection(t({}))).toBe(error);
    const response = { text: "no such room", isError: true };
    expect(mocks.calls[0].live).toMatchObject({ ok: false, error: "no such room", response });
  });

  test.each([
    [new Response("no", { status: 401, statusText: "Unauthorized" }), "HTTP 401 Unauthorized"],
    [new Response(null, { status: 500 }), "HTTP 500"],
    [Response.error(), "A network error"],
    [{ isError: true, content: [{ type: "text", text: "Full." }] }, "Full."],
    [{ isError: true, content: [] }, "The tool failed."],
    [new ToolMessage({ status: "error", content: "Full.", tool_call_id: "c" }), "Full."],
    [new Response("yes"), undefined],
    [{ isError: false, content: [] }, undefined],
    [null, undefined],
  ])("that returns %o has the failure %j", async (value, error) => {
    const mocks = live();
    expect(await mocks.fn("t", () => value)()).toBe(value);
    expect(mocks.calls[0].live.error).toBe(error);
    expect(mocks.report().tools.t.level).toBe(error ? "unanswered" : "executed");
  });

  test.each([{ ok: false, status: 404 }, { status: "error" }])(
    "that returns the error body %o hands it on, but does not count as executed",
    async (value) => {
      const mocks = live();
      expect(await mocks.fn("t", () => value)()).toBe(value);
      expect(mocks.calls[0].live.error).toBeUndefined();
      expect(mocks.report().tools.t.level).toBe("unanswered");
    },
  );

  test("may return a Response, which stays unread and is not recorded as {}", async () => {
    const mocks = live();
    expect(await (await mocks.fn("t", () => new Response("body"))()).text()).toBe("body");
    expect(mocks.calls[0].live).toEqual({ ok: true, durationMs: expect.any(Number) });
  });

  test("may return what JSON cannot hold", async () => {
    const mocks = live();
    const loop = {};
    loop.self = loop;
    expect(await mocks.fn("t", () => loop)()).toBe(loop);
    expect(mocks.calls[0].live).toEqual({ ok: true, durationMs: expect.any(Number) });
  });

  test("must be there for a live call, or verify fails", async () => {
    const mocks = live();
    await expect(mocks.fn("t")()).rejects.toThrow("no real function");
    expect(() => mocks.verify()).toThrow('"t" has the policy "live", but no real function to call.');
  });
});

test("bad options are refused", () => {
  const mocks = live();
  expect(() => mocks.fn("t", { httpError: "reject" })).toThrow('fn has no option "httpError"');
  expect(() => mocks.fn("t", { httpErrors: true })).toThrow("httpErrors must be");
  expect(() => mocks.fn("t", { timeoutCapMs: -1 })).toThrow("timeoutCapMs must be");
  expect(() => mocks.fn(() => {})).toThrow("name must be text");
});

test("1,000 concurrent calls on forks never share a sequence", async () => {
  const base = answering([1, 2, 3].map((n) => ({ json: n, delayMs: n })));
  const forks = Array.from({ length: 1000 }, () => base.fork());
  const conversation = async (t) => [await t(), await t(), await t()];
  const answers = await Promise.all(forks.map((fork) => conversation(fork.fn("t"))));
  expect(answers).toEqual(forks.map(() => [1, 2, 3]));
  expect(base.calls).toEqual([]);
});

test("a base64 response resolves to its bytes", async () => {
  const mocks = createMocks({ name: "Files", tools: { read: { otherwise: { base64: "AP8=" } } } });
  expect(await mocks.fn("read")({})).toEqual(Uint8Array.of(0, 255));
});
