// Usage: node scripts/test.mjs [rust] [wasm] [js]
// Installs what is missing and runs every suite, or those named.

import { join } from "node:path";
import { chromium } from "./lib/browsers.mjs";
import { ensureBrowser, ensureWasmBindgen, ensureWasmTarget, wasmTarget } from "./lib/setup.mjs";
import { fail, run } from "./lib/shell.mjs";

const suites = new Map(Object.entries({ rust: testNatively, wasm: testAsWasm, js: testThePackage }));

function testNatively() {
  run("cargo", ["test", "--locked"]);
}

function testAsWasm() {
  ensureWasmTarget();
  run("cargo", ["test", "--locked", "--target", wasmTarget, "--test", "conformance"], {
    env: {
      CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: join(ensureWasmBindgen(), "wasm-bindgen-test-runner"),
    },
  });
}

function testThePackage() {
  run("vitest", ["run"]);
}

const named = process.argv.slice(2);
const chosen = (named.length > 0 ? named : [...suites.keys()]).map(
  (name) => suites.get(name) ?? fail(`The suites are: ${[...suites.keys()].join(", ")}.`),
);
if (chosen.includes(testThePackage)) {
  ensureBrowser(chromium);
  run(process.execPath, ["scripts/build.mjs"]);
}
for (const suite of chosen) suite();
