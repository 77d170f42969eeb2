import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { capture, root } from "../../scripts/lib/shell.mjs";
import { createConsumer, standaloneExample } from "../support/consumer.js";

// npm clones the last commit and builds it from nothing, so changes that are not committed play no part.
test(
  "an install from a git URL runs the README's first example as written",
  { timeout: 1_800_000 },
  async () => {
    const consumer = createConsumer();
    onTestFinished(() => consumer.remove());
    await consumer.install(`git+${pathToFileURL(root)}#${capture("git", ["rev-parse", "HEAD"]).trim()}`);

    const { code, output } = standaloneExample();
    consumer.write("example.mjs", code);
    expect(await consumer.run(process.execPath, ["example.mjs"])).toEqual({ stdout: output, stderr: "" });
  },
);
