import { once } from "node:events";
import nodeHttp from "node:http";
import { text } from "node:stream/consumers";
import { format } from "node:util";
import { gzipSync } from "node:zlib";
import axios from "axios";
import { http, HttpResponse } from "msw";
import { setupServer } from "msw/node";
import { createMocks, sweepFaults } from "toolmock";
import { mockHandler } from "toolmock/msw";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { runScript } from "../support/cli.js";
import { realServer } from "../support/services.js";
import { failureOf, routes } from "./support.js";

const msw = setupServer();
beforeAll(() => {
  msw.listen({ onUnhandledRequest: "error" });
});
afterEach(() => msw.resetHandlers());
afterAll(() => msw.close());

// Every URL is that of a server of the test's own, which shows whether anything got past the handler.
let real;
beforeEach(async () => {
  // MSW prints each error that it passes on.
  vi.spyOn(console, "error")
    .mockImplementation(() => {})
    .mockClear();
  real = await realServer((_request, response) =>
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("real")),
  );
});

function use(responses, options, mockOptions) {
  const mocks = routes(responses, mockOptions);
  msw.use(mockHandler(mocks, options));
  return mocks;
}

const client = axios.create({ proxy: false });
const clients = {
  fetch: (url) => fetch(url).then(async (response) => [response.status, await response.text()]),
  axios: (url) =>
    client
      .get(url, { responseType: "text", validateStatus: null })
      .then(({ status, data }) => [status, data]),
  "node:http": (url) =>
    once(nodeHttp.get(url), "response").then(async ([response]) => [
      response.statusCode,
      await text(response),
    ]),
};

/** Under MSW 3, fetch wraps a failure in its own "fetch failed", as it does without mocks. */
const withCauses = (error) => (error ? [error, ...withCauses(error.cause)] : []);

describe.each(Object.entries(clients))("through %s", (_name, send) => {
  test("a sequence is answered and journalled", async () => {
    const mocks = use({
      "GET /a/{id}": [{ status: 429, text: "slow down" }, { json: { é: 1 }, delayMs: 5 }, { status: 204 }],
    });
    const url = `${real.url}/a/7?q=x`;
    expect([await send(url), await send(url), await send(url)]).toEqual([
      [429, "slow down"],
      [200, '{"é":1}'],
      [204, ""],
    ]);
    expect(mocks.calls[0]).toMatchObject({ via: "http", args: { id: "7", q: "x" } });
    expect(real.seen).toEqual([]);
  });

  test.each([
    [{ fault: "reset" }, { code: "ECONNRESET" }],
    [{ fault: "timeout" }, { message: expect.stringMatching(/fetch failed|Network error/) }],
    [{ fault: "throw", text: "boom" }, { message: "boom" }],
    [null, { code: "blocked", message: expect.stringContaining("is blocked") }],
  ])("%j fails the request, and is no 500", async (respond, error) => {
    use({ "GET /a": respond }, { timeoutCapMs: 5 });
    expect(withCauses(await failureOf(send(`${real.url}/a`)))).toContainEqual(expect.objectContaining(error));
    expect(real.seen).toEqual([]);
  });

  test("a reset cuts a body short", async () => {
    use({ "GET /a": { fault: "reset", text: "abcdef" } });
    expect((await failureOf(send(`${real.url}/a`))).message).toMatch(/terminated|aborted|socket hang up/);
  });

  test("malformed arrives corrupt", async () => {
    use({ "GET /a": { fault: "malformed", json: [1, 2] } });
    expect(await send(`${real.url}/a`)).toEqual([200, "[1\uFFFD"]);
  });

  test("a fault of ours is no 500", async () => {
    use({ "GET /a": {} }).dispose();
    expect(withCauses(await failureOf(send(`${real.url}/a`))).map(({ code }) => code)).toContain("disposed");
  });

  test("live goes out once, and is noted", async () => {
    const mocks = use({ "GET /a": null }, {}, { policy: "live" });
    expect(await send(`${real.url}/a`)).toEqual([200, "real"]);
    expect(mocks.calls).toMatchObject([{ live: { ok: true, response: { text: "real" } } }]);
    expect(real.seen).toHaveLength(1);
  });

  test("a listed origin passes through", async () => {
    const mocks = use({}, { passThrough: [real.url] });
    await send(`${real.url}/chat`);
    expect([real.seen.length, mocks.calls.length]).toEqual([1, 0]);
  });
});

test("axios sends a body and follows a redirect", async () => {
  const mocks = use({
    "POST /a": { status: 303, headers: { location: "/b" } },
    "GET /b": { json: { ok: true } },
  });
  expect((await client.post(`${real.url}/a`, { n: 1 })).data).toEqual({ ok: true });
  expect(mocks.calls.map(({ args }) => args)).toEqual([{ n: 1 }, {}]);
});

test("the client's own timeout ends a hang, quietly", async () => {
  use({ "GET /a": { fault: "timeout" } });
  expect((await failureOf(client.get(`${real.url}/a`, { timeout: 50 }))).code).toBe("ECONNABORTED");
  expect((await failureOf(fetch(`${real.url}/a`, { signal: AbortSignal.timeout(50) }))).name).toBe(
    "TimeoutError",
  );
  expect(console.error).not.toHaveBeenCalled();
});

test("a sweep's faults keep their codes, and print no stack trace", async () => {
  const codes = [];
  await sweepFaults(createMocks().on("GET /a").reply({}), async (mocks) => {
    msw.resetHandlers(mockHandler(mocks));
    await fetch(`${real.url}/a`).catch((error) => codes.push(error.cause.code));
  });
  expect(codes).toEqual(["UND_ERR_HEADERS_TIMEOUT", "ECONNRESET"]);
  expect(console.error.mock.calls.map((printed) => format(...printed)).join("\n")).not.toMatch(/^\s+at /m);
});

test("a script ends once axios has given up", () => {
  const result = runScript(`
    import axios from "axios";
    import { setupServer } from "msw/node";
    import { createMocks } from "toolmock";
    import { mockHandler } from "toolmock/msw";
    const mocks = createMocks({ name: "s", tools: { a: { request: "GET /a", otherwise: { fault: "timeout" } } } });
    setupServer(mockHandler(mocks)).listen();
    await axios.get("${real.url}/a", { timeout: 200, proxy: false }).catch((error) => console.log(error.code));`);
  expect(result).toEqual({ status: 0, stdout: "ECONNABORTED\n", stderr: "" });
});

test("a named import of node:http is caught once the exports are synced", () => {
  const result = runScript(`
    import { get } from "node:http";
    import { syncBuiltinESMExports } from "node:module";
    import { setupServer } from "msw/node";
    import { createMocks } from "toolmock";
    import { mockHandler } from "toolmock/msw";
    setupServer(mockHandler(createMocks({ name: "s", tools: { a: { request: "GET /a", otherwise: { status: 418 } } } }))).listen();
    syncBuiltinESMExports();
    get("${real.url}/a", (response) => console.log(String(response.resume().statusCode)));`);
  expect(result).toEqual({ status: 0, stdout: "418\n", stderr: "" });
});

test("handlers listed before it answer first", async () => {
  const mocks = use({});
  msw.use(http.get(`${real.url}/chat`, () => HttpResponse.text("mine")));
  expect(await clients.fetch(`${real.url}/chat`)).toEqual([200, "mine"]);
  expect(mocks.calls).toEqual([]);
});
