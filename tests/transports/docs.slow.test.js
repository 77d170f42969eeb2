import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { runScript } from "../support/cli.js";

const examples = ["docs/http.md", "docs/mcp.md"].flatMap((page) =>
  [...readFileSync(fromRoot(page), "utf8").matchAll(/^```js\n([^]*?)^```\n(?:\n```text\n([^]*?)^```)?/gm)]
    .filter(([, , output]) => output)
    .map(([, code, output], index) => [page, index + 1, code, output]),
);

test.each(examples)("%s shows the output of its example %i", (_page, _number, code, output) => {
  expect(runScript(code)).toEqual({ status: 0, stdout: output, stderr: "" });
});
