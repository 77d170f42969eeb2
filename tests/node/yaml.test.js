import { join } from "node:path";
import { createMocks } from "toolmock";
import { lintFiles, loadMocks, readSet } from "toolmock/node";
import { expect, test } from "vitest";
import { folderWith, toolmock } from "../support/cli.js";

const fileWith = (text, name = "set.yaml") => join(folderWith({ [name]: text }), name);
const answering = (body) => `name: Shop\ntools:\n  price:\n    otherwise:\n      ${body}\n`;
const bodyOf = (body) => loadMocks(fileWith(answering(body))).call("price").response.body;

test.each([
  [
    "json: { n: 1.50, big: 9007199254740993, e: 1E3, z: -0.0 }",
    '{"n":1.50,"big":9007199254740993,"e":1E3,"z":-0.0}',
  ],
  ["json: [.50, +7, 2., 0x1F, '02134']", '[0.50,7,2.0,31,"02134"]'],
  ["json: { 2: b, 1: a, 1.50: c, __proto__: d }", '{"2":"b","1":"a","1.50":"c","__proto__":"d"}'],
  ["json: [no, 2027-01-31, ~, true, { a }]", '["no","2027-01-31",null,true,{"a":null}]'],
  [
    "json: { a: &a { x: 1, y: 2 }, b: { y: 3, <<: *a }, c: *a }",
    '{"a":{"x":1,"y":2},"b":{"y":3,"x":1},"c":{"x":1,"y":2}}',
  ],
  ["text: |\n        two\n        lines", "two\nlines\n"],
])("%s is served as written", (written, body) => {
  expect(bodyOf(written)).toBe(body);
});

test("a byte order mark, CRLF and comments change nothing", () => {
  const text = `\uFEFF# Prices\n---\n${answering("text: nine # in euros")}`.replaceAll("\n", "\r\n");
  expect(loadMocks(fileWith(text, "set.YML")).call("price").response.body).toBe("nine");
});

test.each([
  ["text: {{name}}", 5, 13, '"{{name}}"'],
  ["text: Error: sold out", 5, 13, '": " must be in quotes'],
  ['text: "\\d+"', 5, 14, "single quotes"],
  ["text: *starred*", 5, 13, "in quotes"],
  ["text: @ann", 5, 13, "in quotes"],
  ["text: !important", 5, 13, "is a tag"],
  ["json: { zip: 02134 }", 5, 20, "If it is a number, write 2134"],
  ["json: +4712345678", 5, 13, "in quotes"],
  ["json: .inf", 5, 13, "in quotes"],
  ["text: a\n      text: b", 6, 7, "Remove one"],
  ["text: a\n\tisError: true", 6, 1, "Indent with spaces"],
  ["text: a\n---\nname: Other", 6, 1, "a file of its own"],
  ["json: &a [*a]", 5, 17, "limit is fixed"],
  ["txet: a", 5, 7, 'Did you mean "text"'],
  ["delayMs: soon", 5, 16, ""],
])("%j is refused at %i:%i, with help that fits", (written, line, column, help) => {
  const file = fileWith(answering(written));
  const expected = { file, line, column, help: expect.stringContaining(help) };
  expect(lintFiles(file)).toMatchObject([expected]);
  for (const read of [loadMocks, readSet])
    expect(() => read(file)).toThrow(`${file}:${line}:${column}: error`);
});

test("a scenario in YAML lists sets of both kinds, and places the faults of each", () => {
  const scenario = (inline) =>
    `scenario: Sale\nsets:\n  - set.yaml\n  - more.json\n  - name: Inline\n    ${inline}\n`;
  const folder = folderWith({
    "good.yaml": scenario("tools: { stock: { otherwise: { json: 3.0 } } }"),
    "bad.yaml": `${scenario("tols: {}")}  - gone.yaml\n`,
    "set.yaml": answering("text: nine"),
    "more.json": { name: "More" },
  });
  const mocks = loadMocks(join(folder, "good.yaml"));
  expect(["price", "stock"].map((tool) => mocks.call(tool).response.body)).toEqual(["nine", "3.0"]);
  const { stdout } = toolmock(["lint", "bad.yaml"], { cwd: folder });
  expect(stdout.match(/^bad.yaml:\d+:\d+: error/gm).sort()).toEqual([
    "bad.yaml:6:5: error",
    "bad.yaml:7:5: error",
  ]);
});

test("readSet gives a YAML set to createMocks", () => {
  expect(createMocks(readSet(fileWith(answering("json: 1.50")))).call("price").response.body).toBe("1.50");
});

test.for([200, 5000])("YAML that nests %i deep is past a limit, and is no syntax error", (depth) => {
  const file = fileWith(`name: Deep\nmeta: ${"[".repeat(depth)}${"]".repeat(depth)}`);
  expect(lintFiles([file])).toMatchObject([{ code: "limit" }]);
});
