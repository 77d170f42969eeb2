// Usage: node scripts/build.mjs [wasm] [js] [--quick]
// Installs what is missing and builds both parts, or the one named.

import { parseArgs } from "node:util";
import { buildWasm } from "./build/wasm.mjs";
import { ensureNpmPackages } from "./lib/setup.mjs";
import { fail } from "./lib/shell.mjs";

const allParts = ["wasm", "js"];
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { quick: { type: "boolean", default: false } },
});
const parts = positionals.length > 0 ? positionals : allParts;
if (!parts.every((part) => allParts.includes(part))) fail(`The parts are: ${allParts.join(", ")}.`);

// npm 10 runs `prepare` on `npm pack` even with --ignore-scripts, which would clear dist/ under running tests.
const { npm_lifecycle_event: event, npm_config_ignore_scripts: ignoreScripts } = process.env;
if (event === "prepare" && ignoreScripts === "true") process.exit(0);

ensureNpmPackages();
if (parts.includes("wasm")) buildWasm(values);
if (parts.includes("js")) {
  // Imported late, because it needs the packages that were just installed.
  const { buildJs } = await import("./build/js.mjs");
  await buildJs();
}
