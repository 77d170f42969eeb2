import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, runScript } from "../support/cli.js";
import { codeBlocks } from "../support/consumer.js";

const blocksOf = (page, language) => codeBlocks(`docs/${page}.md`, language);

/** The output that an example states, in a comment after each `console.log`. */
const statedOutput = (code) =>
  Array.from(code.matchAll(/^console\.log.*; \/\/ (.*\n)/gm), ([, line]) => line).join("");

function expectExamplesToHold(examples) {
  const printing = examples.filter((code) => code.startsWith("import ") && statedOutput(code) !== "");
  expect(printing).not.toEqual([]);
  for (const code of printing)
    expect(runScript(code)).toEqual({ status: 0, stdout: statedOutput(code), stderr: "" });
}

test.for([
  "api",
  "stubs",
  "functions",
  "evidence",
  "timeline",
  "matching",
  "tools",
  "lint",
  "selection",
  "runtimes",
])("the examples of docs/%s.md print what they say", (page) => expectExamplesToHold(blocksOf(page, "js")));

test("the examples of docs/files.md print what they say, with the page's own YAML", () => {
  const file = join(folderWith({ "weather.yaml": blocksOf("files", "yaml")[0] }), "weather.yaml");
  expectExamplesToHold(
    blocksOf("files", "js").map((code) => code.replace('"weather.yaml"', JSON.stringify(file))),
  );
});
