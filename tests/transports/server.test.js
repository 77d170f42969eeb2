import { gzipSync } from "node:zlib";
import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { serveMocks } from "toolmock/node";
import { describe, expect, test, vi } from "vitest";
import { runScript } from "../support/cli.js";
import { closedLater, rawRequest, realServer } from "../support/services.js";
import { failureOf, routes } from "./support.js";

const serve = async (mocks, options) => closedLater(await serveMocks(mocks, options)).url;

/** All that a caller can see of an exchange, but for the headers that Node's server adds. */
async function seen(pending) {
  const looks = ({ name, message, cause }) => [name, message, cause?.code];
  try {
    const response = await pending;
    const { status, statusText, url, redirected, type } = response;
    const headers = [...response.headers].filter(
      ([name]) => !["date", "connection", "keep-alive"].includes(name),
    );
    return {
      status,
      statusText,
      url,
      redirected,
      type,
      headers,
      body: response.body && (await response.text().catch(looks)),
    };
  } catch (error) {
    return looks(error);
  }
}

describe.each(["GET", "HEAD", "POST"])("real fetch sees of a %s what mockFetch shows", (method) => {
  test.each([
    { json: { é: [1] }, headers: { "X-Id": "é", "Set-Cookie": "a=1", "set-cookie": "b=2" } },
    { status: 429, text: "slow down", delayMs: 5 },
    { status: 503 },
    { status: 204 },
    { status: 304 },
    { status: 307, headers: { location: "/b" } },
    { text: "x", headers: JSON.parse('{"__proto__":"p","content-encoding":"gzip"}') },
    { fault: "malformed", json: { a: 1 } },
    { fault: "reset" },
    { fault: "reset", text: "abcdef" },
    { fault: "reset", text: "a" },
    { headers: { "set-cookie": ["a=1; Expires=Tue, 01 Jan 2036 00:00:00 GMT", "b=2"], vary: ["a", "b"] } },
    { base64: "AP8QIA==" },
    { base64: "AP8QIA==", fault: "reset" },
    { base64: "AP8QIA==", fault: "malformed" },
    { events: [] },
    {
      events: [
        { event: "a", data: { n: 1 } },
        { data: "b", delayMs: 5 },
      ],
    },
    { events: [{ data: { n: 1 } }], fault: "malformed" },
    { events: [{ data: "a" }], fault: "reset" },
  ])("%j", async (respond) => {
    const mocks = routes({ [`${method} https://api.example/a`]: respond, [`${method} /b`]: { text: "b" } });
    const url = `${await serve(mocks)}/a`;
    const inProcess = mockFetch(routes({ [`${method} /a`]: respond, [`${method} /b`]: { text: "b" } }));
    expect(await seen(fetch(url, { method }))).toEqual(await seen(inProcess(url, { method })));
    expect(() => mocks.verify()).not.toThrow();
  });
});

test("the path, query, body and headers reach the case", async () => {
  const when = [{ arg: "$headers.__proto__", op: "is", value: "k" }];
  const mocks = createMocks({
    name: "s",
    tools: { t: { request: "PUT /a/{id}", cases: [{ when, respond: {} }] } },
  });
  const headers = JSON.parse('{"__proto__":"k"}');
  const answer = await rawRequest(
    `${await serve(mocks)}/a/é?q=1&q=2`,
    { method: "PUT", headers },
    '{"n":9007199254740993}',
  );
  expect(answer.status).toBe(200);
  expect(mocks.calls[0].rawArgs).toBe('{"n":9007199254740993,"q":["1","2"],"id":"é"}');
});

test.each(["throw", "timeout"])("%s ends with the connection closed and no response", async (fault) => {
  const url = await serve(routes({ "GET /": { fault } }), { timeoutCapMs: 5 });
  expect((await failureOf(fetch(url))).cause.code).toBe("UND_ERR_SOCKET");
});

test("a timeout lasts until the client leaves or the server closes", async () => {
  const mocks = routes({ "GET /": { fault: "timeout" } });
  const { url, close } = await serveMocks(mocks);
  const hanging = failureOf(fetch(url));
  await vi.waitFor(() => expect(mocks.calls).toHaveLength(1));
  expect((await failureOf(fetch(url, { signal: AbortSignal.timeout(50) }))).name).toBe("TimeoutError");
  await Promise.all([close(), close()]);
  expect((await hanging).message).toBe("fetch failed");
  expect(() => mocks.verify()).not.toThrow();
});

test("a server that is never closed lets the process end", () => {
  const result = runScript(`
    import { createMocks } from "toolmock";
    import { serveMocks } from "toolmock/node";
    const respond = [{ delayMs: 50, text: "late" }, { fault: "timeout" }];
    const { url } = await serveMocks(createMocks({ name: "s", tools: { t: { request: "GET /", cases: [{ respond }] } } }));
    console.log(await (await fetch(url)).text());
    await fetch(url, { signal: AbortSignal.timeout(50) }).catch((error) => console.log(error.name));`);
  expect(result).toEqual({ status: 0, stdout: "late\nTimeoutError\n", stderr: "" });
});

