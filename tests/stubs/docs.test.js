import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { runScript } from "../support/cli.js";

test.for(["api", "stubs", "functions", "evidence"])(
  "the first example of docs/%s.md prints what it says",
  (page) => {
    const [, code] = /^```js\n(.*?)^```/ms.exec(readFileSync(fromRoot(`docs/${page}.md`), "utf8"));
    const said = Array.from(code.matchAll(/^console\.log.*; \/\/ (.*\n)/gm), ([, line]) => line);
    expect(said).not.toEqual([]);
    expect(runScript(code)).toEqual({ status: 0, stdout: said.join(""), stderr: "" });
  },
);
