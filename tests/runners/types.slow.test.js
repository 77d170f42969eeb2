import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";

test("the matchers, fn and mockTools are typed as users need, and refuse mistakes", () => {
  const project = fromRoot("tests/runners/fixtures/types");
  const tsc = [fromRoot("node_modules/typescript/bin/tsc"), "--project", project];
  const { stdout, status } = spawnSync(process.execPath, tsc, { encoding: "utf8" });
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});
