import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium, serveFolder } from "../support/browser.js";
import { checks } from "./runner.js";

const page = `<!doctype html>
<script type="module">
  import * as toolmock from "/dist/esm/browser.js";
  import { runCorpus } from "/tests/conformance/runner.js";
  window.summary = runCorpus(toolmock);
</script>`;

test("the corpus passes in Chromium", async () => {
  const site = await serveFolder(fileURLToPath(new URL("../..", import.meta.url)), { "/index.html": page });
  onTestFinished(() => site.close());
  const browser = await launchChromium();
  onTestFinished(() => browser.close());

  const tab = await browser.newPage();
  const errors = [];
  tab.on("pageerror", (error) => errors.push(error.message));
  await tab.goto(site.url, { timeout: 0 });
  expect(errors).toEqual([]);
  expect(await tab.evaluate("window.summary")).toEqual({ passed: checks.length, failures: [] });
});
