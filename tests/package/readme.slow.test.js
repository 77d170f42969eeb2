import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { createConsumer, readmeBlocks, standaloneExample } from "../support/consumer.js";

const consumer = createConsumer();
afterAll(() => consumer.remove());

beforeAll(async () => {
  await consumer.installTarball();
  cpSync(fromRoot("examples/refund-agent"), join(consumer.folder, "agent"), { recursive: true });
  mkdirSync(join(consumer.folder, "agent/node_modules"));
  for (const name of ["ai", "zod"])
    symlinkSync(fromRoot("node_modules", name), join(consumer.folder, "agent/node_modules", name));
  consumer.write("agent/package.json", '{ "type": "module" }');
}, 300_000);

const [agentTest, changesCheck] = readmeBlocks("js");

test("the packed tarball passes the README's agent test as written", async () => {
  consumer.write("agent/readme.js", agentTest);
  expect((await consumer.run(process.execPath, ["agent/readme.js"])).stdout).toMatch(/pass 1\n. fail 0/);
});

test("the README's records change as it says, for that agent", async () => {
  const imports = `import assert from "node:assert/strict"; import { loadMocks } from "toolmock/node";`;
  const [load, , assertion] = changesCheck.split("\n");
  const withRecords = agentTest
    .replace(/const mocks = .*(\n +mocks\.on.*)+/, () => load)
    .replace(/mocks\.verify.*/, () => assertion);
  expect(withRecords).not.toContain("mocks.on");
  consumer.write("shop.yaml", readmeBlocks("yaml")[0]);
  consumer.write("agent/records.js", imports + withRecords);
  expect((await consumer.run(process.execPath, ["agent/records.js"])).stdout).toMatch(/pass 1\n. fail 0/);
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
