import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { inNewProcess } from "./support/fresh.js";
import { printRatios } from "./support/measure.js";
import { casesOf, setOf, textsOf } from "./support/workload.js";

const answer = `.createMocks(${JSON.stringify(setOf(casesOf(1)))}).match("search", ${JSON.stringify(textsOf(1)[0])}).response.body`;

const starts = {
  "toolmock: import and first answer": `(await import("toolmock"))${answer}`,
  "toolmock: require and first answer": `require("toolmock")${answer}`,
  "msw/node: import": 'await import("msw/node")',
  "@copilotkit/aimock: import": 'await import("@copilotkit/aimock")',
};

/** @param {string} start */
const nanosecondsFor = (start) =>
  Number(
    inNewProcess(`
    import { createRequire } from "node:module";
    const require = createRequire(import.meta.url);
    const before = performance.now();
    ${start};
    const taken = performance.now() - before;
    console.log(taken * 1e6);`),
  );

export default async function startup() {
  const rounds = Array.from({ length: 41 }, () => Object.values(starts).map(nanosecondsFor));
  const best = Object.keys(starts).map((name, index) => [
    name,
    Math.min(...rounds.map((round) => round[index] ?? Infinity)),
  ]);
  printRatios("In a new process", Object.fromEntries(best));
  const wasm = readFileSync(new URL("../dist/toolmock.wasm", import.meta.url));
  console.log(
    `\nThe wasm is ${Math.round(wasm.length / 1000)} KB, and ${Math.round(gzipSync(wasm).length / 1000)} KB gzipped.`,
  );
}
