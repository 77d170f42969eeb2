// What `npm test -- quick` leaves out. A test file opts out by its name.

import { readFileSync } from "node:fs";
import { fromRoot } from "../../scripts/lib/shell.mjs";

export const isQuickRun = process.env.TOOLMOCK_QUICK_TESTS === "1";

export const leftOutOfQuick = [
  { suffix: ".browser.test.js", reason: "they need a browser" },
  {
    suffix: ".slow.test.js",
    reason: "they start other runners or many processes, or work through much data",
  },
];

/** Skips a test of the release wasm, given its context, in a quick run on a quick wasm. Any other run holds it. */
export function needsReleaseWasm({ skip }) {
  if (!isQuickRun) return;
  const wasm = new WebAssembly.Module(readFileSync(fromRoot("dist/toolmock.wasm")));
  // Only the release build strips the names of functions.
  const isQuickWasm = WebAssembly.Module.customSections(wasm, "name").length > 0;
  skip(isQuickWasm, "it measures the release wasm, and this build has a quick one");
}
