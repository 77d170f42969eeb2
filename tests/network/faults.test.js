// Each fault must look to a client as it does from a real server, which is what serveMocks is.

import http from "node:http";
import { createMocks } from "toolmock";
import { serveMocks } from "toolmock/node";
import * as undici from "undici";
import { expect, test, vi } from "vitest";
import { closedLater } from "../support/services.js";
import { failureOf } from "../transports/support.js";
import { clients, codeOf, keptFetch, network, nodeRequest, standIn } from "./support.js";

const events = [{ data: "one" }, { data: "two", delayMs: 5 }];
const faults = {
  reset: { fault: "reset" },
  "reset within the body": { fault: "reset", text: "a body that breaks off" },
  "reset after events": { fault: "reset", events },
  "timeout at the cap": { fault: "timeout" },
  throw: { fault: "throw" },
  malformed: { fault: "malformed", json: { ok: true } },
  "an error status": { status: 503, text: "busy" },
  events: { events },
};
const socketClients = ["a fetch that was kept", "node:http", "undici", "axios"];

test.each(Object.keys(faults).flatMap((fault) => socketClients.map((client) => [fault, client])))(
  "%s reaches %s as from a real server, and prints nothing",
  async (fault, client) => {
    const printed = vi.spyOn(process.stderr, "write");
    const mocks = () => createMocks().on("POST /pay").respond(faults[fault]);
    const outcome = (url) =>
      clients[client](`${url}/pay`, "{}").catch((error) => [error.message, codeOf(error)]);
    const overRealSocket = await outcome(closedLater(await serveMocks(mocks(), { timeoutCapMs: 20 })).url);
    const real = await standIn();
    network(mocks(), { timeoutCapMs: 20 });
    expect(await outcome(real.url)).toEqual(overRealSocket);
    expect(printed).not.toHaveBeenCalled();
    printed.mockRestore();
  },
);

test("a client's own timeout ends a hang, and a response that it gave up on is no success", async () => {
  const real = await standIn();
  const mocks = createMocks()
    .on("POST /hangs")
    .respond({ fault: "timeout" })
    .on("POST /slow")
    .respond({ delayMs: 5000 });
  network(mocks);
  const timedOut = new Promise((resolve) => {
    const request = http.request(`${real.url}/hangs`, { method: "POST", timeout: 30 });
    request
      .on("timeout", () => request.destroy())
      .on("error", resolve)
      .end();
  });
  expect((await timedOut).code).toBe("ECONNRESET");
  const leaving = new AbortController();
  const slow = failureOf(keptFetch(`${real.url}/slow`, { method: "POST", signal: leaving.signal }));
  await vi.waitUntil(() => mocks.calls.length === 2);
  leaving.abort();
  await slow;
  await vi.waitUntil(() => mocks.calls[1].delivery === "abandoned");
  // undici opens a spare connection after an abort, which must not count as another protocol.
  await new Promise((resolve) => setTimeout(resolve, 120));
  mocks.verify();
});

test("a client's own retries run", async () => {
  const real = await standIn();
  const mocks = createMocks()
    .on("GET /orders")
    .respond([{ fault: "reset" }, { status: 503 }, { text: "third" }]);
  network(mocks);
  const dispatcher = closedLater(new undici.RetryAgent(new undici.Agent(), { minTimeout: 1 }));
  expect(await (await undici.request(`${real.url}/orders`, { dispatcher })).body.text()).toBe("third");
  expect(mocks.calls).toHaveLength(3);
});

test("a body past the limit is refused, and a large answer arrives whole", async () => {
  const real = await standIn();
  const large = "x".repeat(3 * 2 ** 20);
  const mocks = createMocks().on("POST /files").reply(large);
  network(mocks);
  for (const name of socketClients)
    expect((await clients[name](`${real.url}/files`, "")).length).toBe(large.length);
  expect(codeOf(await failureOf(nodeRequest(`${real.url}/files`, "x".repeat(17 * 2 ** 20))))).toBe("limit");
  expect(() => mocks.verify()).toThrow("16 MiB");
});
