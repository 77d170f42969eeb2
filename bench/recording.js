// Recording calls as they come, against one save at the end.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createMocks } from "toolmock";
import { loadMocks, saveRecording } from "toolmock/node";
import { printRatios } from "./support/measure.js";

/**
 * Every fourth call is a write, and every tenth a list that depends on all of them.
 * @param {import("toolmock").Mocks} mocks
 * @param {number} count
 */
async function converse(mocks, count) {
  /** @param {{ id?: string }} args */
  const real = ({ id }) => ({ id, status: "open", lines: [{ sku: `lamp-${id}`, cents: 1999 }] });
  for (let n = 0; n < count; n++) {
    const tool = n % 10 === 9 ? "list_orders" : n % 4 === 3 ? "update_order" : "get_order";
    await mocks.fn(tool, real)(tool === "list_orders" ? {} : { id: `A${n}` });
  }
  mocks.verify();
}

/** @type {Record<string, (file: string, count: number) => Promise<void>>} */
const ways = {
  async "one save at the end"(file, count) {
    const mocks = createMocks([], { policy: "live" });
    await converse(mocks, count);
    saveRecording(file, mocks);
  },
  recordMissing: (file, count) => converse(loadMocks([], { recordMissing: file }), count),
};

export default async function recording() {
  process.env.TOOLMOCK_RECORD = "missing";
  const folder = mkdtempSync(join(tmpdir(), "toolmock-bench-"));
  for (const count of [1000, 10_000]) {
    /** @type {Record<string, number>} */
    const best = {};
    for (let round = 0; round < 3; round++) {
      for (const [name, record] of Object.entries(ways)) {
        const started = performance.now();
        await record(join(folder, `${name} ${count} ${round}.json`), count);
        best[name] = Math.min(best[name] ?? Infinity, (performance.now() - started) * 1e6);
      }
    }
    printRatios(`Recording ${count.toLocaleString("en")} calls`, best);
  }
  rmSync(folder, { recursive: true });
}
