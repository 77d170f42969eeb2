import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { cliPath } from "../support/cli.js";

const page = readFileSync(fromRoot("docs/cli.md"), "utf8");
const shown = [...page.matchAll(/^\$ toolmock (match .*)\n((?:[^`\n].*\n)+)/gm)].map((found) =>
  found.slice(1),
);

test.each(shown)("docs/cli.md shows the output of: toolmock %s", (command, output) => {
  const options = { cwd: fromRoot("examples/library"), encoding: "utf8" };
  expect(execSync(`"${process.execPath}" "${cliPath}" ${command} || true`, options)).toBe(output);
});
