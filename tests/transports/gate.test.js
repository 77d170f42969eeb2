// Nothing reaches a real service but what a "live" policy or passThrough lets out, whatever redirects say.

import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { mockFetch } from "toolmock/fetch";
import { serveMocks } from "toolmock/node";
import { describe, expect, test, vi } from "vitest";
import { closedLater, realServer } from "../support/services.js";
import { failureOf, routes } from "./support.js";
import { waysIn } from "./ways-in.js";

/** `/go/307?to=URL` redirects there. */
const redirector = () =>
  realServer(({ url }, response) => {
    const [, status] = /^\/go\/(\d+)/.exec(url) ?? [];
    if (status) response.writeHead(status, { location: new URL(url, "http://x").searchParams.get("to") });
    response.end("real");
  });
const requests = ({ seen }) =>
  seen.map(({ method, url, body }) => `${method} ${url.split("?")[0]} ${body}`.trim());
const refusingDispatcher = {
  dispatch() {
    throw new Error("its own");
  },
};
const outcomes = ({ calls }) => calls.map(({ decision }) => decision.outcome);

describe.each(waysIn)("through %s", (_name, open) => {
  test.each([
    [{ text: "mocked" }, "case"],
    [null, "blocked"],
  ])("a live redirect to a tool with %j stays in the mocks", async (respond, outcome) => {
    const [first, second] = [await redirector(), await redirector()];
    const go = `POST ${first.url}/go/{status}`;
    const mocks = routes({ [go]: null, [`POST ${second.url}/pay`]: respond }, { policies: { [go]: "live" } });
    const send = await open(mocks);
    await send(`${first.url}/go/307?to=${second.url}/pay`, { method: "POST", body: '{"n":1}' }).catch(
      () => {},
    );
    expect(second.seen).toEqual([]);
    expect(outcomes(mocks)).toEqual(["live", outcome]);
    expect(mocks.calls[1].args).toEqual({ n: 1 });
  });

  test.each([
    [302, "GET /end"],
    [308, "POST /end note"],
  ])("a live %i to a live origin is followed, without credentials", async (status, next) => {
    const [first, second] = [await redirector(), await redirector()];
    const mocks = routes(
      { [`POST ${first.url}/go/{status}`]: null },
      { policies: { [first.url]: "live", [second.url]: "live" } },
    );
    const init = { method: "POST", body: "note", headers: { authorization: "Bearer k" } };
    const response = await (await open(mocks))(`${first.url}/go/${status}?to=${second.url}/end`, init);
    expect([response.status, await response.text()]).toEqual([200, "real"]);
    expect(requests(second)).toEqual([next]);
    expect([first, second].map(({ seen }) => seen[0].headers.authorization)).toEqual(["Bearer k", undefined]);
    expect(mocks.calls.map(({ live }) => live.response.status)).toEqual([status, 200]);
  });

  test("a live redirect that never ends is given up", async () => {
    const real = await realServer((_request, response) => response.writeHead(302, { location: "/" }).end());
    const send = await open(routes({}, { policies: { [real.url]: "live" } }));
    await failureOf(send(`${real.url}/`));
    expect(real.seen).toHaveLength(21);
  });

  test.each(["GET", "PUT"])("a scripted redirect of a %s never reaches a real host", async (method) => {
    const [own, other] = [await realServer(), await realServer()];
    const locations = [`${own.url}/end`, `${other.url}/end`, `${other.url.slice(5)}/end`];
    const mocks = routes({
      [`${method} ${own.url}/start`]: locations.map((location) => ({ status: 307, headers: { location } })),
      [`${method} ${own.url}/end`]: { text: "mocked" },
    });
    const send = await open(mocks);
    for (let left = locations.length; left > 0; left--)
      await send(`${own.url}/start`, { method }).catch(() => {});
    expect([own.seen, other.seen]).toEqual([[], []]);
    expect(outcomes(mocks)).toEqual(["case", "case", "case", "blocked", "case", "blocked"]);
  });

  test("a live function that follows a redirect by itself fails verify()", async () => {
    const real = await redirector();
    const realFetch = fetch;
    const mocks = routes({}, { policies: { [real.url]: "live" } });
    await (
      await open(mocks, { live: ({ url }) => realFetch(url) })
    )(`${real.url}/go/302?to=/end`);
    expect(() => mocks.verify()).toThrow("followed a redirect by itself");
  });

  test.each([
    ["is not what its encoding says", Buffer.from("plain"), "cannot be unpacked"],
    ["unpacks past the limit", gzipSync(Buffer.alloc(17 * 2 ** 20)), "16 MiB"],
  ])("a body that %s is journalled once", async (_what, body, words) => {
    const { url } = await realServer();
    const mocks = routes({ "POST /a": {} });
    const init = { method: "POST", body, headers: { "content-encoding": "gzip" } };
    await (await open(mocks))(`${url}/a`, init).catch(() => {});
    expect(outcomes(mocks)).toEqual(["blocked"]);
    expect(() => mocks.verify()).toThrow(words);
  });
});

