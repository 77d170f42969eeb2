import { lint } from "toolmock";
import { describe, expect, test } from "vitest";

const on = (arg, op, value, matchCase) => ({ arg, op, value, matchCase });
const x = (...rest) => on("x", ...rest);
const when = (...conditions) => ({ when: conditions });
const set = (cases, more) => ({
  name: "set",
  tools: { t: { cases: cases.map((it) => ({ respond: { isError: true }, ...it })), ...more } },
});
const found = (...input) =>
  lint(...input)
    .filter(({ code }) => code !== "unset-state")
    .map(({ code, setIndex, pointer }) => [code, setIndex, pointer]);

describe("unreachable-case", () => {
  test.each([
    [when(x("gt", 10)), when(x("between", [20, 30]))],
    [when(x("between", [1, 9])), when(x("gte", 1), x("lt", 9))],
    [when(x("gt", 1)), when(x("gte", 1), x("ne", 1))],
    [when(x("ne", 5)), when(x("lt", 5))],
    [when(x("gt", 10)), when(x("isOneOf", [11, "12"]))],
    [when(x("is", 5)), when(x("eq", "5.0"))],
    [when(x("is", 5)), when(x("is", "5.0"))],
    [when(x("contains", "ab")), when(x("startsWith", "xABy"))],
    [when(x("contains", "ab")), when(x("is", "xABy", true))],
    [when(x("startsWith", "12")), when(x("is", "123"))],
    [when(x("matches", "^[a-c]+$")), when(x("is", "CAB"))],
    [when(x("isOneOf", "a, b")), when(x("is", "B"))],
    [when(x("isNot", "a")), when(x("startsWith", "b"))],
    [when(x("isPresent")), when(x("isTrue"))],
    [when(x("is", "true")), when(x("isTrue"))],
    [when(x("isEmpty")), when(x("isMissing"))],
    [when(x("isNotEmpty")), when(x("contains", "a"))],
    [when(x("is", { a: [1] })), when(x("is", { a: [1] }), on("y", "isTrue"))],
    [when(on("x[*]", "gt", 1)), when(on("x[*]", "eq", 2))],
    [{}, { raw: { matches: "x" } }],
    [when(x("is", "a")), { raw: { subset: { x: "A" } } }],
    [when(x("contains", "urgent")), { raw: { subset: { x: ["urgent"] } } }],
    [when(on("x.k", "lt", 2)), { raw: { equals: { x: { k: 1 } } } }],
    [{ raw: { subset: { x: { k: 1 } } } }, { raw: { subset: { x: { k: 1, j: 2 }, y: 3 } } }],
    [{ raw: { equals: { x: 1 }, ignore: ["id"] } }, { raw: { equals: { x: 1, id: 7 } } }],
    [{ whenState: { s: 1 } }, { whenState: { s: 1, r: 2 }, times: 1 }],
  ])("%j hides %j", (earlier, later) => {
    expect(found(set([earlier, later]))).toEqual([["unreachable-case", 0, "/tools/t/cases/1"]]);
  });

  test.each([
    [when(x("gt", 10)), when(x("between", [10, 30]))],
    [when(x("is", "5")), when(x("is", 5))],
    [when(x("contains", "5.0")), when(x("is", "5.0"))],
    [when(x("contains", "ab", true)), when(x("startsWith", "ab"))],
    [when(x("startsWith", "a")), when(x("contains", "a"))],
    [when(x("matches", "^\\w$")), when(x("is", "s"))],
    [when(x("isMissing")), when(x("isEmpty"))],
    [when(x("isNotEmpty")), when(x("contains", "["))],
    [when(x("isPresent")), when(on("x.k", "isTrue"))],
    [when(on("x[*]", "between", [1, 9])), when(on("x[*]", "gt", 1), on("x[*]", "lt", 9))],
    [when(on("x.k", "is", 1)), { raw: { subset: { x: { k: 1 } } } }],
    [when(on("$body", "isMissing")), { raw: { equals: { x: 1 } } }],
    [when(x("is", [{ k: 1 }])), { raw: { subset: { x: [{ k: 1 }] } } }],
    [{ raw: { subset: {} } }, {}],
    [{ times: 5 }, {}],
    [{ whenState: { s: 1 } }, { whenState: { s: "1" } }],
  ])("%j leaves %j alive", (earlier, later) => {
    expect(found(set([earlier, later]))).toEqual([]);
  });

  test("names the case that hides it, at the dead case's line", () => {
    const text = JSON.stringify(set([{ label: "Any" }, { label: "Narrow", ...when(x("isTrue")) }]), null, 1);
    expect(lint(text)).toMatchObject([
      {
        severity: "warning",
        message: expect.stringMatching(/^case 1 \("Narrow"\) can never answer: case 0 \("Any"\) comes first/),
        line: 12,
      },
    ]);
  });

  test("an earlier set hides by a case or by its otherwise; a step hides only its own", () => {
    const later = set([when(x("is", 1))]);
    const dead = [["unreachable-case", 1, "/tools/t/cases/0"]];
    expect(found([set([when(x("gt", 0))]), later])).toEqual(dead);
    expect(found([set([], { otherwise: {} }), later])).toEqual(dead);
    expect(found([later], { steps: { a: [set([{}])], b: [later] } })).toEqual([]);
    expect(lint([], { steps: { a: [set([{}]), later] } })).toMatchObject([{ step: "a", setIndex: 1 }]);
  });

  test("a long isOneOf leaves effort for the rest of the tool", () => {
    const long = when(
      on(
        "y",
        "isOneOf",
        Array.from({ length: 10_000 }, (_, id) => `id${id}`),
      ),
    );
    expect(found(set([long, long, when(x("gt", 1)), when(x("gt", 2))])).map((it) => it[2])).toEqual([
      "/tools/t/cases/1",
      "/tools/t/cases/3",
    ]);
  });

  test("finds the one repeat, and a late catch-all, among 10,000 recorded cases", () => {
    const recorded = Array.from({ length: 10_000 }, (_, id) => ({ raw: { equals: { id } } }));
    const cases = [...recorded, recorded[9000], {}, when(x("isTrue"))];
    expect(lint({ ...set(cases), limits: { cases: 20_000 } }).map((it) => it.message)).toEqual([
      expect.stringMatching(/^case 10000 can never answer: case 9000 /),
      expect.stringMatching(/^case 10002 can never answer: case 10001 /),
    ]);
  });
});

