import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { cacheFolder } from "../../scripts/lib/setup.mjs";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { cliPath, folderWith } from "../support/cli.js";

const example = fromRoot("examples/python");
const environment = join(cacheFolder, "pytest");
const python = join(environment, "bin/python");

beforeAll(() => {
  if (!existsSync(join(environment, "bin/pip")))
    execFileSync("python3", ["-m", "venv", "--clear", environment]);
  execFileSync(python, ["-m", "pip", "install", "--quiet", "-r", join(example, "requirements.txt")], {
    stdio: "pipe",
  });
}, 300_000);

function pytest(flags, moreTests = "") {
  const cwd = folderWith({});
  cpSync(example, cwd, { recursive: true });
  appendFileSync(join(cwd, "test_agent.py"), moreTests);
  const env = {
    ...process.env,
    TOOLMOCK: [process.execPath, cliPath].map((path) => JSON.stringify(path)).join(" "),
  };
  return spawnSync(python, ["-m", "pytest", "--color=no", ...flags], { cwd, env, encoding: "utf8" });
}

const SWALLOWS_A_MISS = `

def test_swallows_a_miss(mocks):
    assert cancel_order(mocks.url, "A-71") == "The shop is down."
`;

test("the example passes under pytest -n 2", () => {
  const { status, stdout } = pytest(["-n", "2"]);
  expect(stdout).toMatch(/2 workers \[4 items\].*= 4 passed in/s);
  expect(status).toBe(0);
});

test("a call that no case answers fails its own test, and no other", () => {
  const { status, stdout } = pytest([], SWALLOWS_A_MISS);
  expect(stdout).toMatch(
    /teardown of test_swallows_a_miss.*"cancel_order" is blocked.*5 passed, 1 error in/s,
  );
  expect(status).toBe(1);
});
