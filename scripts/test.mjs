// Usage: node scripts/test.mjs [rust] [wasm] [js], or node scripts/test.mjs quick
// Installs what is missing and runs every suite, or those named. `quick` tests the last build without rebuilding it.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chromium } from "./lib/browsers.mjs";
import { ensureBrowser, ensureWasmTarget, ensureWasmTestRunner, wasmTarget } from "./lib/setup.mjs";
import { fail, fromRoot, root, run } from "./lib/shell.mjs";

const suites = new Map(Object.entries({ rust: testNatively, wasm: testAsWasm, js: testThePackage }));

function testNatively() {
  run("cargo", ["test", "--locked"]);
}

function testAsWasm() {
  ensureWasmTarget();
  run("cargo", ["test", "--locked", "--target", wasmTarget, "--package=toolmock", "--test=conformance"], {
    env: {
      CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: ensureWasmTestRunner(),
    },
  });
}

/** @param {{ quick?: boolean }} [options] */
function testThePackage({ quick = false } = {}) {
  const reporters = ["--reporter=default", "--reporter=./tests/support/summary.js"];
  // `run` is not used here, because on a failure it would print a message after the totals.
  const { status } = spawnSync(process.execPath, ["node_modules/vitest/vitest.mjs", "run", ...reporters], {
    cwd: root,
    env: { ...process.env, TOOLMOCK_QUICK_TESTS: quick ? "1" : "" },
    stdio: ["ignore", "inherit", "inherit"],
  });
  process.exitCode = status ?? 1;
}

function testQuickly() {
  if (!existsSync(fromRoot("dist/toolmock.wasm"))) run(process.execPath, ["scripts/build.mjs", "--quick"]);
  testThePackage({ quick: true });
}

/** @param {string[]} names */
function testFully(names) {
  if (!names.every((name) => suites.has(name))) {
    fail(`Name any of the suites ${[...suites.keys()].join(", ")}, or quick alone.`);
  }
  if (names.includes("js")) {
    ensureBrowser(chromium);
    run(process.execPath, ["scripts/build.mjs"]);
  }
  // The suites run in a fixed order, so that the package's totals are the last line.
  for (const [name, suite] of suites) if (names.includes(name)) suite();
}

const named = process.argv.slice(2);
if (named.length === 1 && named[0] === "quick") testQuickly();
else testFully(named.length > 0 ? named : [...suites.keys()]);