describe("contradiction", () => {
  test.each([
    when(x("is", "a"), x("is", "b", true)),
    when(x("is", "a"), x("isNot", "A")),
    when(x("isOneOf", [1, 2]), x("gt", 2)),
    when(x("gt", 5), x("lte", 5)),
    when(x("between", [5, 5]), x("ne", 5)),
    when(x("isTrue"), x("isFalse")),
    when(x("isTrue"), x("gt", 0)),
    when(x("isMissing"), x("isNot", "a")),
    when(x("isEmpty"), x("isNotEmpty")),
    when(x("startsWith", "ab"), x("startsWith", "ac")),
    { ...when(x("is", "a")), raw: { subset: { x: "b" } } },
    { ...when(on("y", "isPresent")), raw: { equals: { x: 1 } } },
    { raw: { equals: { x: 1 }, subset: { x: 2 } } },
  ])("%j", (impossible) => {
    expect(found(set([impossible]))).toEqual([["contradiction", 0, "/tools/t/cases/0"]]);
  });

  test.each([
    when(x("is", "5"), x("is", "5.0")),
    when(x("is", "a"), x("isNot", "a", true)),
    when(x("isEmpty"), x("contains", "[")),
    when(x("gt", 1), x("lt", 2)),
    when(on("x[*]", "is", "a"), on("x[*]", "is", "b")),
  ])("not %j", (possible) => {
    expect(found(set([possible]))).toEqual([]);
  });
});

test("no-failure-case is info, and any scripted failure of the tool clears it", () => {
  const happy = set([{ respond: { json: [] }, times: 1 }]);
  expect(lint(happy)).toMatchObject([{ severity: "info", code: "no-failure-case", pointer: "/tools/t" }]);
  for (const failure of [{ status: 503 }, { fault: "reset" }, { isError: true }]) {
    expect(lint([happy, set([{ respond: [{}, failure] }])])).toEqual([]);
  }
});
