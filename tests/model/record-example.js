// Records examples/refund-agent from a stand-in model. Run it with Node to replace the example's committed recording.

import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { modelStandIn } from "../support/model-stand-in.js";

export const EXAMPLE = fromRoot("examples/refund-agent");
export const RECORDINGS = "__models__/agent.test";
export const VITEST = [fromRoot("node_modules/vitest/vitest.mjs"), "run"];
const PROVIDER = "https://api.openai.com";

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

/** Copies the example without its recording. The copy names the stand-in, so it can reach no provider. */
export function copyForStandIn(folder, url) {
  cpSync(EXAMPLE, folder, { recursive: true, filter: (path) => !path.includes("__models__") });
  const test = join(folder, "agent.test.js");
  writeFileSync(test, readFileSync(test, "utf8").replace(PROVIDER, url));
  writeFileSync(join(folder, "vitest.config.js"), "export default {};\n");
  return { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "stand-in-key-4Xw9Lq2" };
}

/** The recordings in a folder by name, with the provider's origin in place of the stand-in's. */
export function recordingsIn(folder) {
  const read = (name) =>
    readFileSync(join(folder, RECORDINGS, name), "utf8").replaceAll("http://127.0.0.1", PROVIDER);
  return Object.fromEntries(readdirSync(join(folder, RECORDINGS)).map((name) => [name, read(name)]));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const model = await refundModel();
  // Inside the checkout, the copy finds toolmock by the package's own name.
  const folder = mkdtempSync(fromRoot("examples/recording-"));
  try {
    const env = { ...process.env, ...copyForStandIn(folder, model.url), TOOLMOCK_RECORD: "all" };
    await promisify(execFile)(process.execPath, VITEST, { cwd: folder, env });
    rmSync(join(EXAMPLE, RECORDINGS), { recursive: true, force: true });
    mkdirSync(join(EXAMPLE, RECORDINGS), { recursive: true });
    for (const [name, text] of Object.entries(recordingsIn(folder)))
      writeFileSync(join(EXAMPLE, RECORDINGS, name), text);
  } finally {
    rmSync(folder, { recursive: true });
    await model.close();
  }
}
