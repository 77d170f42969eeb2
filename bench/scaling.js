// Time and memory at ten times each size. Linear growth shows as about 10×.

import { createMocks, lint } from "toolmock";
import { inNewProcess } from "./support/fresh.js";
import { duration, race } from "./support/measure.js";
import { argsOf, casesOf, indexes, setOf } from "./support/workload.js";

/** @param {number} count */
const recorded = (count) =>
  JSON.stringify(setOf(indexes(count).map((index) => ({ raw: { equals: argsOf(index) }, respond: {} }))));
/** @param {number} count */
const written = (count) => JSON.stringify(setOf(casesOf(count)));
/** @param {number} count */
const ranges = (count) =>
  JSON.stringify(
    setOf(casesOf(count, (index) => ({ arg: "n", op: "between", value: [index, index + 0.5] }))),
  );

/**
 * @param {(count: number) => string} input
 * @param {(input: string) => unknown} work
 * @returns {(count: number) => () => unknown}
 */
const on = (input, work) => (count) => {
  const text = input(count);
  return () => work(text);
};

const fifty = createMocks(setOf(casesOf(50)));
const rows = (/** @type {number} */ count) =>
  JSON.stringify({ ...argsOf(7), rows: indexes(count).map(argsOf) });

/** @type {[string, number, (count: number) => () => unknown][]} */
const jobs = [
  ["load, cases", 5000, on(written, (set) => createMocks(set).dispose())],
  ["lint, recorded cases", 1000, on(recorded, lint)],
  ["lint, cases that no index helps", 1000, on(ranges, lint)],
  ["match, rows in the arguments", 10_000, on(rows, (args) => fifty.match("search", args))],
  [
    "explain a miss, cases",
    500,
    (count) => {
      const mocks = createMocks(written(count));
      return () => mocks.explain("search", argsOf(-1));
    },
  ],
];

/** @param {number} count */
function wasmBytesFor(count) {
  return Number(
    inNewProcess(`
    import { createMocks } from "toolmock";
    import { casesOf, setOf } from "./bench/support/workload.js";
    import { memoryOfNextInstance } from "./bench/support/fresh.js";
    const memory = memoryOfNextInstance();
    createMocks([]);
    const before = memory().buffer.byteLength;
    createMocks(setOf(casesOf(${count})));
    console.log(memory().buffer.byteLength - before);`),
  );
}

export default async function scaling() {
  console.log("\nTen times the size");
  for (const [name, size, job] of jobs) {
    const { small, large } = race({ small: job(size), large: job(size * 10) }, 3);
    console.log(
      `  ${`${name}: ${size}`.padEnd(40)}${duration(small)} -> ${duration(large)}  ${(large / small).toFixed(1)}×`,
    );
  }
  const [small, large] = [wasmBytesFor(5000) / 1e6, wasmBytesFor(50_000) / 1e6];
  console.log(
    `  ${"peak wasm memory to load, cases: 5000".padEnd(40)}${small.toFixed(1)} MB -> ${large.toFixed(1)} MB  ${(large / small).toFixed(1)}×`,
  );
}
