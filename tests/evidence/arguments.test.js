// Arguments that no condition looked at.

import { createMocks } from "toolmock";
import { expect, test } from "vitest";

const on = (arg, op = "isNot", value = op === "isNot" ? "?" : undefined) => ({ when: [{ arg, op, value }] });
const never = (arg) => on(arg, "is", "?");
const setOf = (cases, more) => ({
  name: "s",
  tools: { t: { cases: cases.map((it) => ({ ...it, respond: {} })), ...more } },
});
const unchecked = (mocks) => mocks.report().tools.t.arguments.unchecked;

test.each([
  ["a plain name", on("a"), { a: 1, b: 2, left: null }, ["b"]],
  ["a path", on("p.name"), { p: { name: "x", age: 3 } }, ["p.age"]],
  ["a whole key before a path", on("a.b"), { "a.b": 1, c: { "d.e": 1 } }, ['c["d.e"]']],
  ["a whole object", on("p"), { p: { name: "x" }, q: {} }, ["q"]],
  ["only an object's presence", on("p", "isPresent"), { p: { name: "x" } }, ["p.name"]],
  ["a list's items", on("legs[0].from"), { legs: [{ from: 1 }, { to: 2 }] }, ["legs[*].to"]],
  ["a list of plain values", on("tags[*]"), { tags: ["x"], ids: [1] }, ["ids"]],
  [
    "a subset",
    { raw: { subset: { l: [{ a: 1 }], n: [1] } } },
    { l: [{ a: 1, b: 2 }], n: [1], c: 3 },
    ["c", "l[*].b"],
  ],
  ["equals", { raw: { equals: { a: 1, m: {} }, ignore: ["m.at"] } }, { a: 1, m: { at: 5 } }, ["m.at"]],
  ["a pattern on the text", { raw: { matches: "a" } }, { a: 1, b: 2 }, []],
  ["nothing", {}, '{"__proto__":{"x":1}}', ["__proto__.x"]],
  ["nothing, in malformed arguments", {}, '[{"a":1}]', []],
])("a case that looks at %s", (_, demands, args, expected) => {
  const mocks = createMocks(setOf([demands]));
  expect(mocks.call("t", args).outcome).toBe("case");
  expect(unchecked(mocks)).toEqual(expected);
});

const args = { a: 1, b: 1, c: 1 };

test("a case that was tried has looked, and one behind the answer has not", () => {
  const mocks = createMocks([setOf([never("a")]), setOf([on("b"), on("c")])]);
  mocks.call("t", args);
  expect(unchecked(mocks)).toEqual(["c"]);
});

test("an otherwise ends the looking, and a policy comes after all of it", () => {
  const base = createMocks([setOf([never("a")], { otherwise: {} }), setOf([never("b")])]);
  const fork = base.fork({ sets: [setOf([never("c")], { otherwise: {} })] });
  const policy = createMocks([setOf([never("a")]), setOf([never("b")])], { policy: {} });
  for (const mocks of [base, fork, policy]) mocks.call("t", args);
  expect([base, fork, policy].map(unchecked)).toEqual([["b", "c"], ["a", "b"], ["c"]]);
});

test("a step's cases count once that step has answered", () => {
  const mocks = createMocks(setOf([on("a")]), {
    steps: { one: [setOf([on("b")])], two: [setOf([on("c")])] },
  });
  mocks.call("t", args);
  mocks.step("two");
  mocks.call("t", args);
  expect(unchecked(mocks)).toEqual(["b"]);
});

test("a condition on a request's part looks at the argument that comes from it, and a header at none", () => {
  const when = ["$path.id", "$query.page[size]", "$body.p.name", "$headers.q"].flatMap((arg) => on(arg).when);
  const mocks = createMocks(setOf([{ when }], { request: "POST /u/{id}" }));
  const body = { p: { name: "x", age: 1 } };
  mocks.callRequest({ method: "POST", url: "/u/7?page[size]=1&q=2", headers: { q: "1" }, body });
  expect(unchecked(mocks)).toEqual(["p.age", "q"]);
});

test.each([
  ["$query", ["cents", "id"]],
  ["$body", ["id", "mode"]],
  ["$path", ["cents", "mode"]],
  ["$query.cents", ["cents", "id", "mode"]],
  ["$body.mode", ["cents", "id", "mode"]],
])("a condition on %s checks only what came from there", (arg, expected) => {
  const cases = [{ when: { [arg]: { not: "other" } } }];
  const mocks = createMocks(setOf(cases, { request: "POST /pay/{id}" }));
  mocks.callRequest({ method: "POST", url: "/pay/7?mode=fast", body: { cents: 5, mode: "hidden" } });
  expect(unchecked(mocks)).toEqual(expected);
});

test("a call that is no request has no parts to check", () => {
  const mocks = createMocks(setOf([{ when: { $body: { not: "other" } } }]));
  mocks.call("t", { cents: 5 });
  expect(unchecked(mocks)).toEqual(["cents"]);
});

test("groups check what their parts name, and of an item only the members that they name", () => {
  const when = [
    { anyOf: [{ arg: "a", op: "isPresent" }, { not: { arg: "b", op: "is", value: 2 } }] },
    { arg: "legs", some: { from: "OSL" } },
    { arg: "tags", every: { $item: "x" } },
  ];
  const mocks = createMocks(setOf([{ when }]));
  mocks.call("t", { a: 1, b: 1, from: 1, legs: [{ from: "OSL", to: "BGO" }], tags: ["x"] });
  expect(unchecked(mocks)).toEqual(["from", "legs[*].to"]);
});
