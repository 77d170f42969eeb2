// Every limit at its edge, one past it, and far past it.

import { execFileSync } from "node:child_process";
import { createMocks, lint } from "toolmock";
import { describe, expect, test } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";

const MiB = 2 ** 20;
const most = { conditions: 1000, cases: 100_000, bodyBytes: 16 * MiB };
const set = (cases, limits) => ({ name: "limits", limits, tools: { t: { cases } } });
const copies = (count, item) => Array.from({ length: count }, () => item);
const matching = (value) => ({ when: [{ arg: "x", op: "matches", value }], respond: {} });
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const errors = (input) => [
  ...new Set(
    lint(input)
      .filter((it) => it.severity === "error")
      .map((it) => it.code),
  ),
];

describe("a set", () => {
  const conditions = (limits) => (count) =>
    set([{ when: copies(count, { arg: "x", op: "isTrue" }), respond: {} }], limits);
  const cases = (limits) => (count) => set(copies(count, { times: 1, respond: {} }), limits);
  const body = (limits) => (bytes) => set([{ respond: { text: `é${"a".repeat(bytes - 2)}` } }], limits);

  test.each([
    ["conditions", conditions(), 20, 100_000],
    ["conditions, raised", conditions(most), 1000, 100_000],
    ["cases", cases(), 50, 500_000],
    ["cases, raised", cases(most), 100_000, 500_000],
    ["body", body(), 65_536, 20 * MiB],
    ["body, raised", body(most), 16 * MiB, 40 * MiB],
    ["size", (bytes) => '{"name":"n"}'.padEnd(bytes), 64 * MiB, 100 * MiB],
    ["nesting", (depth) => `{"name":"n","meta":${nested(depth - 1)}}`, 128, 1_000_000],
    ["exponent", (digits) => `{"name":"n","meta":1e${"9".repeat(digits)}}`, 18, 1_000_000],
    ["pattern size", (size) => set([matching(`a{${size}}`)]), 10_000, 1e15],
    ["pattern length", (size) => set([matching("a".repeat(size))]), 10_000, 1_000_000],
    [
      "groups in groups",
      (depth) => set([matching(`${"(".repeat(depth)}a${")".repeat(depth)}`)]),
      50,
      100_000,
    ],
    [
      "isOneOf items",
      (count) =>
        set([{ when: [{ arg: "x", op: "isOneOf", value: `${",".repeat(count - 1)}a` }], respond: {} }]),
      2_000_000,
      30_000_000,
    ],
    ["patterns of a set", (count) => set(copies(count, matching("a{10000}")), most), 100, 20_000],
  ])("%s", (_name, make, edge, far) => {
    expect([edge, edge + 1, far].map((size) => errors(make(size)))).toEqual([[], ["limit"], ["limit"]]);
  });

  test("lists 10,000 errors, or fewer under a long name, and then says that there are more", () => {
    const codes = (name, count) =>
      lint({ name: "n", tools: { [name]: { cases: [{ respond: copies(count, 0) }] } } }).map((it) => it.code);
    expect(codes("t", 9999)).toEqual(copies(9999, "bad-value"));
    expect(codes("t", 200_000)).toEqual([...copies(10_000, "bad-value"), "limit"]);
    expect(codes("t".repeat(1_000_000), 6000)).toEqual([...copies(10, "bad-value"), "limit"]);
  });

  test("says how to raise a limit that can be raised", () => {
    expect(() => createMocks(cases()(51))).toThrow(
      /51 cases, over the limit of 50[^]*"limits": { "cases": N }/,
    );
  });
});

