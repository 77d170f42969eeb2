import { passRate, sweepFaults } from "toolmock";
import { mockNetwork } from "toolmock/network";
import { loadMocks, recordModel } from "toolmock/node";
import { mocksPerTest } from "toolmock/vitest";
import { expect, test } from "vitest";
import { helpCustomer } from "./agent.js";

const mocks = mocksPerTest(loadMocks(new URL("shop.yaml", import.meta.url)));
mockNetwork(mocks);
recordModel(mocks, "https://api.openai.com", { vary: ["date"] });

test("refunds a lost order", async () => {
  await helpCustomer("Order A-17 never arrived.");

  expect(mocks.records.list("refunds")).toMatchObject([{ order: "A-17", cents: 1999 }]);
});

test("refunds nothing for an order that was delivered", async () => {
  mocks.records.set("orders", "A-17", { id: "A-17", status: "delivered", total_cents: 1999 });
  await helpCustomer("Order A-17 never arrived.");

  expect(mocks).not.toHaveCalledTool("refund");
});

// These two run the agent many times, and a real model takes seconds for each turn that is recorded.
const WHILE_RECORDING = { timeout: 300_000 };

test("refunds once, whichever call fails and however", WHILE_RECORDING, async () => {
  await sweepFaults(mocks, async () => {
    await helpCustomer("Order A-17 never arrived.");
    expect(mocks.records.list("refunds")).toHaveLength(1);
  });
});

test("refunds in at least four runs of five when the request is vague", WHILE_RECORDING, async () => {
  const refunds = async () => {
    await helpCustomer("Still no sign of A-17...");
    expect(mocks.records.list("refunds")).toHaveLength(1);
  };
  await passRate(mocks, refunds, { runs: 5, min: 0.8 });
});
