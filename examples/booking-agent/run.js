import assert from "node:assert/strict";
import { sweepFaults } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { loadMocks } from "toolmock/node";
import { after, before } from "./agent.js";

const clinic = loadMocks(new URL("clinic.json", import.meta.url));

for (const agent of [before, after]) {
  async function test(mocks) {
    await agent(mockFetch(mocks), { patient: "p7", requestId: "r1" });
    const { length } = mocks.changes();
    assert.ok(length === 1, `The patient has ${length} bookings.`);
  }
  // Without `throw: false`, a sweep that fails rejects with this text.
  const { text } = await sweepFaults(clinic, test, { throw: false });
  console.log(`== ${agent.name} the fix ==\n${text}\n`);
}
