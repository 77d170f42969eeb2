import { setImmediate as nextTurn } from "node:timers/promises";
import { createMocks } from "toolmock";
import { memoryOfNextInstance } from "./support/fresh.js";
import { casesOf, setOf, textsOf } from "./support/workload.js";

const memory = memoryOfNextInstance();

/**
 * Prints the memory in use after the first, fifth and tenth of ten batches.
 * @param {string} title
 * @param {() => unknown} batch
 */
async function watch(title, batch) {
  const readings = [];
  for (let count = 1; count <= 10; count++) {
    await batch();
    globalThis.gc?.();
    await nextTurn();
    const [wasm, heap] = [memory().buffer.byteLength, process.memoryUsage().heapUsed].map((bytes) =>
      (bytes / 1e6).toFixed(1),
    );
    if ([1, 5, 10].includes(count)) readings.push(`${wasm} + ${heap}`.padStart(14));
  }
  console.log(`  ${title.padEnd(40)}${readings.join("")}`);
}

export default async function flatMemory() {
  const [set, texts] = [JSON.stringify(setOf(casesOf(50))), textsOf(60)];
  const mocks = createMocks(set);
  console.log("\nMB of wasm memory + JavaScript heap, after a tenth, half and all of the work");
  await watch("1,000,000 match calls", () => {
    for (let index = 0; index < 100_000; index++) mocks.match("search", texts[index % texts.length]);
  });
  await watch("10,000 mocks, disposed", () => {
    for (let index = 0; index < 1000; index++) createMocks(set).dispose();
  });
  await watch("10,000 mocks, dropped 100 to a turn", async () => {
    for (let index = 1; index <= 1000; index++) {
      createMocks(set).match("search", texts[0]);
      if (index % 100 === 0) await nextTurn();
    }
  });
}
