import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createMocks, MockSetError } from "toolmock";
import { lintFiles, loadMocks, readSet } from "toolmock/node";
import { describe, expect, test } from "vitest";
import { folderWith } from "../support/cli.js";

const answering = (text) => ({ name: text, tools: { t: { otherwise: { text } } } });
const bodyOf = (mocks, tool = "t") => mocks.match(tool).response?.body;

function project(files) {
  const folder = folderWith(files);
  return (name) => join(folder, name);
}

function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}

describe("loadMocks", () => {
  test("takes tools as a file's path or URL, or as their text", () => {
    const path = project({
      "tools.yaml": "- name: t\n  parameters: { required: [id] }\n",
      "bad.json": "[1,\n}",
    });
    const text = '[{ "name": "t", "parameters": { "required": ["id"] } }]';
    for (const tools of [path("tools.yaml"), pathToFileURL(path("tools.yaml")), text]) {
      const mocks = loadMocks([], { tools, policy: {} });
      mocks.call("t", {});
      expect(mocks.calls[0].schema.valid).toBe(false);
    }
    expect(thrownBy(() => loadMocks([], { tools: path("none.yaml") })).code).toBe("unreadable-file");
    expect(lintFiles([], { tools: path("bad.json") })).toMatchObject([{ file: path("bad.json"), line: 2 }]);
  });

  test("tries files in the order given, as paths or URLs", () => {
    const path = project({ "a é.json": answering("a"), "s.json": { scenario: "S", sets: [answering("s")] } });
    expect(bodyOf(loadMocks(pathToFileURL(path("a é.json"))))).toBe("a");
    expect(bodyOf(loadMocks([path("a é.json"), path("s.json")]))).toBe("a");
    expect(bodyOf(loadMocks([path("s.json"), path("a é.json")]))).toBe("s");
  });

  test("finds a scenario's files relative to it", () => {
    const path = project({
      "sets/a.json": answering("a"),
      "flows/b.json": answering("b"),
      "flows/s.json": {
        scenario: "S",
        sets: ["../sets/a.json"],
        steps: [{ name: "__proto__", sets: ["b.json"] }],
      },
    });
    const mocks = loadMocks(path("flows/s.json"));
    expect(bodyOf(mocks)).toBe("a");
    mocks.step("__proto__");
    expect(bodyOf(mocks)).toBe("b");
  });

  test("keeps the numbers of inline sets and policies as written", () => {
    const json = '{"2":1.50,"1":9007199254740993}';
    const path = project({
      "s.json": `{ "scenario": "S", "sets": [{ "name": "A", "tools": { "t": { "otherwise": { "json": ${json} } } } }],
        "policy": { "json": ${json} }, "policies": { "__proto__": { "json": [${json}] } } }`,
    });
    const mocks = loadMocks(path("s.json"));
    expect(["t", "other", "__proto__"].map((tool) => bodyOf(mocks, tool))).toEqual([json, json, `[${json}]`]);
  });

  test("lets options win over the scenario, name by name", () => {
    const steps = ["x", "y"].map((name) => ({ name, sets: [answering(name)] }));
    const policies = { p: { text: "p" }, q: { text: "q" } };
    const path = project({ "s.json": { scenario: "S", steps, policy: "live", policies } });
    const options = { policy: "block", policies: { p: { text: "mine" } }, steps: { x: [answering("mine")] } };
    const mocks = loadMocks(path("s.json"), options);
    expect([bodyOf(mocks, "p"), bodyOf(mocks, "q"), mocks.match("t").outcome]).toEqual([
      "mine",
      "q",
      "blocked",
    ]);
    expect(["x", "y"].map((name) => (mocks.step(name), bodyOf(mocks)))).toEqual(["mine", "y"]);
    expect(() => loadMocks(path("s.json"), { polciy: "live" })).toThrow('no option "polciy"');
  });

  test("reads files saved with a BOM and CRLF", () => {
    const saved = (value) => `\uFEFF${JSON.stringify(value, null, 2).replaceAll("\n", "\r\n")}`;
    const path = project({
      "a.json": saved(answering("é")),
      "s.json": saved({ scenario: "S", sets: ["a.json"] }),
    });
    expect(bodyOf(loadMocks(path("s.json")))).toBe("é");
  });

  test("reports all errors together, each in its own file", () => {
    const path = project({
      "a.json": '{\n  "name": "A",\n}',
      "s.json": [
        '{ "scenario": "S",',
        '  "sets": ["gone.json", "a.json", { "name": "B", "x": 1,',
        '    "y": 2 }],',
        '  "steps": [{ "name": "one", "sets": [{ "name": "" }] }] }',
      ].join("\n"),
    });
    const error = thrownBy(() => loadMocks(path("s.json")));
    expect(error).toBeInstanceOf(MockSetError);
    expect(error.diagnostics).toMatchObject([
      { file: path("s.json"), code: "unreadable-file", pointer: "/sets/0", line: 2, column: 12 },
      { file: path("a.json"), code: "syntax" },
      { file: path("s.json"), code: "unknown-field", pointer: "/sets/2/x", line: 2, column: 50 },
      { file: path("s.json"), code: "unknown-field", pointer: "/sets/2/y", line: 3, column: 5 },
      { file: path("s.json"), code: "bad-value", pointer: "/steps/0/sets/0/name", line: 4, column: 49 },
    ]);
    expect(error.message).toContain(`${path("s.json")}:2:12: error: cannot read ${path("gone.json")}`);
    expect(lintFiles(path("s.json"))).toEqual(error.diagnostics);
  });

  test.each([
    ["a misspelled field", { scenario: "S", set: [] }, "unknown-field", 'Did you mean "sets"?'],
    ["a newer version", { version: 2, scenario: "S" }, "version", "Upgrade toolmock."],
    ["a bad policy", { scenario: "S", policy: "allow" }, "bad-value", "s.json:3:13"],
    ["a comment", '// mine\n{ "scenario": "S" }', "syntax", "comment"],
    ["UTF-16", Buffer.from('\uFEFF{ "scenario": "S" }', "utf16le"), "syntax", "UTF-16"],
  ])("refuses a scenario with %s", (_, content, code, message) => {
    const error = thrownBy(() => loadMocks(project({ "s.json": content })("s.json")));
    expect(error).toMatchObject({ code, message: expect.stringContaining(message) });
  });

  test("blames the options, not a file, for a bad option", () => {
    const error = thrownBy(() =>
      loadMocks(project({ "a.json": answering("a") })("a.json"), { policy: "allow" }),
    );
    expect(error.message).toContain("option /policy: error:");
    expect(error.diagnostics[0].file).toBeUndefined();
  });
});

test("readSet gives what createMocks takes, or names the file that is missing", () => {
  const path = project({ "a.json": answering("a") });
  expect(bodyOf(createMocks(readSet(path("a.json"))))).toBe("a");
  expect(thrownBy(() => readSet(path("b.json")))).toMatchObject({
    code: "unreadable-file",
    message: `cannot read ${path("b.json")}: no such file or directory`,
  });
});
