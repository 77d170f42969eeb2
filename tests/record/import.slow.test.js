import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createMocks, importTranscript, lint } from "toolmock";
import { describe, expect, test, vi } from "vitest";
import { folderWith, toolmock } from "../support/cli.js";
import { dataPath, readData } from "../support/data.js";
import { chat, imported } from "./support.js";

describe("cases", () => {
  test("one for each distinct call, matched exactly but for key order and number spelling", () => {
    const { set, body } = imported(
      chat(
        ["get", '{"a":1,"b":"x"}', "same"],
        ["get", '{ "b": "x", "a": 1.0 }', "same"],
        ["get", { a: "1", b: "x" }, "other"],
      ),
      { name: "Run", from: "staging", at: new Date(0) },
    );
    const recorded = { at: "1970-01-01T00:00:00.000Z", from: "staging" };
    const cases = [
      { raw: { equals: { a: 1, b: "x" } }, respond: { text: "same" }, recorded },
      { raw: { equals: { a: "1", b: "x" } }, respond: { text: "other" }, recorded },
    ];
    expect(set).toEqual({ version: 1, name: "Run", tools: { get: { cases } } });
    expect([body("get", { a: 1, b: "X" }), body("get", { a: 1, b: "x", c: null })]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("differing results become a sequence that keeps its repeats, except at the end", () => {
    const results = ["wait", "wait", "done", "wait", "gone", "gone", "gone"];
    const { set, body } = imported(chat(...results.map((result) => ["poll", {}, result])));
    expect(set.tools.poll.cases[0].respond).toHaveLength(5);
    expect(results.map(() => body("poll"))).toEqual(results);
  });

  test("volatile arguments are ignored, for all tools or for one", () => {
    const args = (n) => ({ id: n, meta: { at: `t${n}` } });
    const calls = chat(["a", args(1), "1"], ["a", args(2), "2"], ["b", args(1), "3"], ["c", {}, "4"]);
    const { set, body, warnings } = imported(calls, { ignore: ["meta.at", "a:id", "typo"] });
    expect([
      body("a", args(8)),
      body("a", args(9)),
      body("b", { id: 1, meta: {} }),
      body("b", args(2)),
    ]).toEqual(["1", "2", "3", undefined]);
    expect(set.tools.c.cases[0].raw).toEqual({ equals: {} });
    expect(warnings).toEqual(['no call has the argument "typo" that was to be ignored']);
  });

  test("numbers that JavaScript would round stay exact, in a set that is plain JSON", () => {
    const calls = [
      '{"ids":[9007199254740993]}',
      '{"ids":[9007199254740992]}',
      '{"ids":["9007199254740993"]}',
      '{"x":1e400}',
      '{"x":0.10000000000000000001}',
    ];
    const { body } = imported(chat(...calls.map((args, index) => ["get", args, `r${index}`])));
    expect(calls.map((args) => body("get", args))).toEqual(["r0", "r1", "r2", "r3", "r4"]);
    expect([body("get", '{"ids":[9007199254740995]}'), body("get", { x: 0.1 })]).toEqual([
      undefined,
      undefined,
    ]);
    expect(body("get", { ids: [9007199254740993n] })).toBe("r0");
  });

  test("an ignored argument may be such a number", () => {
    const { body } = imported(chat(["get", '{"ns":1700000000000000001}', "ok"]), { ignore: ["ns"] });
    expect(body("get", { ns: 5 })).toBe("ok");
  });

  test("malformed argument text matches only itself, or is left out if it is long", () => {
    const long = `{"text":"${"😀(".repeat(20_000)}`;
    const calls = ['{"a": [1', "[1]", "a\\b\n^$", long, `${long}"}`, ""];
    const { body, set } = imported(chat(...calls.map((args, index) => ["get", args, `r${index}`])));
    expect(calls.map((args) => body("get", args))).toEqual(["r0", "r1", "r2", undefined, "r4", "r5"]);
    expect(body("get", '{"a": [1]}')).toBeUndefined();
    expect(lint(set).filter(({ severity }) => severity !== "info")).toEqual([]);
  });

  test("results replay byte for byte, and only objects and lists in text are taken for JSON", () => {
    const results = [
      '{"a": 1.50, "1": 9007199254740993}\n',
      '{"__proto__":{"a":1}}',
      "[]",
      "255.0",
      '"quoted"',
      "{not json",
      "",
      "{{a}}\r\n\0é",
      `${"[".repeat(200)}${"]".repeat(200)}`,
    ];
    const { mocks } = imported(chat(...results.map((result, n) => ["get", { n }, result])));
    const replies = results.map((_, n) => mocks.call("get", { n }).response);
    expect(replies.map(({ body }) => body)).toEqual(results);
    expect(replies.map(({ format }) => format)).toEqual([...Array(3).fill("json"), ...Array(6).fill("text")]);
    expect(imported(chat(["get", {}, "[]"]), { keepText: true }).set.tools.get.cases[0].respond).toEqual({
      text: "[]",
    });
  });

  test("__proto__ is only a name", () => {
    const { body, set } = imported(chat(["__proto__", '{"__proto__":{"polluted":1}}', "ok"]));
    expect(Object.keys(set.tools)).toEqual(["__proto__"]);
    expect([body("__proto__", '{"__proto__":{"polluted":1}}'), body("__proto__", {})]).toEqual([
      "ok",
      undefined,
    ]);
    expect({}.polluted).toBeUndefined();
  });

  test("limits are raised only as far as needed", () => {
    const many = Array.from({ length: 51 }, (_, n) => ["get", { n }, "ok"]);
    expect(imported(chat(...many.slice(1))).set.limits).toBeUndefined();
    expect(imported(chat(...many, ["big", {}, "é".repeat(40_000)])).set.limits).toEqual({
      cases: 51,
      bodyBytes: 80_000,
    });
  });

  test("a call past a fixed limit is left out with a warning, and the rest is kept", () => {
    const deep = `${'{"a":'.repeat(200)}1${"}".repeat(200)}`;
    const { set, warnings } = imported(
      chat(["get_deep", deep, "x"], ["get_huge", {}, "x".repeat(2 ** 24 + 1)], ["fine", {}, "x"]),
    );
    expect(Object.keys(set.tools)).toEqual(["fine"]);
    expect(warnings).toEqual([expect.stringContaining("16 MiB"), expect.stringContaining("128")]);
  });
});

describe("input", () => {
  const messages = chat(["get", { n: 1 }, "é"]);
  const lines = messages.map((message) => JSON.stringify(message));

  test.each([
    ["JSON Lines with a BOM, CRLF and blank lines", `\uFEFF${lines.join("\r\n\r\n")}\r\n`],
    ["bytes with a BOM", Buffer.from(`\uFEFF${JSON.stringify(messages, null, 2)}`)],
    ["JSON Lines that end in CR", lines.join("\r")],
    ["runs in wrappers", { runs: [{ id: 1, traj: messages }] }],
  ])("reads %s", (_name, input) => {
    expect(imported(input).body("get", { n: 1 })).toBe("é");
  });

  test.each([
    [`${lines[0]}\n\n{"role": oops}`, /^Line 3 of the transcript is not JSON.*column 10/s],
    ['[\n{"role": "user"},\n]', /not JSON or JSON Lines.*line [23]/s],
    [" \n", /is empty/],
    [Buffer.from(`\uFEFF${lines[0]}`, "utf16le"), /not UTF-8/],
    [undefined, /list of messages/],
    ["[".repeat(100_000) + "]".repeat(100_000), /nest/],
  ])("refuses bad input %#, naming the cause", (input, message) => {
    expect(() => importTranscript(input)).toThrow(message);
  });

  test("refuses bad options", () => {
    expect(() => importTranscript(messages, { ingore: [] })).toThrow('no option "ingore"');
    expect(() => importTranscript(messages, { ignore: "id" })).toThrow("must be a list");
    expect(() => importTranscript(messages, { at: "yesterday" })).toThrow(
      /^The set would not load.*ISO 8601.*$/,
    );
  });

  test("without listeners, removals and warnings go to standard error", () => {
    const error = vi.spyOn(console, "error").mockImplementation(() => {});
    importTranscript(chat(["login", { password: "hunter2" }, "ok"], ["get", {}]));
    expect(error.mock.calls.flat()).toEqual([
      'toolmock: left out 1 call of "get" with no result',
      'toolmock: removed a credential from "password" in the arguments of "login"',
    ]);
    error.mockRestore();
  });
});

describe("toolmock import", () => {
  const files = { "run.json": chat(["get", '{"id":9007199254740993,"api_key":"k-12345"}', "ok"]) };

  test("prints the set, with numbers as they were sent, and lists removals on standard error", () => {
    const { status, stdout, stderr } = toolmock(["import", "run.json", "--at", "2025-01-31"], { files });
    expect(status).toBe(0);
    expect(stdout).toContain('"id": 9007199254740993');
    expect(JSON.parse(stdout)).toMatchObject({
      name: "run",
      tools: { get: { cases: [{ recorded: { at: "2025-01-31", from: "run.json" } }] } },
    });
    expect(stderr).toContain('"api_key" in the arguments of "get"');
    expect(stdout + stderr).not.toContain("k-12345");
  });

  test("never overwrites unasked, and leaves nothing behind", () => {
    const cwd = folderWith({ ...files, "out.json": "mine", "bad.json": "{" });
    const refused = toolmock(["import", "run.json", "-o", "out.json"], { cwd });
    expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining("--force")]);
    const broken = toolmock(["import", "run.json", "bad.json", "-o", "out.json", "--force"], { cwd });
    expect([broken.status, broken.stderr]).toEqual([2, expect.stringContaining("bad.json: ")]);
    expect(toolmock(["import", "run.json", "-o", "out.json/x"], { cwd }).stderr).toContain(
      "error: cannot write",
    );
    expect(readFileSync(join(cwd, "out.json"), "utf8")).toBe("mine");
    expect(toolmock(["import", "run.json", "-o", "out.json", "--force"], { cwd }).status).toBe(0);
    expect(
      createMocks(readFileSync(join(cwd, "out.json"))).call("get", '{"id":9007199254740993}').outcome,
    ).toBe("case");
    expect(readdirSync(cwd)).toEqual(["bad.json", "out.json", "run.json"]);
  });

  test("reads standard input, and refuses a transcript with no calls", () => {
    expect(toolmock(["import", "-"], { input: JSON.stringify(files["run.json"]) }).status).toBe(0);
    const { status, stderr } = toolmock(["import", "-"], { input: '[{"role":"user","content":"hi"}]' });
    expect([status, stderr]).toEqual([2, expect.stringContaining("found no tool call")]);
  });
});

test("all 282 calls of tau-bench import and replay byte for byte", (context) => {
  const runs = JSON.parse(readData(context, "tau-bench/airline-runs.json"));
  // Each of these runs answers a call in the very next message.
  const callsOf = ({ traj }) =>
    traj.flatMap(({ tool_calls }, index) =>
      (tool_calls ?? []).map((call) => ({ ...call.function, result: traj[index + 1].content })),
    );
  const expectReplay = (mocks, calls) =>
    expect(calls.map((call) => mocks.call(call.name, call.arguments).response?.output)).toEqual(
      calls.map(({ result }) => result),
    );
  const all = runs.flatMap(callsOf);
  expect(all).toHaveLength(282);

  for (const run of runs) expectReplay(imported(run.traj).mocks, callsOf(run));
  const together = imported(runs);
  for (const run of runs) expectReplay(together.mocks.fork(), callsOf(run));
  expect([together.removed, together.warnings]).toEqual([[], []]);
  const fromFile = createMocks(toolmock(["import", dataPath("tau-bench/airline-runs.json")]).stdout);
  for (const run of runs) expectReplay(fromFile.fork(), callsOf(run));
  expect(lint(together.set).filter(({ severity }) => severity !== "info")).toEqual([]);
});
