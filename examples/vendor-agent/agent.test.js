import { createMocks } from "toolmock";
import { mockNetwork } from "toolmock/network";
import { mocksPerTest } from "toolmock/vitest";
import { afterAll, expect, test } from "vitest";
import { startStaging } from "./stand-in.js";

const staging = await startStaging();
process.env.STAGING_URL = staging.url;
const { runTools } = await import("./agent.js");

const services = createMocks({
  name: "Vendors",
  tools: {
    refund: {
      request: "POST /v1/refunds",
      cases: [{ when: { charge: "ch_1" }, respond: { json: { id: "re_1" } } }],
    },
    open_issue: {
      request: "POST /repos/{owner}/{repo}/issues",
      otherwise: { status: 201, json: { number: 7 } },
    },
    notify: { request: "POST /api/chat.postMessage", otherwise: { json: { ok: true } } },
    audit: { request: "POST /", cases: [{ when: { TableName: "audit" }, respond: { json: {} } }] },
  },
});
const mocks = mocksPerTest(services);
const network = mockNetwork(mocks);

afterAll(() => {
  network.close();
  staging.close();
});

const calls = [
  ["refund", { charge: "ch_1" }],
  ["open_issue", { title: "A parcel was lost" }],
  ["notify", { text: "Refunded ch_1" }],
  ["audit", { note: "refund of ch_1" }],
];

test("every vendor's client is answered by the mocks", async () => {
  const [refund, issue, message, audit] = await runTools(calls);
  expect([refund.id, issue.data.number, message.ok, audit.$metadata.httpStatusCode]).toEqual([
    "re_1",
    7,
    true,
    200,
  ]);
  expect(mocks).toHaveCalledToolWith("notify", { channel: "support", text: "Refunded ch_1" });
  expect(staging.reached.connections).toBe(0);
});

test("Stripe's and AWS's own retries run after a fault", async () => {
  mocks.on("refund", {}, { times: 1 }).respond({ fault: "reset" });
  mocks.on("audit", {}, { times: 1 }).respond({ status: 503 });
  const [refund, , , audit] = await runTools(calls);
  expect([refund.id, audit.$metadata.attempts]).toEqual(["re_1", 2]);
  expect(staging.reached.connections).toBe(0);
});

test("a refund that no mock answers is blocked, though the agent swallows the error", async () => {
  mocks.verifyWith(false);
  await runTools([["refund", { charge: "ch_2" }]]);
  expect(() => mocks.verify()).toThrow('"refund" is blocked');
  expect(staging.reached.connections).toBe(0);
});

test("without mockNetwork, the same calls reach the stand-in", async () => {
  mocks.verifyWith(false);
  network.close();
  await runTools(calls);
  expect(staging.reached.requests).toEqual([
    "POST /v1/refunds",
    "POST /repos/shop/support/issues",
    "POST /api/chat.postMessage",
    "POST /",
  ]);
});