describe("our own answers are marked, and fail verify()", () => {
  test.each([
    ["blocked", "/b", {}, 501, "blocked", 'no tool\'s "request" fits'],
    ["too large", "/a", { body: Buffer.alloc(20 * 2 ** 20) }, 413, "error", "16 MiB"],
    ["too deep", "/a", { body: "[".repeat(200) }, 413, "error", "128"],
    ["live with no host", "/live", {}, 501, "blocked", "names no host"],
  ])("%s", async (_name, path, init, status, mark, words) => {
    const mocks = routes({ "POST /a": {}, "POST /live": null }, { policy: "live" });
    const url = await serve(mocks);
    const response = await fetch(url + path, { method: "POST", ...init });
    expect([response.status, response.headers.get("x-toolmock")]).toEqual([status, mark]);
    expect(await response.text()).toContain(words);
    expect(() => mocks.verify()).toThrow(words);
    expect((await fetch(`${url}/a`, { method: "POST" })).status).toBe(200);
  });

  test("a failure of the server's own", async () => {
    const mocks = routes({ "GET /": {} });
    const answer = await rawRequest(await serve(mocks), { method: "OPTIONS", path: "*" });
    expect([answer.status, answer.headers["x-toolmock"]]).toEqual([500, "error"]);
    expect(() => mocks.verify()).toThrow("toolmock failed");
  });
});

describe("Host and Origin", () => {
  test.each([
    [{ host: "other.example" }, 403],
    [{ host: "localhost.other.example" }, 403],
    [{ origin: "https://other.example" }, 403],
    [{ origin: "http://localhost.other.example" }, 403],
    [{ origin: "null" }, 403],
    [{ "sec-fetch-site": "cross-site", "sec-fetch-dest": "image" }, 403],
    [{ host: "localhost:1" }, 200],
    [{ origin: "http://localhost:5173" }, 200],
  ])("%j gets %i", async (headers, status) => {
    const mocks = routes({ "GET /": {} });
    expect((await rawRequest(await serve(mocks), { headers })).status).toBe(status);
    expect(mocks.calls.map(({ decision }) => decision.outcome)).toEqual([
      status === 200 ? "case" : "blocked",
    ]);
  });

  test("a local page's preflight is answered, and is no call", async () => {
    const mocks = routes({});
    const origin = "http://localhost:5173";
    const headers = {
      origin,
      "access-control-request-method": "PUT",
      "access-control-request-headers": "x-key",
    };
    expect((await rawRequest(await serve(mocks), { method: "OPTIONS", headers })).headers).toMatchObject({
      "access-control-allow-origin": origin,
      "access-control-allow-methods": "PUT",
      "access-control-allow-headers": "x-key",
    });
    expect(mocks.calls).toEqual([]);
  });
});

describe('a "live" policy', () => {
  test("forwards to the route's host", async () => {
    const real = await realServer((_request, response) =>
      response.writeHead(201, { "content-encoding": "gzip" }).end(gzipSync("real")),
    );
    const mocks = routes({ [`POST ${real.url}/a/{id}`]: null }, { policy: "live" });
    const url = await serve(mocks);
    const response = await fetch(`${url}/a/1?q=2`, { method: "POST", body: "hi", headers: { "x-key": "k" } });
    expect([response.status, await response.text()]).toEqual([201, "real"]);
    expect(mocks.calls[0].live).toMatchObject({ ok: true, response: { status: 201, text: "real" } });
    expect((await rawRequest(url, { method: "POST", path: "/a/.." })).status).toBe(501);
    const headers = { "x-key": "k", host: new URL(real.url).host };
    expect(real.seen).toMatchObject([{ url: "/a/1?q=2", body: Buffer.from("hi"), headers }]);
  });

  test("marks a real service's failure to answer", async () => {
    const real = await realServer((request) => request.socket.destroy());
    const mocks = routes({ [`GET ${real.url}/`]: null }, { policy: "live" });
    const response = await fetch(await serve(mocks));
    expect([response.status, response.headers.get("x-toolmock"), mocks.calls[0].live.ok]).toEqual([
      502,
      "error",
      false,
    ]);
  });
});

test("a port in use is named", async () => {
  const port = Number(new URL((await realServer()).url).port);
  await expect(serveMocks(routes({}), { port })).rejects.toThrow(
    `cannot listen on port ${port}: address already in use`,
  );
});

test("requests from many clients each take their own turn", async () => {
  const count = 1000;
  const url = await serve(routes({ "GET /": Array.from({ length: count }, (_, json) => ({ json })) }));
  const client = async () => {
    const turns = [];
    while (turns.length < count / 50) turns.push(await (await fetch(url)).json());
    return turns;
  };
  expect(new Set((await Promise.all(Array.from({ length: 50 }, client))).flat()).size).toBe(count);
});
