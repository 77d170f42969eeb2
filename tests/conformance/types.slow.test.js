// The type `MockSet` against the engine: TypeScript compiles each set that we have as a literal of that type.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { lint } from "toolmock";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { folderWith } from "../support/cli.js";

/** Errors that depend on what else is loaded, and say nothing of a set's own shape. */
const OF_OTHER_INPUT = ["unknown-table", "unknown-key", "missing-clock"];
/** Errors that a type can show. Rules between fields, such as that `update` needs `find`, are left to the engine. */
const OF_SHAPE = [
  /^unknown-field (?!.*a group with)/,
  /^unknown-comparison /,
  /^missing-field "(name|respond|arg|op|from|in|code|message)"/,
  /^bad-value expected (a list|an object|a boolean|text) but/,
];

function textsIn(folder, extension) {
  return readdirSync(fromRoot(folder), { recursive: true })
    .filter((name) => name.endsWith(extension) && !name.includes("node_modules"))
    .map((name) => readFileSync(fromRoot(folder, name), "utf8"));
}

function parsed(json) {
  try {
    return typeof json === "string" ? JSON.parse(json) : json;
  } catch {
    return undefined;
  }
}

const inSet = (one) => ({ name: "A", tools: { t: { cases: [{ respond: {}, ...one }] } } });

const corpus = textsIn("tests/conformance", ".json")
  .flatMap(parsed)
  .flatMap((entry) => entry.sets?.map(parsed) ?? [inSet(parsed(entry.case))]);
const manual = [...textsIn("docs", ".md"), readFileSync(fromRoot("README.md"), "utf8")]
  .flatMap((page) => Array.from(page.matchAll(/^```json\n(.*?)^```/gms), ([, json]) => parsed(json)))
  .map((value) => (value?.respond ? inSet(value) : value));
const examples = textsIn("examples", ".json").map(parsed);

function errorsOf(set) {
  return lint(JSON.stringify(set))
    .filter(({ severity, code }) => severity === "error" && !OF_OTHER_INPUT.includes(code))
    .map(({ code, message }) => `${code} ${message}`);
}

/** The sets that do not compile. */
function refusedByType(sets) {
  const lines = sets.map((set) => `take(${JSON.stringify(set).replaceAll(/[\u2028\u2029]/g, "")});`);
  const types = JSON.stringify(fromRoot("dist/esm/index.js"));
  const cwd = folderWith({
    "sets.mts": `${lines.join("\n")}\ndeclare function take(set: import(${types}).MockSet): void;`,
    "tsconfig.json": {
      compilerOptions: { module: "nodenext", strict: true, skipLibCheck: true, noEmit: true },
    },
  });
  const { stdout } = spawnSync(process.execPath, [fromRoot("node_modules/typescript/bin/tsc")], {
    cwd,
    encoding: "utf8",
  });
  const refused = new Set(Array.from(stdout.matchAll(/^sets\.mts\((\d+),/gm), ([, line]) => line - 1));
  return sets.filter((_, index) => refused.has(index));
}

// A literal in the short form must spell a comparison as the manual's table does. A type that took any key with `_`
// would also take the common mistake `{ user: { first_name: "Ann" } }`.
test.each([
  ["corpus", corpus, 500, [inSet({ when: { x: { ">=": 2, is_not: 3 } } })]],
  ["manual", manual, 3, []],
  ["examples", examples, 5, []],
])("every valid set of the %s is a MockSet", (_, sets, least, refused) => {
  const valid = sets.filter((set) => set && errorsOf(set).length === 0);
  expect(valid.length).toBeGreaterThanOrEqual(least);
  expect(refusedByType(valid)).toEqual(refused);
});

test("no set with a wrong field or type is a MockSet", () => {
  const invalid = corpus.filter(
    (set) => set && errorsOf(set).some((error) => OF_SHAPE.some((kind) => kind.test(error))),
  );
  expect(invalid.length).toBeGreaterThanOrEqual(40);
  const refused = refusedByType(invalid);
  expect(invalid.filter((set) => !refused.includes(set))).toEqual([]);
});
