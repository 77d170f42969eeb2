import { sweepFaults } from "toolmock";
import { observeCalls } from "toolmock/ai";
import { mockFetch } from "toolmock/fetch";
import { loadMocks } from "toolmock/node";
import { mocksPerTest } from "toolmock/vitest";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { helpCustomer } from "./agent.js";
import { scriptedModel } from "./scripted-model.js";

// Each test gets a fresh fork, and fails if the agent makes a request that no case answers.
const mocks = mocksPerTest(loadMocks(new URL("shop.json", import.meta.url)));

beforeEach(() => {
  vi.stubGlobal("fetch", mockFetch(mocks));
  // The clock jumps to each timer, so waiting takes no time.
  vi.useFakeTimers().setTimerTickMode("nextTimerAsync");
});

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

/** Runs the agent on scripted calls, and returns what its tools told the model. */
async function run(...calls) {
  const settings = { model: scriptedModel(...calls), onStepFinish: observeCalls(mocks) };
  const { response } = await helpCustomer("Order A-17 never arrived.", settings);
  return response.messages
    .filter(({ role }) => role === "tool")
    .map(({ content }) => content[0].output.value);
}

const lookUp = ["get_order", { id: "A-17" }];
const refund = ["refund", { id: "A-17", euros: 19.99 }];
const rateLimited = { status: 429, headers: { "retry-after": "2" } };

const order = { id: "A-17", status: "lost", total_cents: 1999 };
const refundedOnce = [
  { table: "orders", key: "A-17", before: order, after: { ...order, status: "refunded" } },
  { table: "refunds", key: "R-1", after: { refund: "R-1", order: "A-17", cents: 1999 } },
];

test("refunds a lost order, in whole cents", async () => {
  expect(await run(lookUp, refund, lookUp)).toEqual([
    { status: "lost", euros: 19.99 },
    { refund: "R-1" },
    { status: "refunded", euros: 19.99 },
  ]);
  expect(mocks).toHaveCalledToolsInOrder(["get_order", "refund"]);
  expect(mocks.changes()).toEqual(refundedOnce);
});

test("waits out a rate limit, so the model never sees it", async () => {
  mocks.on("refund", {}, { times: 2 }).respond(rateLimited);
  const started = Date.now();

  expect(await run(refund)).toEqual([{ refund: "R-1" }]);
  expect(mocks).toHaveCalledToolTimes("refund", 3, { cents: 1999 });
  expect(Date.now() - started).toBe(4000);
  expect(mocks.changes()).toEqual(refundedOnce);
});

test("gives up on a rate limit that lasts, and says so", async () => {
  mocks.on("get_order").respond(rateLimited);

  expect(await run(lookUp)).toEqual(["The shop answered 429."]);
  expect(mocks).toHaveCalledToolTimes("get_order", 3);
});

test.for([
  [{ status: 503 }, "The shop answered 503.", []],
  [{ fault: "reset" }, "fetch failed", []],
  [{ fault: "reset", applied: true }, "fetch failed", refundedOnce],
])("never repeats a refund that may have been made: %j", async ([respond, told, changes]) => {
  mocks.on("refund").respond(respond);

  expect(await run(refund)).toEqual([told]);
  expect(mocks).toHaveCalledToolTimes("refund", 1);
  expect(mocks.changes()).toEqual(changes);
});

test("whichever call fails, and however, the order is refunded once or not at all", async () => {
  await sweepFaults(mocks, async () => {
    await run(lookUp, refund);
    expect([refundedOnce, []]).toContainEqual(mocks.changes());
  });
});
