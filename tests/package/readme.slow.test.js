import { expect, onTestFinished, test } from "vitest";
import { createConsumer, firstExample } from "../support/consumer.js";

test("the packed tarball runs the README's first example as written", { timeout: 300_000 }, async () => {
  const consumer = createConsumer();
  onTestFinished(() => consumer.remove());
  await consumer.installTarball();

  const { code, output } = firstExample();
  consumer.write("example.mjs", code);
  expect(await consumer.run(process.execPath, ["example.mjs"])).toEqual({ stdout: output, stderr: "" });
});