describe.each(waysIn.slice(0, 2))("passThrough, through %s", (_name, open) => {
  test("stops at a redirect to a tool, and follows one to a listed origin", async () => {
    const [gateway, bank] = [await redirector(), await realServer()];
    const mocks = routes({ [`POST ${bank.url}/pay`]: { text: "mocked" } });
    const send = await open(mocks, { passThrough: [gateway.url] });
    const post = (to) => send(`${gateway.url}/go/307?to=${to}`, { method: "POST", body: "note" });
    expect(await (await post(`${bank.url}/pay`)).text()).toBe("mocked");
    await failureOf(post(`${bank.url}/other`));
    expect(await (await post("/end")).text()).toBe("real");
    expect(bank.seen).toEqual([]);
    expect(requests(gateway).at(-1)).toBe("POST /end note");
    expect(outcomes(mocks)).toEqual(["case", "blocked"]);
  });

  test("stops at a redirect to a tool on the same origin", async () => {
    const real = await redirector();
    const send = await open(routes({ "GET /tool": { text: "mocked" } }), { passThrough: [real.url] });
    expect(await (await send(`${real.url}/go/302?to=/tool`)).text()).toBe("mocked");
    expect(await (await send(`${real.url}/tool`)).text()).toBe("mocked");
    expect(requests(real)).toEqual(["GET /go/302"]);
  });

  test("keeps the request's own dispatcher", async () => {
    const real = await realServer();
    const send = await open(routes({}), { passThrough: [real.url] });
    await failureOf(send(real.url, { dispatcher: refusingDispatcher }));
    expect(real.seen).toEqual([]);
  });
});

test("a request's own dispatcher carries every hop", async () => {
  const real = await redirector();
  const send = mockFetch(routes({ "GET /a": { status: 302, headers: { location: "/b" } } }), {
    passThrough: [real.url],
  });
  for (const path of ["/a", "/b"])
    expect((await failureOf(send(real.url + path, { dispatcher: refusingDispatcher }))).cause.message).toBe(
      "its own",
    );
  expect(real.seen).toEqual([]);
});

describe("a request that the server cannot read is journalled once", () => {
  const head = "POST /a HTTP/1.1\r\nhost: localhost\r\n";
  test.each([
    ["a head past the limit", `GET /a?q=${"x".repeat(2 ** 20)} HTTP/1.1\r\nhost: localhost\r\n\r\n`, 431],
    ["no HTTP at all", "hello\r\n\r\n", 400],
    ["two lengths", `${head}content-length: 1\r\ncontent-length: 2\r\n\r\nab`, 400],
    ["a bad chunk", `${head}transfer-encoding: chunked\r\n\r\n1\r\na\r\nzz\r\n`, 400],
    ["a head that is cut short", head, 400],
    ["a body that is cut short", `${head}content-length: 9\r\n\r\nab`, 400],
    ["an unknown expectation", `${head}expect: much\r\ncontent-length: 9\r\n\r\n`, 417],
    ["no Host", "GET /a HTTP/1.1\r\n\r\n", 403],
    ["CONNECT", "CONNECT localhost:1 HTTP/1.1\r\nhost: localhost\r\n\r\n", 405],
  ])("%s", async (_name, bytes, status) => {
    const mocks = routes({ "POST /a": {}, "GET /a": {} });
    const { url } = closedLater(await serveMocks(mocks));
    const answer = await text(connect(new URL(url).port, "127.0.0.1").end(bytes));
    expect(answer).toMatch(new RegExp(`^HTTP/1.1 ${status} [^]*x-toolmock: error`));
    expect((await fetch(`${url}/a?q=${"x".repeat(20_000)}`)).status).toBe(200);
    expect(outcomes(mocks)).toEqual(["blocked", "case"]);
    expect(() => mocks.verify()).toThrow(mocks.calls[0].rejected);
  });

  test("and so is one whose client goes while it sends, but not a connection that sent nothing", async () => {
    const mocks = routes({ "POST /a": {} });
    const { url } = closedLater(await serveMocks(mocks));
    const [idle, sending] = [0, 1].map(() => connect(new URL(url).port, "127.0.0.1"));
    sending.write(`${head}expect: 100-continue\r\ncontent-length: 9\r\n\r\n`);
    await once(sending, "data");
    for (const socket of [idle, sending]) socket.resetAndDestroy();
    await vi.waitFor(() => expect(mocks.calls).toHaveLength(1));
    await fetch(`${url}/a`, { method: "POST" });
    expect(outcomes(mocks)).toEqual(["blocked", "case"]);
  });
});
