// A client cannot tell the mocks from a real service, on any way in.

import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { serveMocks } from "toolmock/node";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { closedLater, realServer } from "../support/services.js";
import { failureOf, routes } from "./support.js";
import { waysIn } from "./ways-in.js";

const bytesIn = async (response) => Buffer.from(await response.arrayBuffer());
const nextText = async (reader) => Buffer.from((await reader.read()).value).toString();

describe.each(waysIn)("through %s", (_name, open) => {
  async function get(respond, options) {
    const { url } = await realServer();
    return (await open(routes({ "GET /a": respond }), options))(`${url}/a`);
  }

  test.each([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["br", brotliCompressSync],
    ["deflate, GZIP", (json) => gzipSync(deflateSync(json))],
    ["identity", Buffer.from],
  ])("a request packed as %s is matched unpacked, and goes live packed", async (coding, pack) => {
    const real = await realServer();
    const mocks = routes({ [`POST ${real.url}/a`]: null }, { policy: "live" });
    const body = pack('{"city":"Tromsø"}');
    await (
      await open(mocks)
    )(`${real.url}/a`, { method: "POST", body, headers: { "content-encoding": coding } });
    expect(mocks.calls[0].args).toEqual({ city: "Tromsø" });
    expect(real.seen[0].body).toEqual(body);
  });

  test("a request is read in its own character set", async () => {
    const { url } = await realServer();
    const mocks = routes({ "POST /a": {} });
    const headers = { "content-type": "application/json; charset=ISO-8859-1" };
    await (
      await open(mocks)
    )(`${url}/a`, { method: "POST", headers, body: Buffer.from('{"a":"é"}', "latin1") });
    expect(mocks.calls[0].args).toEqual({ a: "é" });
  });

  test("bytes and cookies arrive as scripted", async () => {
    const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    const cookies = ["a=1; Expires=Tue, 01 Jan 2036 00:00:00 GMT", "b=2"];
    const response = await get({ base64: bytes.toString("base64"), headers: { "Set-Cookie": cookies } });
    expect(response.headers.getSetCookie()).toEqual(cookies);
    expect(response.headers.get("content-type")).toBe("application/octet-stream");
    expect(await bytesIn(response)).toEqual(bytes);
  });

  test("each event arrives without waiting for the next", async () => {
    const response = await get({
      events: [{ data: "now" }, { data: { n: 1 }, delayMs: 20 }, { data: "never", delayMs: 1e6 }],
    });
    const reader = response.body.getReader();
    expect(response.headers.get("content-type")).toBe("text/event-stream");
    let seen = await nextText(reader);
    if (!seen.includes("{")) seen += await nextText(reader);
    expect(seen).toBe('data: now\n\ndata: {"n":1}\n\n');
    void reader.cancel();
  });

  test("a malformed stream spoils only its last event's data", async () => {
    const response = await get({ fault: "malformed", events: [{ data: [1] }, { event: "e", data: [1, 2] }] });
    expect(await response.text()).toBe("data: [1]\n\nevent: e\ndata: [1\uFFFD\n\n");
  });

  test("a timeout stalls a stream after its events", async () => {
    const reader = (
      await get({ fault: "timeout", events: [{ data: "a" }] }, { timeoutCapMs: 200 })
    ).body.getReader();
    expect(await nextText(reader)).toBe("data: a\n\n");
    expect((await failureOf(reader.read())).message).toBe("terminated");
  });

  const typed = (type, body) => (response) => response.writeHead(200, { "content-type": type }).end(body);
  test.each([
    ["an image", "GET", typed("image/png", Buffer.from([0x89, 0x50, 0, 0xff]))],
    ["Latin-1", "GET", typed("text/plain; charset=iso-8859-1", Buffer.from("blåbær", "latin1"))],
    ["UTF-16", "GET", typed("text/plain; charset=utf-16le", Buffer.from("hi", "utf16le"))],
    ["a byte order mark", "GET", typed("application/json", '\uFEFF{"a":1}')],
    [
      "events",
      "GET",
      typed(
        "text/event-stream",
        'event: a\nid: 1\ndata: {"n": 1}\ndata:  b\n\n: ping\n\ndata:x\r\n\r\ndata: [2]\n\ndata: \n\ndata: a\u2028data: b\n\ncut',
      ),
    ],
    ["two cookies", "GET", (response) => response.writeHead(200, { "set-cookie": ["a=1", "b=2"] }).end()],
    ["a length", "HEAD", (response) => response.writeHead(200, { "content-length": 5120 }).end()],
    ["no length", "HEAD", (response) => response.end()],
  ])("a live answer with %s is handed on, and noted, as it came", async (_what, method, answer) => {
    const real = await realServer((_request, response) => answer(response));
    const looks = async (response) => ({
      type: response.headers.get("content-type"),
      cookies: response.headers.getSetCookie(),
      length: method === "HEAD" && response.headers.get("content-length"),
      body: await bytesIn(response),
    });
    const expected = await looks(await fetch(`${real.url}/a`, { method }));
    const mocks = routes({}, { policies: { [real.url]: "live" } });
    expect(await looks(await (await open(mocks))(`${real.url}/a`, { method }))).toEqual(expected);
    const replay = mockFetch(routes({ [`${method} /a`]: mocks.calls[0].live.response }));
    expect(await looks(await replay(`${real.url}/a`, { method }))).toEqual(expected);
  });
});

