import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { createConsumer, readmeBlocks, standaloneExample } from "../support/consumer.js";

const consumer = createConsumer();
afterAll(() => consumer.remove());

beforeAll(async () => {
  await consumer.installTarball();
  cpSync(fromRoot("examples/refund-agent"), join(consumer.folder, "agent"), { recursive: true });
  for (const name of ["openai", "vitest"])
    symlinkSync(fromRoot("node_modules", name), join(consumer.folder, "node_modules", name));
  consumer.write("agent/package.json", '{ "type": "module" }');
}, 300_000);

const [agentTest, changesCheck] = readmeBlocks("js");

test("the packed tarball passes the README's agent test as written", async () => {
  consumer.write("agent/agent.test.js", agentTest);
  const vitest = [fromRoot("node_modules/vitest/vitest.mjs"), "run", "--root", "agent"];
  const replayOnly = { TOOLMOCK_RECORD: "none", OPENAI_BASE_URL: undefined };
  expect((await consumer.run(process.execPath, vitest, replayOnly)).stdout).toMatch(/Tests +1 passed/);
});

test("the README's records change as it says", async () => {
  const imports = `import assert from "node:assert/strict"; import { loadMocks } from "toolmock/node";`;
  const refund = `mocks.call("refund", { order: "A-17", cents: 1999 });`;
  consumer.write("shop.yaml", readmeBlocks("yaml")[0]);
  consumer.write("agent/records.js", imports + changesCheck.replace("// Run the agent, and then:", refund));
  expect(await consumer.run(process.execPath, ["agent/records.js"])).toEqual({ stdout: "", stderr: "" });
});

test("the README shows the sweep's own grid", async () => {
  const { stdout } = await consumer.run(process.execPath, [fromRoot("examples/booking-agent/run.js")]);
  expect(stdout).toContain(readmeBlocks("text")[0]);
});

test("the README's miss is explained as shown", async () => {
  const { code, output } = standaloneExample();
  consumer.write("example.mjs", code);
  expect(await consumer.run(process.execPath, ["example.mjs"])).toEqual({ stdout: output, stderr: "" });
});
