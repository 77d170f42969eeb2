import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { createConsumer } from "../support/consumer.js";

const consumer = createConsumer();
afterAll(() => consumer.remove());

const LINKED = ["vitest", "undici", "stripe", "@octokit/rest", "@slack/web-api", "@aws-sdk/client-dynamodb"];

beforeAll(async () => {
  await consumer.installTarball();
  consumer.write("package.json", '{ "type": "module" }');
  cpSync(fromRoot("tests/network/fixtures"), join(consumer.folder, "suite"), { recursive: true });
  cpSync(fromRoot("examples/vendor-agent"), join(consumer.folder, "example"), { recursive: true });
  for (const name of [...LINKED, "@jest/test-sequencer"]) {
    const link = join(consumer.folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(fromRoot("node_modules", name), link);
  }
}, 300_000);

const commands = {
  Vitest: (folder) => [
    fromRoot("node_modules/vitest/vitest.mjs"),
    "run",
    "--reporter=json",
    `--root=${folder}`,
  ],
  Jest: (folder) => [
    ...(folder === "example" ? ["--experimental-vm-modules"] : []),
    fromRoot("node_modules/jest/bin/jest.js"),
    `--config=${folder}/jest.config.json`,
    "--json",
    "--runInBand",
  ],
};

/** Both runners write the same JSON report. */
async function testsRunBy(runner, folder) {
  const report = join(consumer.folder, `${runner}-${folder}.json`);
  await consumer
    .run(process.execPath, [...commands[runner](folder), `--outputFile=${report}`])
    .catch(() => {});
  return JSON.parse(readFileSync(report, "utf8")).testResults.flatMap((file) =>
    file.assertionResults.length > 0 ? file.assertionResults : [{ title: file.message }],
  );
}

test.each([
  ["Vitest", 23],
  ["Jest", 27],
])("under %s, one mockNetwork call serves every test of a file", async (runner, count) => {
  const tests = await testsRunBy(runner, "suite");
  const due = ({ title }) => (title.startsWith("fails:") ? "failed" : "passed");
  expect(tests.filter((one) => one.status !== due(one))).toEqual([]);
  expect(tests).toHaveLength(count);
  expect(tests.find(({ status }) => status === "failed").failureMessages[0]).toContain("/name is blocked");
});

test("it works under node:test, from require", async () => {
  expect((await consumer.run(process.execPath, ["suite/node-test.cjs"])).stdout).toMatch(/pass 1\n. fail 0/);
});

test.each(Object.keys(commands))(
  "the vendors' example passes from the packed package under %s",
  async (runner) => {
    const tests = await testsRunBy(runner, "example");
    expect(tests.filter(({ status }) => status !== "passed")).toEqual([]);
    expect(tests).toHaveLength(4);
  },
);
