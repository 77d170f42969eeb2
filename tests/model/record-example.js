// Records examples/refund-agent from a stand-in model. Run it with Node to replace the example's committed recording.

import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { listen } from "../support/loopback.js";
import { modelStandIn } from "../support/model-stand-in.js";

export const EXAMPLE = fromRoot("examples/refund-agent");
export const RECORDINGS = "__models__/agent.test";
export const VITEST = [fromRoot("node_modules/vitest/vitest.mjs"), "run"];
const PROVIDER = "https://api.openai.com";
const SHOP = "https://shop.example";
const LOOPBACK = "http://127.0.0.1";

/** It looks the order up again after any failure. The third vague request gets a question in place of a refund. */
export function refundModel() {
  let vagueRequests = 0;
  return modelStandIn(({ prompt, results }) => {
    const { status, euros, refund, error } = JSON.parse(results.at(-1) ?? '{ "error": "nothing is known" }');
    if (error) return { tool: "get_order", args: { id: "A-17" } };
    if (refund || status === "refunded") return { text: "I have refunded 19.99 euros for order A-17." };
    if (status !== "lost") return { text: "Order A-17 was delivered, so I cannot refund it." };
    if (prompt.endsWith("...") && ++vagueRequests === 3)
      return { text: "It was lost. Would you like a refund?" };
    return { tool: "refund", args: { id: "A-17", euros } };
  });
}

/**
 * Copies the example with `modelUrl` and `shopUrl` in place of the origins that it names, so that even a broken guard
 * could reach only those stand-ins. `edit(name, text)` may change a file first. Gives the environment to run it in.
 */
export function copyForStandIns(folder, { modelUrl, shopUrl, isRecorded, edit = (_name, text) => text }) {
  const recordings = isRecorded
    ? readdirSync(join(EXAMPLE, RECORDINGS)).map((name) => `${RECORDINGS}/${name}`)
    : [];
  for (const name of ["agent.js", "agent.test.js", "shop.yaml", ...recordings]) {
    // A recording leaves out the port of a loopback server.
    const model = name.startsWith(RECORDINGS) ? LOOPBACK : modelUrl;
    const text = edit(name, readFileSync(join(EXAMPLE, name), "utf8"));
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text.replaceAll(PROVIDER, model).replaceAll(SHOP, shopUrl));
  }
  writeFileSync(join(folder, "vitest.config.js"), "export default {};\n");
  return { OPENAI_BASE_URL: `${modelUrl}/v1`, OPENAI_API_KEY: "stand-in-key-4Xw9Lq2" };
}

/** The recordings in a folder by name, with the provider's origin in place of the stand-in's. */
export function recordingsIn(folder) {
  const read = (name) => readFileSync(join(folder, RECORDINGS, name), "utf8").replaceAll(LOOPBACK, PROVIDER);
  return Object.fromEntries(readdirSync(join(folder, RECORDINGS)).map((name) => [name, read(name)]));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const model = await refundModel();
  const shop = await listen((_request, response) => response.destroy());
  // Inside the checkout, the copy finds toolmock by the package's own name.
  const folder = mkdtempSync(fromRoot("examples/recording-"));
  try {
    const env = {
      ...process.env,
      ...copyForStandIns(folder, { modelUrl: model.url, shopUrl: shop.url }),
      TOOLMOCK_RECORD: "all",
    };
    await promisify(execFile)(process.execPath, VITEST, { cwd: folder, env });
    rmSync(join(EXAMPLE, RECORDINGS), { recursive: true, force: true });
    mkdirSync(join(EXAMPLE, RECORDINGS), { recursive: true });
    for (const [name, text] of Object.entries(recordingsIn(folder)))
      writeFileSync(join(EXAMPLE, RECORDINGS, name), text);
  } finally {
    rmSync(folder, { recursive: true });
    await model.close();
    await shop.close();
  }
}
