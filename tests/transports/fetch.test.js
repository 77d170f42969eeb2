import { createMocks, ToolmockError } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { describe, expect, test } from "vitest";
import { realServer } from "../support/services.js";
import { failureOf, routes } from "./support.js";

const API = "https://api.example";

describe("responses", () => {
  test("are true Responses, and so are their clones", async () => {
    const set = `{ "name": "s", "tools": { "t": { "request": "GET ${API}/a", "otherwise":
      { "status": 201, "headers": { "X-Id": "7" }, "json": { "é": 9007199254740993, "b": 1.50 } } } } }`;
    const response = await mockFetch(createMocks(set))(`${API}/a?q=1#top`);
    for (const each of [response.clone().clone(), response]) {
      expect(each).toBeInstanceOf(Response);
      expect(each).toMatchObject({ ok: true, status: 201, statusText: "Created", url: `${API}/a?q=1` });
      expect(each).toMatchObject({ type: "basic", redirected: false });
      expect([...each.headers]).toEqual([
        ["content-length", "32"],
        ["content-type", "application/json"],
        ["x-id", "7"],
      ]);
      expect(await each.text()).toBe('{"é":9007199254740993,"b":1.50}');
    }
  });

  test.each([
    [{ text: "hi" }, "text/plain; charset=utf-8"],
    [{ text: "{ }", format: "json" }, "application/json"],
    [{ json: {}, headers: { "Content-Type": "application/problem+json" } }, "application/problem+json"],
    [{}, null],
  ])("%j has the content type %s", async (respond, type) => {
    const response = await mockFetch(routes({ "GET /a": respond }))(`${API}/a`);
    expect(response.headers.get("content-type")).toBe(type);
  });

  test("a 5xx keeps its body", async () => {
    const response = await mockFetch(routes({ "GET /a": { status: 503, text: "down" } }))(`${API}/a`);
    expect([response.ok, response.statusText, await response.text()]).toEqual([
      false,
      "Service Unavailable",
      "down",
    ]);
  });

  test.each([204, 205, 304])("status %i has a null body", async (status) => {
    const response = await mockFetch(routes({ "GET /a": { status } }))(`${API}/a`);
    expect([response.status, response.body]).toEqual([status, null]);
  });

  test("HEAD gets the headers alone", async () => {
    const fetch = mockFetch(
      routes({ "HEAD /a": { text: "four" }, "HEAD /b": { headers: { "Content-Length": "99" } } }),
    );
    const [a, b] = await Promise.all(["a", "b"].map((path) => fetch(`${API}/${path}`, { method: "HEAD" })));
    expect([a.body, a.headers.get("content-length"), b.headers.get("content-length")]).toEqual([
      null,
      "4",
      "99",
    ]);
  });

  test("copied framing headers do not misdescribe the body", async () => {
    const headers = { "Content-Encoding": "gzip", "Content-Length": "999", "Transfer-Encoding": "chunked" };
    const response = await mockFetch(routes({ "GET /a": { text: "hi", headers } }))(`${API}/a`);
    expect([...response.headers.keys()]).toEqual(["content-length", "content-type"]);
    expect(response.headers.get("content-length")).toBe("2");
  });

  test("__proto__ is only a name", async () => {
    const mocks = createMocks(`{ "name": "s", "tools": { "__proto__": { "request": "GET /a", "cases": [{
      "when": [{ "arg": "$headers.__proto__", "op": "is", "value": "in" }],
      "respond": { "headers": { "__proto__": "out" } } }] } } }`);
    const response = await mockFetch(mocks)(`${API}/a?__proto__=q`, { headers: [["__proto__", "in"]] });
    expect(response.headers.get("__proto__")).toBe("out");
    expect(mocks.calls).toMatchObject([{ tool: "__proto__", rawArgs: '{"__proto__":"q"}' }]);
  });
});

