import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { copyForStandIns, EXAMPLE, VITEST } from "../model/record-example.js";
import { createConsumer, readmeBlocks, standaloneExample } from "../support/consumer.js";
import { realServer } from "../support/services.js";

const consumer = createConsumer();
afterAll(() => consumer.remove());

beforeAll(async () => {
  await consumer.installTarball();
  for (const name of ["openai", "vitest"])
    symlinkSync(fromRoot("node_modules", name), join(consumer.folder, "node_modules", name));
  consumer.write("package.json", '{ "type": "module" }');
}, 300_000);

const [agentTest] = readmeBlocks("js");
const [timeline, sweepGrid] = readmeBlocks("text");

/** Runs the README's test on the example's agent, set and recording, with loopback stand-ins for their origins. */
async function runAgentTest(editAgent) {
  const standIns = {
    modelUrl: (await realServer()).url,
    shopUrl: (await realServer()).url,
    isRecorded: true,
  };
  const edit = (name, text) =>
    name === "agent.test.js" ? agentTest : name === "agent.js" ? editAgent(text) : text;
  const env = copyForStandIns(join(consumer.folder, "agent"), { ...standIns, edit });
  return consumer.run(process.execPath, [...VITEST, "--root", "agent"], { ...env, TOOLMOCK_RECORD: "none" });
}

test("the packed tarball passes the README's agent test, on the set that the README shows", async () => {
  expect((await runAgentTest((agent) => agent)).stdout).toMatch(/Tests +1 passed/);
  expect(readmeBlocks("yaml")[0]).toBe(`# shop.yaml\n${readFileSync(join(EXAMPLE, "shop.yaml"), "utf8")}`);
});

test("the README's timeline is what that test shows when the agent sends euros for cents", async () => {
  await expect(runAgentTest((agent) => agent.replace("euros * 100", "euros"))).rejects.toThrow(timeline);
});

test("the README shows the sweep's own grid", async () => {
  const { stdout } = await consumer.run(process.execPath, [fromRoot("examples/booking-agent/run.js")]);
  expect(stdout).toContain(sweepGrid);
});

test("the README's miss is explained as shown", async () => {
  const { code, output } = standaloneExample();
  consumer.write("example.mjs", code);
  expect(await consumer.run(process.execPath, ["example.mjs"])).toEqual({ stdout: output, stderr: "" });
});
