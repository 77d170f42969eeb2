import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { createConsumer } from "../support/consumer.js";
import { realServer } from "../support/services.js";
import { copyForStandIns, EXAMPLE, recordingsIn, refundModel, VITEST } from "./record-example.js";

const consumer = createConsumer();
afterAll(() => consumer.remove());

beforeAll(async () => {
  await consumer.installTarball();
  for (const name of ["openai", "vitest"])
    symlinkSync(fromRoot("node_modules", name), join(consumer.folder, "node_modules", name));
  consumer.write("package.json", '{ "type": "module" }');
}, 300_000);

const runSuite = (folder, env) =>
  consumer.run(process.execPath, [...VITEST, "--root", folder], { CI: "", TOOLMOCK_RECORD: "", ...env });

test("the example records once against a stand-in, and then passes in CI with that stopped", async () => {
  const model = await refundModel();
  const folder = join(consumer.folder, "fresh");
  const shop = await realServer();
  const env = copyForStandIns(folder, { modelUrl: model.url, shopUrl: shop.url });
  const recording = await runSuite("fresh", env).finally(() => model.close());
  expect(recording.stdout).toContain("4 passed");
  const recorded = recordingsIn(folder);
  const turns = Object.values(recorded).flatMap((text) => JSON.parse(text).turns);
  expect(turns).toHaveLength(model.seen.length);
  expect(JSON.stringify(recorded)).not.toContain(env.OPENAI_API_KEY);

  const inCi = { ...env, OPENAI_API_KEY: "none", CI: "true" };
  expect((await runSuite("fresh", inCi)).stdout).toContain("4 passed");
  expect(recordingsIn(folder)).toEqual(recorded);
  expect(shop.seen).toEqual([]);

  const undated = (recordings) => JSON.stringify(recordings).replaceAll(/\d{4}-\d\d-\d\d(T[\d:]+Z)?/g, "");
  expect(undated(recordingsIn(EXAMPLE)), "Run: node tests/model/record-example.js").toBe(undated(recorded));

  const agent = readFileSync(join(folder, "agent.js"), "utf8");
  consumer.write(
    "fresh/agent.js",
    agent.replace("Look an order up before each try at a refund.", "Refund everything."),
  );
  await expect(runSuite("fresh", inCi)).rejects.toThrow(/\+ sent: .*Refund everything\.[^]*4 failed/);
}, 240_000);

test("the example passes in CI with its committed recording, and sends nothing", async () => {
  const model = await realServer();
  const shop = await realServer();
  const standIns = { modelUrl: model.url, shopUrl: shop.url, isRecorded: true };
  const env = copyForStandIns(join(consumer.folder, "committed"), standIns);
  expect((await runSuite("committed", { ...env, CI: "true" })).stdout).toContain("4 passed");
  expect([model.seen, shop.seen]).toEqual([[], []]);
});
