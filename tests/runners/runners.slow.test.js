import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";

const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("VITEST")));

const commands = {
  Vitest: ["node_modules/vitest/vitest.mjs", "run", "--reporter=json", "--reporter=dot", "--maxWorkers=1"],
  Jest: ["node_modules/jest/bin/jest.js", "--config=jest.config.json", "--json", "--runInBand"],
};

const reports = mkdtempSync(join(tmpdir(), "toolmock-"));
afterAll(() => rmSync(reports, { recursive: true }));

/** Both runners write the same JSON report. */
function run(runner, ...filters) {
  const [program, ...flags] = commands[runner];
  const report = join(reports, `${runner} ${filters[0]}.json`);
  const options = { cwd: fromRoot("tests/runners/fixtures"), env, encoding: "utf8", maxBuffer: Infinity };
  const ended = spawnSync(
    process.execPath,
    [fromRoot(program), ...flags, `--outputFile=${report}`, ...filters],
    options,
  );
  expect(existsSync(report), ended.stderr).toBe(true);
  return { ...ended, files: JSON.parse(readFileSync(report, "utf8")).testResults };
}

describe.each(Object.keys(commands))("%s", (runner) => {
  let files, tests;
  beforeAll(() => {
    ({ files } = run(runner, "suite", "strays", "jsdom"));
    tests = files.flatMap((file) => file.assertionResults);
  });
  const failure = (title) =>
    stripVTControlCharacters(tests.find((one) => one.title === `fails: ${title}`).failureMessages.join("\n"));

  test("exactly the tests that should fail do, among 200 concurrent ones", () => {
    const due = ({ title }) =>
      title.startsWith("fails:") ? "failed" : title === "skipping" ? "skipped" : "passed";
    expect(tests.filter((one) => one.status !== due(one))).toEqual([]);
    expect(tests.filter(({ title }) => title.startsWith("concurrent "))).toHaveLength(200);
    expect(files.filter((file) => file.assertionResults.length === 0)).toEqual([]);
  });

  test("a fork verifies itself, and blames only its own test", () => {
    expect(failure("swallowed")).toMatch(/found 1 problem.*"buy" is blocked.*"B2"/s);
    expect(failure("concurrent")).toMatch(/found 1 problem.*"buy" is blocked.*"C3"/s);
    expect(failure("no calls")).toContain("No call reached these mocks");
    expect(failure("unused")).toContain('"buy": case 0 of set "Shop"');
  });

  test("a test that fails by itself is told of blocked calls, but not of missing ones", () => {
    expect(failure("twice")).toMatch(/"buy" is blocked.*"D4"/s);
    expect(failure("twice")).toContain("bought");
    expect(failure("early")).not.toContain("No call reached");
  });

  test("every failed test shows its own timeline, without credentials", () => {
    for (const n of [71, 72])
      expect(failure(`own assertion ${n}`)).toContain(`1  next  {"n":${n},"api_key":"REDACTED"}  1`);
    expect(failure("a timeout")).toContain('1  next  {"n":73}');
    expect(failure("swallowed")).toMatch(/What the agent did:\n +1 +buy .* BLOCKED/);
    expect(failure("twice")).toMatch(/What the agent did:\n +1 +buy .*D4/);
    expect(failure("early")).toContain("No tool was called.");
  });

  test("a slip on a fork that the test made is in the verdict and the timeline", () => {
    expect(failure("a fork's slip")).toMatch(
      /In fork 1, .*"buy" is blocked.*1 +next .*In fork 1.*1 +buy .*E5/s,
    );
  });

  test("a failed matcher shows the reason and the runner's diff", () => {
    const message = failure("subset");
    expect(message).toContain("✗ raw.subset at to.city: the two differ");
    expect(message).toMatch(/- +"city": "Oslo",\n\+ +"city": "Olso",/);
    expect(message.split(/Against #1|What the agent did/)[1]).not.toContain("zip");
  });

  test("calls that belong to no running test fail the file, even when swallowed", () => {
    const { status, message } = files.find(({ name }) => name.includes("strays"));
    expect(status).toBe("failed");
    expect(message).toContain('"early" was called outside the tests');
    expect(message).toContain('"late" was called after its test, "forgetful", had ended');
    expect(message).toContain('"kept" was called after its test, "forgetful", had ended');
    expect(message).toContain('"forked" was called after its test, "forgetful", had ended');
    expect(/"unwrapped".*mocks\.concurrent\(\)/.test(message)).toBe(runner === "Jest");
  });

  test("a call after toolmock's last hook fails the run", () => {
    const { status, stdout, stderr } = run(runner, "last");
    expect(stdout + stderr).toContain('"straggler" was called outside the tests');
    expect(status).toBe(1);
  });
});

// The installed runners stand in for older ones, without the means by which they say whose call it is.
// Vitest 5 also lacks the module through which toolmock follows an older Vitest's tests, so there it is refused.
const canFollowVitest = "./suite" in createRequire(import.meta.url)("vitest/package.json").exports;
const OLDER_VITEST = ["older", "--config=older.config.js"];

test.each([["Jest", ["older"]], ...(canFollowVitest ? [["Vitest", OLDER_VITEST]] : [])])(
  "under an older %s, a late call never reaches the next test",
  (runner, filters) => {
    const [{ assertionResults, message }] = run(runner, ...filters).files;
    expect(assertionResults.map(({ status }) => status)).toEqual(["passed", "passed"]);
    expect(message).toMatch(/"late" was called after its test, "a .*forgetful", had ended/);
    expect(message).toMatch(/"hooked" was called after its test, "a .*forgetful", had ended/);
  },
);

test.each(canFollowVitest ? [] : ["Vitest"])("a %s whose tests cannot be told apart is refused", (runner) => {
  const [{ assertionResults }] = run(runner, ...OLDER_VITEST).files;
  const refusal = expect.stringContaining("Use Vitest 4.1 or later");
  expect(assertionResults.map(({ failureMessages }) => failureMessages[0])).toEqual([refusal, refusal]);
});