describe("a call", () => {
  const text = (length) => `{"x":"${"a".repeat(length)}"}`;

  test.each([
    ["size", [{ respond: {} }], (bytes) => text(bytes - 8), 16 * MiB, 100 * MiB],
    ["nesting", [{ respond: {} }], (depth) => `{"x":${nested(depth - 1)}}`, 128, 1_000_000],
    ["exponent", [{ respond: {} }], (digits) => `{"x":1e-${"9".repeat(digits)}}`, 18, 1_000_000],
    [
      "filled template",
      [{ respond: { template: true, text: "{{x}}".repeat(1024) } }],
      text,
      16 * 1024,
      8 * MiB,
    ],
    ["pattern cost", [matching("^a{0,4999}")], text, 10_000, 8 * MiB],
  ])("%s", (_name, cases, make, edge, far) => {
    const mocks = createMocks(set(cases));
    expect(mocks.call("t", make(edge)).outcome).toBe("case");
    for (const size of [edge + 1, far]) {
      for (const method of ["match", "explain", "call"]) {
        expect(() => mocks[method]("t", make(size))).toThrow(expect.objectContaining({ code: "limit" }));
      }
    }
    expect(() => mocks.verify()).toThrow(/This limit is fixed/);
    expect(mocks.match("t", text(1)).outcome).toBe("case");
  });

  test("a value too deep for JSON.stringify is past the limit too", () => {
    const deep = copies(100_000).reduce((inner) => ({ inner }), {});
    expect(() => createMocks([]).match("t", deep)).toThrow(expect.objectContaining({ code: "limit" }));
  });

  test("JSON in text in JSON is followed only so far, and does not exhaust the stack", () => {
    // At each layer one side is a list, and the other is text that spells one.
    const side = (layers, turn) =>
      copies(layers).reduce((inner, _, layer) => {
        const list = "[".repeat(60) + inner + "]".repeat(60);
        return layer % 2 === turn ? JSON.stringify(list) : list;
      }, "1");
    const outcome = (layers) => {
      const when = [{ arg: "x", op: "is", value: JSON.parse(side(layers, 0)) }];
      return createMocks(set([{ when, respond: {} }])).explain("t", `{"x":${side(layers, 1)}}`).outcome;
    };
    expect([3, 40].map(outcome)).toEqual(["case", "blocked"]);
  });

  test("the trace of a huge set keeps the checks of the nearest case", () => {
    const wide = (last) => ({
      when: [...copies(999, { arg: "x", op: "isEmpty" }), { arg: "x", op: last }],
      respond: {},
    });
    const cases = [...copies(70, wide("isEmpty")), wide("isPresent"), wide("isEmpty")];
    const { trace, nearest } = createMocks(set(cases, most)).explain("t", { x: "\u0085".repeat(200) });
    expect(nearest.case).toBe(70);
    expect([0, 69, 70, 71].map((index) => trace[0].cases[index].checks.length)).toEqual([1000, 0, 1000, 0]);
  });

  test("huge exponents compare without being written out", () => {
    const huge = "9".repeat(18);
    const when = [
      { arg: "x", op: "between", value: [`1e-${huge}`, `1e${huge}`] },
      { arg: "x", op: "endsWith", value: `e${huge}` },
    ];
    const mocks = createMocks(set([{ when, respond: {} }]));
    expect(mocks.match("t", `{"x":1e${huge}}`).outcome).toBe("case");
    expect(mocks.match("t", `{"x":2e${huge}}`).outcome).toBe("blocked");
    expect(mocks.match("t", { x: `1e${"9".repeat(5000)}` }).outcome).toBe("blocked");
  });
});

test("the costliest inputs fit in 256 MiB of wasm memory", () => {
  const script = `import { createMocks, lint } from "toolmock";
    const of = (values) => ({ name: "n", limits: { cases: 1000 }, tools: { t: { cases:
      values.map((value) => ({ when: [{ arg: "x", op: "matches", value }], respond: {} })) } } });
    console.log(lint(of(Array(50).fill("(?:a{1000}){200}")))[0].code);
    console.log(createMocks(of(["(a)".repeat(4000)])).match("t", { x: "a".repeat(4000) }).outcome);
    console.log(createMocks(of(Array(100).fill("[a-z]{10000}"))).match("t", { x: "abc" }).outcome);`;
  const flags = ["--wasm-max-mem-pages=4096", "--input-type=module", "--eval", script];
  expect(execFileSync(process.execPath, flags, { cwd: root, encoding: "utf8" })).toBe(
    "limit\ncase\nblocked\n",
  );
});
