// mockFetch and mockHandler see only some clients. A request that goes round them must never be sent.

import { request as namedRequest } from "node:http";
import { setupServer } from "msw/node";
import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { mockHandler } from "toolmock/msw";
import { mockNetwork } from "toolmock/network";
import { serveMocks } from "toolmock/node";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { closedLater } from "../support/services.js";
import { failureOf } from "../transports/support.js";
import { clients, codeOf, keptFetch, nodeRequest, standIn } from "./support.js";

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

function listening(...handlers) {
  // MSW prints what a handler throws, which is how a request is blocked.
  vi.spyOn(console, "error").mockImplementation(() => {});
  const server = setupServer(...handlers);
  server.listen({ onUnhandledRequest: "bypass", onUnhandledFrame: "bypass" });
  // MSW 3 throws if it is closed twice.
  const close = vi.fn().mockImplementationOnce(() => server.close());
  onTestFinished(close);
  return close;
}

/** Each puts the mocks in place, and gives the function that takes them away. */
const setUps = {
  "mockFetch as the global": (mocks, options) =>
    vi.stubGlobal("fetch", mockFetch(mocks, options)).unstubAllGlobals,
  "mockFetch behind a spy": (mocks, options) => {
    const mocked = mockFetch(mocks, options);
    const spy = vi.spyOn(globalThis, "fetch").mockImplementation(mocked);
    return () => spy.mockRestore();
  },
  mockHandler: (mocks, options) => listening(mockHandler(mocks, options)),
};
const others = Object.keys(clients).filter((name) => name !== "the global fetch");

describe.each(Object.entries(setUps))("%s", (_name, putInPlace) => {
  test.each(others.flatMap((name) => ["http", "https"].map((scheme) => [name, scheme])))(
    "answers or refuses %s over %s, for a route and for its host",
    async (name, scheme) => {
      const real = await standIn(scheme);
      const mocks = createMocks().on(`POST ${real.url}/refunds`).reply("mocked");
      putInPlace(mocks);
      const answer = await clients[name](`${real.url}/refunds`, "{}").catch(codeOf);
      expect(["mocked", "blocked"]).toContain(answer);
      const verdict = await (async () => mocks.verify())().catch(({ message }) => message);
      expect(verdict?.includes("mockNetwork") ?? false).toBe(answer === "blocked");
      expect(await clients[name](`${real.url}/other`, "{}").catch(codeOf)).toBe("blocked");
      expect(real.seen).toEqual([]);
    },
  );

  test("refuses a request on a connection that was opened earlier, for a route with no host", async () => {
    const real = await standIn();
    await (await keptFetch(`${real.url}/seed`)).text();
    await new Promise((resolve) => setImmediate(resolve));
    const mocks = createMocks().on("POST /refunds").reply("mocked");
    putInPlace(mocks);
    expect(codeOf(await failureOf(keptFetch(`${real.url}/refunds`, { method: "POST" })))).toBe("blocked");
    expect(() => mocks.verify()).toThrow(/POST .*\/refunds went round .*mockNetwork/s);
    expect(real.seen).toEqual(["GET /seed"]);
  });

  test("leaves alone a listed origin, a live call and toolmock's servers, and all once it is gone", async () => {
    const [real, model] = [await standIn(), await standIn()];
    const served = closedLater(await serveMocks(createMocks().on("POST /refunds").reply("served")));
    const mocks = createMocks([], { policies: { [real.url]: "live" } });
    mocks.on(`POST ${real.url}/refunds`).reply("mocked").on(`POST ${model.url}/files`).reply("mocked");
    const takeAway = putInPlace(mocks, { passThrough: [model.url, served.url] });
    const post = (url) => nodeRequest(url, "", {}, namedRequest);
    expect(await post(`${model.url}/chat`)).toBe("real");
    expect(await post(`${served.url}/refunds`)).toBe("served");
    expect(await (await fetch(`${real.url}/orders`)).text()).toBe("real");
    expect(await (await fetch(`${real.url}/refunds`, { method: "POST" })).text()).toBe("mocked");
    mocks.verify();
    takeAway();
    expect(await post(`${real.url}/refunds`)).toBe("real");
  });
});

test("a wrapper around mockFetch is guarded before its first use, and after it beside later mocks", async () => {
  const real = await standIn();
  const mocked = mockFetch(createMocks().on(`POST ${real.url}/refunds`).reply("mocked"));
  vi.stubGlobal("fetch", (...request) => mocked(...request));
  expect(codeOf(await failureOf(nodeRequest(`${real.url}/refunds`, "")))).toBe("blocked");
  await fetch(`${real.url}/refunds`, { method: "POST" });
  mockFetch(createMocks());
  expect(codeOf(await failureOf(nodeRequest(`${real.url}/refunds`, "")))).toBe("blocked");
});

test("a mockFetch that is only handed to a tool guards nothing", async () => {
  const real = await standIn();
  await mockFetch(createMocks().on(`POST ${real.url}/refunds`).reply("mocked"))(`${real.url}/refunds`, {
    method: "POST",
  });
  expect(await nodeRequest(`${real.url}/refunds`, "")).toBe("real");
});

test("a live request under MSW has the Accept header that its client sent", async () => {
  const accepted = [];
  const real = await standIn("http", ({ headers }, response) =>
    response.end(String(accepted.push(headers.accept))),
  );
  listening(mockHandler(createMocks([], { policies: { [real.url]: "live" } })));
  await nodeRequest(real.url, "");
  await (await fetch(real.url, { headers: { accept: "text/csv" } })).text();
  expect(accepted).toEqual(["*/*", "text/csv"]);
});

describe("mockNetwork beside MSW", () => {
  const isMsw3 = () => Boolean(globalThis.__MSW_INTERCEPTORS_REGISTRY?.has(Symbol.for("socket-interceptor")));

  test.each(["before", "after"])("that listens %s it works, or says why not", async (order) => {
    const real = await standIn();
    const { http, HttpResponse } = await import("msw");
    const mocks = createMocks().on("POST /refunds").reply("toolmock's");
    const startMsw = () => listening(http.post(`${real.url}/own`, () => HttpResponse.text("MSW's")));
    const outcome = await (async () => {
      if (order === "before") startMsw();
      closedLater(mockNetwork(mocks));
      if (order === "after") startMsw();
      const post = (client, path) => clients[client](real.url + path, "");
      const paths = ["/own", "/refunds"];
      return Promise.all(
        ["the global fetch", "node:http"].flatMap((client) => paths.map((path) => post(client, path))),
      );
    })().catch((error) => (error.cause ?? error).message);
    const refusal = expect.stringContaining("cannot run beside MSW 3");
    expect(outcome).toEqual(isMsw3() ? refusal : ["MSW's", "toolmock's", "MSW's", "toolmock's"]);
    expect(real.connections()).toBe(0);
  });
});
