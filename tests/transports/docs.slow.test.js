import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { runScript } from "../support/cli.js";
import { realServer } from "../support/services.js";

const examples = ["docs/http.md", "docs/routes.md", "docs/mcp.md"].flatMap((page) =>
  [...readFileSync(fromRoot(page), "utf8").matchAll(/^```js\n([^]*?)^```\n(?:\n```text\n([^]*?)^```)?/gm)]
    .filter(([, , output]) => output)
    .map(([, code, output], index) => [page, index + 1, code, output]),
);

test.each(examples)("%s shows the output of its example %i", async (_page, _number, code, output) => {
  // If a mock let a request out, it would reach only this stand-in.
  const { url } = await realServer();
  const atStandIn = (text) => text.replaceAll("https://library.example", url);
  expect(runScript(atStandIn(code))).toEqual({ status: 0, stdout: atStandIn(output), stderr: "" });
});
