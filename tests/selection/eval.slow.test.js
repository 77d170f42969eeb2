import { expect, test } from "vitest";
import { toolmock } from "../support/cli.js";

const trial = (expected, calls, more) => ({
  expected: expected.map((tool) => ({ tool })),
  calls: calls.map((tool) => ({ tool })),
  ...more,
});
const trials = [
  trial(["find"], ["find"], { version: 1, name: "finds" }),
  trial(["pay"], ["refund"]),
  trial(["book"], ["hold"], { id: 7 }),
  trial(["book"], ["hold"]),
  trial(["a", "b", "c"], ["c", "b", "a"]),
];
const lines = (list) => list.map((item) => JSON.stringify(item)).join("\n");
const run = (content, ...flags) => toolmock(["eval", "t.json", ...flags], { files: { "t.json": content } });
const scored = (content, ...flags) => JSON.parse(run(content, "--json", ...flags).stdout);

test("it prints the failures, the totals and the tools most often confused", () => {
  const { status, stdout } = run(lines(trials));
  expect(status).toBe(1);
  expect(stdout).toContain("✗ t.json:2\n  wrong-tool       refund was called in place of pay");
  expect(stdout).not.toContain("finds");
  expect(stdout).toContain("Selection: 1 of 5 trials passed (20%)");
  expect(stdout).toContain(
    "confused\n  hold in place of book, 2 times\n  refund in place of pay, 1 time\n\nNo tool ran.",
  );
});

test("a list, and lines with a byte order mark and CRLF, score alike", () => {
  const { trials: listed, ...totals } = scored(trials);
  expect(listed.map(({ name }) => name).slice(0, 3)).toEqual(["finds", "t.json, trial 2", "7"]);
  expect(scored(`\ufeff${lines(trials).replaceAll("\n", "\r\n\r\n")}\r\n`)).toMatchObject(totals);
});

test("--min-pass sets the bar, and a trial's own order wins over --order", () => {
  expect([run(trials, "--min-pass", "20").status, run(trials, "--min-pass", "20.1%").status]).toEqual([0, 1]);
  expect(run(trials, "--min-pass", "0.9").stderr).toContain("It is a percentage");
  const swapped = [trial(["a", "b"], ["b", "x", "a"]), trial(["a", "b"], ["b", "a"], { order: "exact" })];
  expect(scored(swapped, "--order", "any", "--allow-extra").trials.map(({ pass }) => pass)).toEqual([
    true,
    false,
  ]);
});

test("numbers stay as written", () => {
  const line = (id) =>
    `{"expected":[{"tool":"t","raw":{"equals":{"id":9007199254740993}}}],"calls":[{"name":"t","arguments":{"id":${id}}}]}`;
  const { trials: both } = scored([line("9007199254740993"), line("9007199254740992")].join("\n"));
  expect(both.map(({ pass }) => pass)).toEqual([true, false]);
});

test("calls may come from a transcript, and schemas from --tools or the trial", () => {
  const call = { id: "1", type: "function", function: { name: "book", arguments: '{"slot":5}' } };
  const base = { expected: [{ tool: "book" }], transcript: [{ role: "assistant", tool_calls: [call] }] };
  const slotAs = (type) => [
    { name: "book", input_schema: { type: "object", properties: { slot: { type } } } },
  ];
  const files = { "t.json": [base, { ...base, tools: slotAs("integer") }], "tools.json": slotAs("string") };
  const { stdout } = toolmock(["eval", "t.json", "--tools", "tools.json", "--json"], { files });
  expect(JSON.parse(stdout).trials.map(({ results }) => results[0].verdict)).toEqual([
    "schema-invalid",
    "right",
  ]);
});

test.each([
  [
    "a misspelled field",
    lines([trials[0], { expected: [], cals: [] }]),
    /t\.json:2:16: error: "cals".*\n.*Did you mean "calls"/,
  ],
  ["a broken line", `${lines(trials)}\n{"expected"`, /t\.json:6:\d+: error: .*\[syntax\]/],
  ["a newer version", [{ version: 2 }], /newer than this release/],
  ["unusable tools", [trial([], [], { tools: 5 })], /t\.json, trial 1: at \/tools/],
  ["UTF-16", Buffer.from(`\ufeff${lines(trials)}`, "utf16le"), /UTF-16/],
  ["no trial", [], /holds no trial/],
])("%s is refused, and nothing is scored", (_, content, message) => {
  expect(run(content)).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});

test("a credential among wrong arguments is not printed", () => {
  const expected = [{ tool: "login", raw: { equals: { password: "right-horse" } } }];
  const { status, stdout } = run([
    { expected, calls: [{ tool: "login", args: { password: "wrong-horse" } }] },
  ]);
  expect([status, stdout]).toEqual([1, expect.stringContaining("password")]);
  expect(stdout).not.toContain("horse");
});
