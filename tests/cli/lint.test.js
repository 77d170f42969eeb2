import { expect, test } from "vitest";
import { toolmock } from "../support/cli.js";

const files = {
  "good.json": { name: "Good" },
  "bad.json": '{\n  "name": "Bad",\n  "tols": {}\n}',
  "one.json": { scenario: "One", sets: ["bad.json"] },
  "two.json": { scenario: "Two", sets: ["good.json", "bad.json"] },
};
const lint = (...args) => toolmock(["lint", ...args], { files });

test("clean files exit 0", () => {
  expect(lint("good.json")).toEqual({ status: 0, stdout: "No problems found.\n", stderr: "" });
});

test("an error exits 1 with its file, line, column and remedy", () => {
  expect(lint("good.json", "bad.json")).toEqual({
    status: 1,
    stdout:
      'bad.json:3:3: error: "tols" is not a field of a set [unknown-field]\n    Did you mean "tools"?\n1 error.\n',
    stderr: "",
  });
});

test("a set that several scenarios list is reported once", () => {
  const { status, stdout } = lint(...Object.keys(files), "--json");
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject([{ file: "bad.json", line: 3, column: 3, pointer: "/tols" }]);
});

test.each(["gone.json", "."])("the unreadable file %s exits 2", (file) => {
  expect(lint(file)).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(`cannot read ${file}:`),
  });
});

test("the examples are clean", () => {
  const examples = ["usual", "branch-closed", "scenario"].map((name) => `examples/library/${name}.json`);
  expect(toolmock(["lint", "--strict", ...examples])).toMatchObject({ status: 0, stderr: "" });
});
