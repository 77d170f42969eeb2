import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { cliPath, folderWith } from "../support/cli.js";

test("output that cannot be written gives the reason and exit code 2", () => {
  const cwd = folderWith({ "tools.json": [{ name: "ping", inputSchema: { type: "object" } }] });
  const script = 'ulimit -f 0; exec "$0" "$1" init --tools tools.json > set.json';
  const { status, stderr } = spawnSync("sh", ["-c", script, process.execPath, cliPath], {
    cwd,
    encoding: "utf8",
  });
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/^error: standard output could not be written: .*\n$/),
  ]);
});
