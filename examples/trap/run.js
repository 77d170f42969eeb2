// A green test, an agent that cannot book, and how to tell. Run it with: node examples/trap/run.js

import assert from "node:assert/strict";
import { checkExecution } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { loadMocks } from "toolmock/node";
import { bookTool, runAgent } from "./agent.js";
import { startService } from "./service.js";

const service = await startService();
const mocks = loadMocks(new URL("mocks.json", import.meta.url));
const toolWith = (key) => bookTool({ url: service.url, key, fetch: mockFetch(mocks) });

/** Asks the service itself, with a fetch that is not mocked. */
async function realBookings() {
  const response = await fetch(`${service.url}/bookings`, {
    headers: { authorization: "Bearer read-only-key" },
  });
  return response.json();
}

const booking = (key) => ({
  tool: "book",
  run: (signal) => toolWith(key)({ slot: "s1", patient: "p7" }, signal),
  shape: { type: "object", required: ["id", "slot"], properties: { id: { type: "string" } } },
  effect: async ({ id }) => (await realBookings()).some((made) => made.id === id),
});

try {
  console.log("1. The mocked test is green, although the agent's key has expired.\n");
  const reply = await runAgent(toolWith("expired-key"));
  assert.match(reply, /You are booked/);
  mocks.verify();
  console.log(`The agent says: ${reply}`);
  console.log(`Bookings at the service: ${(await realBookings()).length}`);

  console.log("\n2. The report says that nothing was booked.\n");
  console.log(`Level of book: ${mocks.report().tools.book.level}`);
  console.log(mocks.report().notProved.join("\n"));
  assert.throws(() => mocks.verify({ requireEffects: true }), /effect is not confirmed/);

  console.log("\n3. The execution check finds the bad credential.\n");
  const broken = await checkExecution(mocks, [booking("expired-key")], { allowWrites: ["book"] });
  console.log(broken.text);
  assert.equal(broken.results[0].findings.authentication.status, "fail");

  console.log("\n4. With the right key, the effect is confirmed.\n");
  const fixed = await checkExecution(mocks, [booking("agent-key")], { allowWrites: ["book"] });
  console.log(fixed.text);
  assert.ok(fixed.pass);
  mocks.verify({ requireEffects: true });
  console.log(`\nLevel of book: ${mocks.report().tools.book.level}`);
  console.log(`Bookings at the service: ${(await realBookings()).length}`);
} finally {
  await service.close();
}
