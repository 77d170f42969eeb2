// What only a JavaScript caller can get wrong, or be surprised by.

import { createRequire } from "node:module";
import { runInNewContext } from "node:vm";
import { createMocks, lint, MockSetError, ToolmockError } from "toolmock";
import { expect, test } from "vitest";

const big = 2n ** 70n + 1n;
const set = {
  name: "one",
  tools: { t: { cases: [{ when: [{ arg: "n", op: "eq", value: big }], respond: { json: [big] } }] } },
};

test("a BigInt is an exact number, in a set, in arguments and in the journal", () => {
  const mocks = createMocks(set);
  expect(mocks.call("t", { n: big }).response.body).toBe(`[${big}]`);
  expect(mocks.match("t", { n: big - 1n }).outcome).toBe("blocked");
  expect(mocks.calls).toMatchObject([{ args: { n: big }, rawArgs: `{"n":${big}}` }]);
});

test("the journal keeps arguments as they were, and decisions cannot be changed", () => {
  const mocks = createMocks([], { policy: { headers: { a: "b" } } });
  const args = { list: [1] };
  const { response } = mocks.call("t", args);
  args.list.push(2);
  expect(mocks.calls[0].args).toEqual({ list: [1] });
  expect(() => (response.headers.a = "c")).toThrow(TypeError);
});

test("__proto__ is only a name, for a tool, step, argument, state value or header", () => {
  const text = `{"name":"n","tools":{"__proto__":{"cases":[{"when":[{"arg":"__proto__.a","op":"isTrue"}],
    "whenState":{"__proto__":null},"respond":{"headers":{"__proto__":"h"}}}]}}}`;
  const mocks = createMocks([], { steps: Object.fromEntries([["__proto__", [text]]]) });
  mocks.step("__proto__");
  const { response } = mocks.call("__proto__", '{"__proto__":{"a":true}}');
  expect(Object.entries(response.headers)).toEqual([["__proto__", "h"]]);
  expect(Object.keys(mocks.calls[0].args)).toEqual(["__proto__"]);
  expect([mocks.match("__proto__", {}).outcome, mocks.match("constructor").outcome]).toEqual([
    "blocked",
    "blocked",
  ]);
});

test("errors are instances of both builds' classes", () => {
  const cjs = createRequire(import.meta.url)("toolmock");
  expect(cjs.MockSetError).not.toBe(MockSetError);
  expect(() => cjs.createMocks("{}")).toThrow(MockSetError);
  expect(() => createMocks("{}")).toThrow(cjs.ToolmockError);
  expect(new ToolmockError("limit", "")).not.toBeInstanceOf(MockSetError);
});

test("bytes from another realm are a set", () => {
  const bytes = runInNewContext("Uint8Array.from(bytes)", { bytes: [...Buffer.from('{"name":"n"}')] });
  expect(lint(bytes)).toEqual([]);
});

test("lint does not throw, whatever it is given", () => {
  const loop = { name: "loop" };
  loop.meta = loop;
  const unreadable = {
    get name() {
      throw new Error("no name");
    },
  };
  for (const input of [
    undefined,
    null,
    5,
    () => {},
    Symbol("set"),
    loop,
    unreadable,
    [[]],
    "sets/usual.json",
  ]) {
    expect(lint(input)).toMatchObject([{ severity: "error", setIndex: 0 }]);
  }
});

test("a promise or an ArrayBuffer in place of a set is named", () => {
  expect(() => createMocks(Promise.resolve({ name: "n" }))).toThrow(/promise. Await it/);
  expect(() => createMocks(new ArrayBuffer(2))).toThrow(/new Uint8Array/);
});

test("lint reports a misspelled option", () => {
  expect(lint([], { tool: [], "a/b": 1 })).toMatchObject([
    {
      severity: "error",
      code: "unknown-field",
      setIndex: -1,
      pointer: "/tool",
      message: expect.stringContaining("tools"),
    },
    { pointer: "/a~1b" },
  ]);
  expect(lint([], [])).toMatchObject([{ severity: "error", code: "bad-value", pointer: "" }]);
});

test("a misspelled option or a tool name that is not text is refused", () => {
  expect(() => createMocks([], { polices: {} })).toThrow(/no option "polices"/);
  expect(() => createMocks([], { steps: [set] })).toThrow(/"steps" must be an object/);
  expect(() => createMocks([], { policies: new Map([["t", "live"]]) })).toThrow(
    /"policies" must be an object/,
  );
  expect(() => createMocks([]).match(undefined)).toThrow(/name must be text/);
});

test("disposing twice is fine, a fork outlives its parent, and later use is refused by name", () => {
  const mocks = createMocks(set);
  const fork = mocks.fork();
  mocks.dispose();
  mocks.dispose();
  expect(fork.match("t", { n: big }).outcome).toBe("case");
  expect(() => mocks.call("t", {})).toThrow(expect.objectContaining({ code: "disposed" }));
});

test("short calls still work after a long one has grown the wasm's memory", () => {
  const mocks = createMocks(set);
  const outcomes = ["", "a".repeat(12 << 20), ""].map((pad) => mocks.match("t", { pad, n: big }).outcome);
  expect(outcomes).toEqual(["case", "case", "case"]);
});
