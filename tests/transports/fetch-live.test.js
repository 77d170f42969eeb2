import { gzipSync } from "node:zlib";
import { mockFetch } from "toolmock/fetch";
import { afterEach, describe, expect, test, vi } from "vitest";
import { runScript } from "../support/cli.js";
import { realServer } from "../support/services.js";
import { failureOf, routes } from "./support.js";

const live = (route) => routes({ [route]: null }, { policy: "live" });

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

describe("passThrough", () => {
  test("lets out only what fits no route on a listed origin, and journals none of it", async () => {
    const [model, other] = [await realServer(), await realServer()];
    const mocks = routes({ "GET /tool": { text: "mocked" }, "GET /unanswered": null });
    const fetch = mockFetch(mocks, { passThrough: [`${model.url}/`] });
    expect(await (await fetch(`${model.url}/chat`, { method: "POST", body: "{broken" })).text()).toBe("real");
    expect(mocks.calls).toEqual([]);
    expect(await (await fetch(`${model.url}/tool`)).text()).toBe("mocked");
    expect((await failureOf(fetch(`${model.url}/unanswered`))).code).toBe("blocked");
    expect((await failureOf(fetch(`${other.url}/chat`))).code).toBe("blocked");
    expect(model.seen.map(({ url, body }) => [url, String(body)])).toEqual([["/chat", "{broken"]]);
    expect(other.seen).toEqual([]);
  });

  test("streams the answer, and aborts it", async () => {
    const model = await realServer((_request, response) => response.write("first"));
    const stop = new AbortController();
    const response = await mockFetch(routes({}), { passThrough: [model.url] })(model.url, {
      signal: stop.signal,
    });
    const reader = response.body.getReader();
    expect(Buffer.from((await reader.read()).value).toString()).toBe("first");
    stop.abort();
    expect((await failureOf(reader.read())).name).toBe("AbortError");
  });
});

describe('a "live" policy', () => {
  test("sends the request as it was, and notes the exact answer", async () => {
    const text = '{ "id": 9007199254740993 }';
    const real = await realServer((_request, response) =>
      response
        .writeHead(201, { "content-type": "application/json", "content-encoding": "gzip" })
        .end(gzipSync(text)),
    );
    const mocks = live("POST /a");
    const send = vi.fn(fetch);
    const body = Buffer.from([0xff, 0, 1]);
    const response = await mockFetch(mocks, { live: send })(`${real.url}/a?q=1`, {
      method: "POST",
      body,
      headers: { "x-key": "k" },
    });
    expect(mocks.calls[0].live).toEqual({
      ok: true,
      durationMs: expect.any(Number),
      response: {
        text,
        format: "json",
        status: 201,
        headers: { "content-type": "application/json", date: expect.any(String) },
      },
    });
    expect(await response.text()).toBe(text);
    expect(send).toHaveBeenCalledOnce();
    expect(real.seen).toMatchObject([
      { url: "/a?q=1", body, headers: { "x-key": "k", "content-length": "3" } },
    ]);
  });

  test("does not let out a request that fits no route", async () => {
    const real = await realServer();
    expect((await failureOf(mockFetch(live("GET /a"))(`${real.url}/b`))).code).toBe("blocked");
    expect(real.seen).toEqual([]);
  });

  test.each([
    [
      "an error status",
      (response) => response.writeHead(404).end("no"),
      { ok: false, response: expect.objectContaining({ status: 404, text: "no" }) },
    ],
    [
      "bytes",
      (response) => response.end(Buffer.from([0xff])),
      { ok: true, response: expect.objectContaining({ base64: "/w==" }) },
    ],
    [
      "an open event stream",
      (response) => response.writeHead(200, { "content-type": "text/event-stream" }).write(":\n"),
      { ok: true },
    ],
    [
      "a cut body",
      (response) => response.write("a", () => response.socket.end()),
      { ok: false, error: "terminated: other side closed" },
    ],
  ])("notes %s, and hands the response on", async (_name, answer, noted) => {
    const real = await realServer((_request, response) => answer(response));
    const mocks = live("GET /");
    expect(await mockFetch(mocks)(real.url)).toBeInstanceOf(Response);
    expect(mocks.calls[0].live).toEqual({ ...noted, durationMs: expect.any(Number) });
  });

  test("hands on whole an answer that is too large to note", async () => {
    const real = await realServer((_request, response) => response.end(Buffer.alloc(17 * 2 ** 20, "a")));
    const mocks = live("GET /");
    expect((await (await mockFetch(mocks)(real.url)).arrayBuffer()).byteLength).toBe(17 * 2 ** 20);
    expect(mocks.calls[0].live).toEqual({ ok: true, durationMs: expect.any(Number) });
  });

  test("notes a failure, and rejects with it", async () => {
    const real = await realServer((request) => request.socket.resetAndDestroy());
    const mocks = live("GET /");
    expect((await failureOf(mockFetch(mocks)(real.url))).cause.code).toBe("ECONNRESET");
    expect(mocks.calls[0].live).toMatchObject({ ok: false, error: "fetch failed: read ECONNRESET" });
  });
});

describe("as the global fetch", () => {
  const install = (mocks, options) => vi.stubGlobal("fetch", mockFetch(mocks, options));
  test.each([
    ["assigned", (mocks) => install(mocks)],
    ["over an earlier mock", (mocks) => [routes({}), mocks].forEach((each) => install(each))],
    ["behind a spy", (mocks) => vi.spyOn(globalThis, "fetch").mockImplementation(mockFetch(mocks))],
    ["with a live that copies", (mocks) => install(mocks, { live: (request) => fetch(request.url) })],
    ["with a live that waits", (mocks) => install(mocks, { live: async (request) => fetch(await request) })],
  ])("%s, it goes live once", async (_name, setUp) => {
    const real = await realServer();
    const mocks = live("GET /");
    setUp(mocks);
    expect(await (await fetch(real.url)).text()).toBe("real");
    expect([real.seen.length, mocks.calls.length]).toEqual([1, 1]);
  });

  test("another request that live makes is still mocked", async () => {
    const real = await realServer();
    install(live("GET /"), { live: () => fetch(`${real.url}/token`) });
    expect((await failureOf(fetch(real.url))).code).toBe("blocked");
    expect(real.seen).toEqual([]);
  });

  test("a live that leads back unrecognised is stopped", async () => {
    const real = await realServer();
    install(routes({}), { passThrough: [real.url], live: async (request) => fetch(await request.url) });
    await expect(fetch(real.url)).rejects.toThrow("lead back to it");
  });

  test("with no real fetch left, it says so", () => {
    const { stdout } = runScript(`
      let mocked;
      globalThis.fetch = (...input) => mocked(...input);
      const { createMocks } = await import("toolmock");
      const { mockFetch } = await import("toolmock/fetch");
      mocked = mockFetch(createMocks([]));
      await fetch("data:,").catch((error) => console.log(error.message));`);
    expect(stdout).toContain("Pass the real one as `live`");
  });
});

test.each([[""], [new Uint8Array()], [new URLSearchParams()], [undefined]])(
  "a live POST goes out with the empty body %j",
  async (body) => {
    const { url, seen } = await realServer();
    const response = await mockFetch(live("POST /ping"))(`${url}/ping`, { method: "POST", body });
    expect([await response.text(), seen.map((request) => String(request.body))]).toEqual(["real", [""]]);
  },
);
