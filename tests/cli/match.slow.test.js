import { describe, expect, test } from "vitest";
import { toolmock } from "../support/cli.js";

const set = `{ "name": "Shop", "tools": {
  "find": { "cases": [
    { "label": "Big id", "when": [{ "arg": "id", "op": "eq", "value": 9007199254740993 }], "respond": { "json": 1.50 } }
  ] },
  "pay": { "kind": "http", "cases": [{ "respond": [{ "status": 429, "text": "wait" }, { "text": "paid" }] }] }
} }`;
const scenario = {
  scenario: "Checkout",
  sets: ["shop.json"],
  steps: [{ name: "down", sets: [{ name: "Down", tools: { pay: { otherwise: { fault: "reset" } } } }] }],
  policies: { clock: "live" },
};
const files = { "shop.json": set, "scenario.json": scenario };
const match = (args, input) => toolmock(["match", ...args], { files, input });
const decisions = ({ stdout }) => stdout.trim().split("\n").map(JSON.parse);

describe("one call", () => {
  test("prints what answered and the body", () => {
    expect(match(["shop.json", "--tool", "find", "--args", '{"id":9007199254740993}'])).toEqual({
      status: 0,
      stdout: 'find: case 0 "Big id" of set "Shop"\n1.50\n',
      stderr: "",
    });
  });

  test.each([
    [["--tool", "find"], "find: blocked. Add --explain to see why.\n"],
    [["--tool", "find", "--args", "{id"], expect.stringContaining("the arguments are not a JSON object")],
    [["--tool", "clock"], expect.stringContaining("would go live")],
    [["--tool", "fnid", "--explain"], expect.stringContaining('"find"')],
  ])("exits 1 when nothing answers %j", (args, stdout) => {
    expect(match(["scenario.json", ...args])).toEqual({ status: 1, stdout, stderr: "" });
  });

  test("an error that a set scripts is an answer", () => {
    const result = match(["scenario.json", "--tool", "pay", "--step", "down", "--json"]);
    expect(result.status).toBe(0);
    expect(decisions(result)).toMatchObject([{ step: "down", response: { fault: "reset" } }]);
  });
});

describe("calls on standard input", () => {
  test("are one conversation, whose steps can change", () => {
    const lines = ['{"tool":"pay"}', '{"step":"down"}', '{"tool":"pay"}', '{"step":null,"tool":"pay"}'];
    const result = match(["scenario.json", "--json", "--explain"], lines.join("\n"));
    expect(result.status).toBe(0);
    expect(decisions(result).map(({ set, response }) => [set, response.body])).toEqual([
      ["Shop", "wait"],
      ["Down", ""],
      ["Shop", "paid"],
    ]);
    expect(decisions(result)[0].text).toContain('"pay" is answered');
  });

  test("keep big numbers exact in either spelling, past a BOM, CRLF and blank lines", () => {
    const lines = [
      '\uFEFF{"tool":"find","args":{"id":9007199254740992}}',
      "",
      '{"tool":"find","args":{"id":9007199254740993}}',
      '{"name":"find","arguments":"{\\"id\\":9007199254740993}"}',
    ];
    const result = match(["shop.json", "--json"], lines.join("\r\n"));
    expect(decisions(result).map(({ outcome }) => outcome)).toEqual(["blocked", "case", "case"]);
    expect(result.status).toBe(1);
  });

  test.each([
    ['{"tool":"pay",}', /stdin:2:\d+: error: .*comma/],
    ['{"tool":"pay","arg":{}}', /stdin:2:15: error: "arg" is not a field.*\n.*Did you mean "args"/],
    ['{"args":{}}', /"tool" is missing/],
    ['{"step":"donw"}', /line 2 of standard input: There is no step named "donw"/],
  ])("stop at the unusable line %s", (line, message) => {
    const result = match(["scenario.json", "--json"], `{"tool":"pay"}\n${line}\n{"tool":"pay"}`);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
    expect(decisions(result)).toHaveLength(1);
  });

  test.each([
    ["UTF-16", Buffer.from('\uFEFF{"tool":"pay"}\r\n', "utf16le")],
    ["Windows-1252", Buffer.from('{"tool":"pay","args":{"city":"Zürich"}}', "latin1")],
  ])("in %s are named as such", (encoding, bytes) => {
    expect(match(["shop.json"], bytes)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(encoding),
    });
  });

  test("may hold a line separator inside a string", () => {
    const result = match(["shop.json", "--json"], '{"tool":"é\u2028"}');
    expect(decisions(result)).toEqual([{ tool: "é\u2028", outcome: "blocked" }]);
  });
});

test.each([
  [["shop.json"], "standard input holds no call"],
  [["shop.json", "--args", "{}"], "no tool is named"],
  [["shop.json", "--tol", "pay"], "Did you mean --tool?"],
  [["--tool", "pay"], "missing required argument"],
  [["gone.json", "--tool", "pay"], "cannot read gone.json: no such file or directory"],
  [["scenario.json", "scenario.json", "--tool", "pay"], "are both scenarios"],
  [["scenario.json", "--tool", "pay", "--step", "up"], 'There is no step named "up"'],
])("exits 2 for %j", (args, message) => {
  expect(match(args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("exits 2 for a set with errors, and names their place", () => {
  const result = toolmock(["match", "a.json", "--tool", "t"], { files: { "a.json": '{\n  "name": 5\n}' } });
  expect(result).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining("a.json:2:11: error:") });
});