describe("input", () => {
  const form = new FormData();
  form.set("a", "é");
  const json = '{"a":"é"}';
  const post = (body) => [`${API}/a`, { method: "post", body, duplex: "half" }];

  test.each([
    ["a URL", () => [new URL(`${API}/a?a=é`), { method: "POST" }]],
    ["a Request", () => [new Request(...post(json))]],
    ["a Request and overrides", () => [new Request(`${API}/a`), post(json)[1]]],
    ["text", () => post(json)],
    ["bytes", () => post(Buffer.from(json))],
    ["an ArrayBuffer", () => post(new TextEncoder().encode(json).buffer)],
    ["a Blob", () => post(new Blob([json]))],
    ["a stream", () => post(new Blob([json]).stream())],
    ["URLSearchParams", () => post(new URLSearchParams({ a: "é" }))],
    ["FormData", () => post(form)],
  ])("may be %s", async (_name, input) => {
    const mocks = routes({ "POST /a": {} });
    await mockFetch(mocks)(...input());
    expect(mocks.calls).toMatchObject([{ args: { a: "é" }, via: "http", request: { method: "POST" } }]);
  });

  test("what real fetch refuses is refused in its words", async () => {
    const { url } = await realServer();
    const used = new Request(url, { method: "POST", body: "x" });
    await used.text();
    for (const input of [["/a"], [url, { body: "x" }], [url, { headers: { "a b": "c" } }], [used]]) {
      const { message } = await failureOf(fetch(...input));
      await expect(mockFetch(routes({}))(...input)).rejects.toThrow(message);
    }
  });

  test("an endless body is refused at the limit, and journalled", async () => {
    const mocks = routes({ "POST /a": {} });
    const endless = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(2 ** 20)) });
    expect(await failureOf(mockFetch(mocks)(...post(endless)))).toMatchObject({ code: "limit" });
    expect(mocks.calls).toMatchObject([
      { decision: { outcome: "blocked" }, explanation: expect.stringContaining("16 MiB") },
    ]);
  });

  test("an abort ends the wait for a stalled body", async () => {
    const [url, init] = post(new ReadableStream());
    const pending = mockFetch(routes({ "POST /a": {} }))(url, { ...init, signal: AbortSignal.timeout(5) });
    expect((await failureOf(pending)).name).toBe("TimeoutError");
  });

  test("a data: URL is read as usual", async () => {
    const mocks = routes({});
    expect(await (await mockFetch(mocks)("data:,hi")).text()).toBe("hi");
    expect(mocks.calls).toEqual([]);
  });
});

test("a blocked request rejects with its explanation, unlike any network error", async () => {
  const mocks = routes({ [`GET ${API}/users`]: {} });
  const error = await failureOf(mockFetch(mocks)(`${API}/user`));
  expect(error).toBeInstanceOf(ToolmockError);
  expect(error.code).toBe("blocked");
  expect(error.message).toContain(`The nearest is GET ${API}/users`);
  expect(mocks.calls).toMatchObject([{ decision: { outcome: "blocked" }, explanation: error.message }]);
});

test("disposed mocks reject with our own error", async () => {
  const mocks = routes({ "GET /a": {} });
  const fetch = mockFetch(mocks);
  mocks.dispose();
  expect(await failureOf(fetch(`${API}/a`))).toMatchObject({ name: "ToolmockError", code: "disposed" });
});

test.each([
  [{ passthrough: [] }, /no option "passthrough"/],
  [{ passThrough: API }, /must be a list/],
  [{ passThrough: [`${API}/v1`] }, /such as "https:\/\/api.example", or hosts/],
  [{ passThrough: ["api.example/v1"] }, /whole origins/],
  [{ passThrough: ["https://*.example"] }, /wildcard/],
  [{ live: [API] }, /list it in passThrough/],
  [{ timeoutCapMs: Infinity }, /timeoutCapMs/],
])("the options %j are refused", (options, message) => {
  expect(() => mockFetch(routes({}), options)).toThrow(message);
});

describe("redirects", () => {
  const moved = (status, location) => ({ status, headers: { location } });

  test.each([301, 302, 303, 307, 308])("%i is followed as real fetch follows it", async (status) => {
    for (const method of ["POST", "PUT"]) {
      const real = await realServer(({ url }, response) =>
        response.writeHead(url === "/a" ? status : 200, { location: "/b" }).end(),
      );
      const mocks = routes({ [`${method} /a`]: moved(status, "/b"), [`${method} /b`]: {}, "GET /b": {} });
      const init = { method, body: '{"n":1}' };
      const { url, redirected } = await fetch(`${real.url}/a`, init);
      expect(await mockFetch(mocks)(`${real.url}/a`, init)).toMatchObject({ url, redirected, status: 200 });
      expect(mocks.calls.map(({ request, rawArgs }) => [request.method, rawArgs])).toEqual(
        real.seen.map((seen) => [seen.method, String(seen.body) || "{}"]),
      );
    }
  });

  test("the modes and the limit are those of real fetch", async () => {
    const real = await realServer((_request, response) => response.writeHead(302, { location: "/a" }).end());
    const mocks = routes({ "GET /a": moved(302, "/a") });
    for (const redirect of ["follow", "error", "manual"]) {
      const outcome = (send) =>
        send(`${real.url}/a`, { redirect }).then(
          ({ status }) => status,
          ({ cause }) => cause.message,
        );
      expect(await outcome(mockFetch(mocks))).toBe(await outcome(fetch));
    }
    expect(mocks.calls).toHaveLength(real.seen.length);
  });

  test("another origin is blocked unless listed, and then gets no credentials", async () => {
    const real = await realServer();
    const mocks = routes({ [`GET ${API}/a`]: moved(302, real.url) });
    const init = { headers: { authorization: "secret", accept: "text/x" } };
    expect((await failureOf(mockFetch(mocks)(`${API}/a`, init))).code).toBe("blocked");
    expect(real.seen).toEqual([]);
    await mockFetch(mocks, { passThrough: [real.url] })(`${API}/a`, init);
    expect(real.seen.map(({ headers }) => [headers.authorization, headers.accept])).toEqual([
      [undefined, "text/x"],
    ]);
  });
});
