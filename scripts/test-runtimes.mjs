// Usage: node scripts/test-runtimes.mjs [Vitest's arguments]
// Installs the runtimes, browsers and bundlers that are missing, and tries the packed tarball in each.

import { chromium, firefox } from "./lib/browsers.mjs";
import { ensureBrowser, ensureNode, ensureNpmPackages, nodeMajors } from "./lib/setup.mjs";
import { fromRoot, run } from "./lib/shell.mjs";

run(process.execPath, ["scripts/build.mjs"]);
ensureNpmPackages("tests/runtimes");
// Bun's package has no executable until its install script has put one in place.
run("npm", ["rebuild", "bun"], { cwd: fromRoot("tests/runtimes") });
ensureBrowser(chromium);
ensureBrowser(firefox);
for (const major of nodeMajors) ensureNode(major);
run("vitest", ["run", "--config", "tests/runtimes/vitest.config.js", ...process.argv.slice(2)]);
