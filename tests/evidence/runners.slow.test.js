import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { folderWith, toolmock } from "../support/cli.js";

const inherited = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("VITEST")),
);

test.each([
  ["Vitest", "node_modules/vitest/vitest.mjs", ["run", "--maxWorkers=2"]],
  // Without its cache of timings, Jest does not fall back to one process for quick tests.
  ["Jest", "node_modules/jest/bin/jest.js", ["--config=jest.config.json", "--maxWorkers=2", "--no-cache"]],
])("%s writes reports from parallel workers, and a second run replaces its own", (_, runner, flags) => {
  const folder = join(folderWith({}), "not/there/yet");
  const env = { ...inherited, TOOLMOCK_REPORT_DIR: folder };
  for (const only of [[], ["two/book"]]) {
    const options = { cwd: fromRoot("tests/evidence/fixtures"), env, encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      [fromRoot(runner), ...flags, ...only],
      options,
    );
    expect(status, stdout + stderr).toBe(0);
    expect(readdirSync(folder)).toHaveLength(3);
  }
  const { status, stdout } = toolmock(["report", folder, "--json", "--require-effects"]);
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    runs: 11,
    tools: {
      book: {
        level: "effect-confirmed",
        outcomes: { mocked: 10, executed: 1 },
        cases: [{ uses: 5 }, { uses: 5 }, { uses: 0 }],
      },
    },
  });
});
