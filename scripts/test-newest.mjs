// Usage: node scripts/test-newest.mjs [Vitest's arguments]
// Runs the framework, runner and MSW tests on the newest releases of those packages, with what dist/ holds.

import { cpSync, rmSync, symlinkSync } from "node:fs";
import { ensureNode, ensureNpmPackages, nodeMajors } from "./lib/setup.mjs";
import { fromRoot, run } from "./lib/shell.mjs";

const tests = [
  "tests/frameworks",
  "tests/runners",
  "tests/evidence/runners",
  "tests/transports/msw",
  ...["clients", "faults", "guard", "protocols"].map((name) => `tests/network/${name}`),
  ...["clients", "file", "matching"].map((name) => `tests/model/${name}`),
];
const copied = [
  "package.json",
  "vitest.config.js",
  "dist",
  "pkg/engine/tool-types.ts",
  "scripts/lib",
  ...["frameworks", "runners", "evidence", "transports", "network", "model", "support"].map(
    (folder) => `tests/${folder}`,
  ),
];

ensureNpmPackages("tests/newest");
const node = ensureNode(Math.max(...nodeMajors));

// Imports resolve from where a file is, so the tests and the package are copied beside the newest releases.
// What tests/newest does not install is still found in the project's own node_modules, further up.
const copy = fromRoot("tests/newest/copy");
rmSync(copy, { recursive: true, force: true });
for (const path of copied) cpSync(fromRoot(path), `${copy}/${path}`, { recursive: true });
// The tests that need the newest releases are copied in among the others, because they import the same helpers.
cpSync(fromRoot("tests/newest/tests"), `${copy}/tests`, { recursive: true });
symlinkSync("../node_modules", `${copy}/node_modules`);

const given = process.argv.slice(2);
const filters = given.some((argument) => !argument.startsWith("-")) ? [] : tests;
run(node, ["node_modules/vitest/vitest.mjs", "run", ...filters, ...given], { cwd: copy });
