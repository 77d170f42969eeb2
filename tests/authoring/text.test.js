import { describe, expect, test } from "vitest";
import "../../pkg/entries/index.ts";
import { callIdentity, compactJson, editJson, formatJson } from "../../pkg/engine/json-editing.ts";
import { spanAt } from "../../pkg/engine/spans.ts";
import { loadTolerant } from "../../pkg/api/tolerant.ts";
import { seeded } from "../support/random.js";

const odd = '\ufeff{\r\n\t"10": 1.50,\r\n\t"2": [ 9007199254740993,  "\\u00e9" ],\r\n\t"a/b": {}\r\n}\r\n';

describe("an edit leaves the rest as written", () => {
  test.each([
    [{ op: "set", pointer: "/10", json: "2e0" }, "1.50", "2e0"],
    [{ op: "set", pointer: "/new", json: '{"x":[1.0]}' }, "{}", '{},\r\n\t"new": { "x": [1.0] }'],
    [{ op: "set", pointer: "/a~1b/k/l", json: "1" }, "{}", '{\r\n\t\t"k": { "l": 1 }\r\n\t}'],
    [{ op: "insert", pointer: "/a~1b/k/0", json: "1" }, "{}", '{\r\n\t\t"k": [1]\r\n\t}'],
    [{ op: "insert", pointer: "/2/0", json: "0" }, "[ 9", "[ 0, 9"],
    [{ op: "insert", pointer: "/2/-", json: "0" }, '" ]', '",  0 ]'],
    [{ op: "remove", pointer: "/10" }, '"10": 1.50,\r\n\t', ""],
    [{ op: "remove", pointer: "/2/1" }, ',  "\\u00e9"', ""],
    [{ op: "remove", pointer: "/absent/too" }, "", ""],
    [{ op: "move", pointer: "/2/1", to: 0 }, '9007199254740993,  "\\u00e9"', '"\\u00e9",  9007199254740993'],
    [{ op: "rename", pointer: "/2", key: "__proto__" }, '"2"', '"__proto__"'],
  ])("%j", (edit, before, after) => {
    expect(editJson(odd, [edit])).toBe(odd.replace(before, after));
  });

  test("compact text stays compact", () => {
    expect(editJson('{"a":[]}', [{ op: "insert", pointer: "/a/-", json: '{ "b": 1 }' }])).toBe(
      '{"a":[{"b":1}]}',
    );
  });

  test.each([
    [{ op: "set", pointer: "/10", json: "1, 2" }, /Not JSON/],
    [{ op: "set", pointer: "/new/deep", json: '1,"other":2' }, /Not JSON/],
    [{ op: "set", pointer: "/10/x", json: "1" }, /leads nowhere in a number/],
    [{ op: "insert", pointer: "/2/5", json: "1" }, /leads nowhere in a list/],
    [{ op: "rename", pointer: "/2", key: "10" }, /in use/],
    [{ op: "move", pointer: "/2/0", to: 2 }, /past the end/],
    [{ op: "remove", pointer: "2" }, /no JSON Pointer/],
  ])("%j is refused", (edit, message) => {
    expect(() => editJson(odd, [edit])).toThrow(message);
  });

  test("edits of a list do what the same edits do to an array", () => {
    const random = seeded(7);
    for (const indent of [0, 2, "\t"]) {
      const list = [];
      let text = JSON.stringify({ list }, null, indent);
      for (let round = 0; round < 300; round++) {
        const op = list.length === 0 ? "insert" : random.pick(["insert", "set", "remove", "move"]);
        const [at, to] = [random.below(list.length + (op === "insert")), random.below(list.length)];
        const value = random.pick([round, `"],${round}`, [], { long: "x".repeat(70), inner: [round] }]);
        if (op === "move") list.splice(to, 0, ...list.splice(at, 1));
        else list.splice(at, op === "insert" ? 0 : 1, ...(op === "remove" ? [] : [value]));
        const operand = { move: { to }, remove: {} }[op] ?? { json: JSON.stringify(value) };
        text = editJson(text, [{ op, pointer: `/list/${at}`, ...operand }]);
        expect(JSON.parse(text)).toEqual({ list });
      }
    }
  });
});

test("spans keep key order, spellings and places", () => {
  expect(spanAt(odd).children).toMatchObject([
    { kind: "number", name: "10", source: "1.50" },
    { kind: "array", name: "2", source: '[ 9007199254740993,  "\\u00e9" ]' },
    { kind: "object", name: "a/b", source: "{}" },
  ]);
  expect(spanAt(odd, "/2/0")).toMatchObject({ source: "9007199254740993", start: odd.indexOf("9007") });
  expect(spanAt(odd, "/a~1b").children).toEqual([]);
  expect(spanAt(odd, "/2/9")).toBeUndefined();
});

test("formatting changes only white space", () => {
  expect(formatJson('{"2":1.0,"1":[[],{"a":-0}]}')).toBe(
    '{\n  "2": 1.0,\n  "1": [\n    [],\n    {\n      "a": -0\n    }\n  ]\n}',
  );
  expect(compactJson(odd)).toBe('{"10":1.50,"2":[9007199254740993,"\\u00e9"],"a/b":{}}');
});

test("calls are one when raw.equals says so", () => {
  expect(callIdentity('{"b":1.0,"a":"\\u0078","id":1}', ["id"])).toBe(callIdentity('{"a":"x","b":1}'));
  expect(callIdentity('{"a":9007199254740993}')).not.toBe(callIdentity('{"a":9007199254740992}'));
  expect(callIdentity("[1]")).toBeUndefined();
});

test("a half-typed case is reported and skipped, and the others keep their indexes", () => {
  const cases = [
    { when: [{ arg: "n", op: "gt", value: "" }], respond: { text: "half" } },
    { times: 1, setState: { seen: true }, respond: { isError: true } },
    { whenState: { seen: true }, respond: { text: "whole" } },
  ];
  const { mocks, diagnostics } = loadTolerant({ name: "draft", tools: { t: { cases } } });
  expect(diagnostics).toMatchObject([{ code: "bad-value", pointer: "/tools/t/cases/0/when/0/value" }]);
  expect([mocks.call("t", { n: 1 }).case, mocks.call("t", { n: 1 }).case]).toEqual([1, 2]);
});