describe("a live event stream", () => {
  async function listen(init) {
    let sending;
    const real = await realServer((_request, response) => {
      sending = response.writeHead(200, { "content-type": "text/event-stream" });
      sending.write('data: {"n":1}\n\ndata: par');
    });
    const mocks = routes({}, { policies: { [real.url]: "live" } });
    const reader = (await mockFetch(mocks)(real.url, init)).body.getReader();
    await reader.read();
    return { sending, reader, noted: () => mocks.calls[0].live };
  }

  test("is noted with its delays before its reader sees the end", async () => {
    const { sending, reader, noted } = await listen();
    expect(noted().response).toBeUndefined();
    await sleep(50);
    sending.end("ted\n\n");
    while (!(await reader.read()).done);
    const [first, second] = noted().response.events;
    expect([first.data, second.data]).toEqual([{ n: 1 }, "parted"]);
    expect(second.delayMs).toBeGreaterThanOrEqual(40);
  });

  test("is noted without a response when its reader leaves", async () => {
    const stop = new AbortController();
    const [cancelled, aborted] = [await listen(), await listen({ signal: stop.signal })];
    await cancelled.reader.cancel();
    stop.abort();
    await failureOf(aborted.reader.read());
    for (const { noted } of [cancelled, aborted])
      expect([noted().ok, noted().response]).toEqual([true, undefined]);
  });

  test("that breaks is noted with a reset", async () => {
    const { sending, reader, noted } = await listen();
    sending.destroy();
    await failureOf(reader.read());
    expect(noted()).toMatchObject({
      ok: false,
      response: { fault: "reset", events: [{}, { raw: "data: par" }] },
    });
  });
});

describe("mockFetch and real fetch agree on", () => {
  const digest = (text) => `sha384-${createHash("sha384").update(text).digest("base64")}`;
  const read = (response) => response.text();
  test.each([
    ...["transfer-encoding", "keep-alive", "upgrade", "expect", "connection"].map((name) => [
      name,
      () => ({ headers: { [name]: "a b" } }),
      read,
    ]),
    ["a wrong length", () => ({ headers: { "content-length": "99" } }), read],
    ["a right length", () => ({ headers: { "content-length": "4", connection: "close" } }), read],
    ["a right digest", () => ({ integrity: `sha256-AAAA ${digest("saved")}` }), read],
    ["a wrong digest", () => ({ integrity: digest("other") }), read],
    ["a redirected stream", () => ({ body: new Blob(["note"]).stream(), duplex: "half" }), read],
    ["setting a header", () => ({}), (response) => response.headers.set("a", "b")],
    [
      "deleting a clone's header",
      () => ({}),
      (response) => response.clone().headers.delete("content-length"),
    ],
    ["copying headers", () => ({}), (response) => new Headers(response.headers).set("a", "b")],
    [
      "reading into a buffer",
      () => ({}),
      async ({ body }) => {
        const reader = body.getReader({ mode: "byob" });
        const sizes = [];
        for (let part; !(part = await reader.read(new Uint8Array(3))).done;) sizes.push(part.value.length);
        return sizes;
      },
    ],
  ])("%s", async (_name, init, use) => {
    const moved = { status: 307, headers: { location: "/new" } };
    const { url } = await realServer((request, response) =>
      request.url === "/old" ? response.writeHead(moved.status, moved.headers).end() : response.end("saved"),
    );
    const outcome = (send) =>
      send(`${url}/old`, { method: "POST", body: "note", ...init() })
        .then(use)
        .catch(({ name, cause }) => [name, cause?.code]);
    const mocked = mockFetch(routes({ "POST /old": moved, "POST /new": { text: "saved" } }));
    expect(await outcome(mocked)).toEqual(await outcome(fetch));
  });
});

test.each([["undefined/users"], ["https://api.example/a", { headers: { expect: "100-continue" } }]])(
  "a request that fetch refuses fails verify(): %s",
  async (...request) => {
    const mocks = routes({ "GET /a": {} });
    expect(await failureOf(mockFetch(mocks)(...request))).toBeInstanceOf(TypeError);
    expect(mocks.calls).toHaveLength(1);
    expect(() => mocks.verify()).toThrow("fetch refuses this request");
  },
);

test("fake timers control a stream's delays", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const response = await mockFetch(routes({ "GET /": { events: [{ data: "a", delayMs: 5000 }] } }))(
    "https://api.example",
  );
  const read = vi.fn();
  void response.text().then(read);
  await vi.advanceTimersByTimeAsync(4999);
  expect(read).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(read).toHaveBeenCalledWith("data: a\n\n");
});

test("binary requests that read as the same text have different digests, whatever a form's boundary", async () => {
  const otherwise = { template: true, text: "{{$headers.toolmock-bytes}}" };
  const send = mockFetch(createMocks({ name: "s", tools: { t: { request: "POST /", otherwise } } }));
  const digestOf = async (byte) => {
    const body = new FormData();
    body.set("file", new Blob([Uint8Array.of(8, byte)]));
    return (await send("https://api.example", { method: "POST", body })).text();
  };
  expect(await digestOf(150)).toBe(await digestOf(150));
  expect(await digestOf(150)).not.toBe(await digestOf(151));
});

test("a local page that sends credentials is told each header by name", async () => {
  const { url } = closedLater(await serveMocks(routes({ "GET /a": { headers: { "Retry-After": "2" } } })));
  const exposed = async (path) =>
    (await fetch(url + path, { headers: { origin: "http://localhost:5173" } })).headers.get(
      "access-control-expose-headers",
    );
  expect(await exposed("/a")).toContain("retry-after");
  expect(await exposed("/b")).toContain("x-toolmock");
});
