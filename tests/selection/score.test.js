import { createMocks, MockSetError, scoreSelection } from "toolmock";
import { describe, expect, test } from "vitest";

const is = (arg, value) => ({ arg, op: "is", value });
const named = (...tools) => tools.map((tool) => ({ tool }));
const verdicts = (...parameters) => scoreSelection(...parameters).results.map(({ verdict }) => verdict);
const tools = [
  {
    name: "book",
    input_schema: {
      type: "object",
      required: ["slot"],
      properties: { slot: { type: "string" }, seats: { type: "integer" } },
    },
  },
];

describe("verdicts", () => {
  test("each kind is told apart, with its indexes", () => {
    const expected = [
      { tool: "find", when: [is("city", "Oslo")] },
      { tool: "book", raw: { subset: { slot: "s1" } } },
      { tool: "pay" },
    ];
    const calls = [
      { tool: "find", args: '{"city":"OSLO"}' },
      { tool: "book", args: { slot: "s2" } },
      { tool: "refund" },
    ];
    expect(scoreSelection(expected, calls)).toMatchObject({
      pass: false,
      counts: { right: 1, "wrong-arguments": 1, "wrong-tool": 1, "schema-invalid": 0, missing: 0, extra: 0 },
      results: [
        { verdict: "right", expected: { index: 0 }, call: { index: 0 } },
        { verdict: "wrong-arguments", message: 'book has wrong arguments: slot: expected "s1", got "s2"' },
        { verdict: "wrong-tool", message: "refund was called in place of pay" },
      ],
    });
    expect(verdicts(named("a", "b", "c"), named("a", "c", "d"))).toEqual([
      "right",
      "missing",
      "right",
      "extra",
    ]);
  });

  test("only the wrong arguments are named", () => {
    const expected = [
      {
        tool: "t",
        when: [is("a", 1), is("b", 2)],
        raw: { equals: { a: 1, b: 3, c: { d: [1] } }, ignore: ["at"] },
      },
    ];
    const [result] = scoreSelection(expected, [
      { tool: "t", args: { a: 1, b: 3, c: { d: [2] }, at: 9, e: 0 } },
    ]).results;
    expect(result.wrongArguments.map(({ arg }) => arg)).toEqual(["b", "c.d[0]", "e"]);
  });

  test("an optional argument may be left out or null, but not be wrong", () => {
    const expected = [{ tool: "t", when: [is("unit", "C"), is("city", "Oslo")], optional: ["unit"] }];
    const score = (args) => scoreSelection(expected, [{ tool: "t", args }]);
    expect([undefined, null, "C", "F"].map((unit) => score({ city: "Oslo", unit }).pass)).toEqual([
      true,
      true,
      true,
      false,
    ]);
    expect(score({}).results[0].wrongArguments.map(({ arg }) => arg)).toEqual(["city"]);
  });

  test("a call that breaks its schema is invalid, even where the conditions hold", () => {
    const expected = [{ tool: "book", when: [is("seats", 2)] }];
    const calls = [{ tool: "book", args: { slot: "s1", seats: "2" } }];
    expect(scoreSelection(expected, calls).pass).toBe(true);
    expect(scoreSelection(expected, calls, { tools })).toMatchObject({
      pass: false,
      results: [{ verdict: "schema-invalid", schemaErrors: [expect.stringContaining("seats")] }],
    });
  });

  test.each(['{"slot":', "[]", "7"])("the arguments %s are invalid without any schema", (args) => {
    expect(verdicts(named("book"), [{ tool: "book", args }])).toEqual(["schema-invalid"]);
  });

  test("numbers are exact, in a journal's entries too", () => {
    const mocks = createMocks([], { policy: {} });
    mocks.call("t", '{"id":9007199254740993}');
    const expecting = (id) => scoreSelection([{ tool: "t", raw: { equals: { id } } }], mocks.calls).pass;
    expect([expecting(9007199254740993n), expecting(9007199254740992n)]).toEqual([true, false]);
  });

  test("expecting no call passes only without one", () => {
    expect([scoreSelection([], []).pass, scoreSelection([], named("a")).pass]).toEqual([true, false]);
  });

  test("names stay text", () => {
    const { results } = scoreSelection(named("__proto__"), named("a\u001b[2J"), { tools });
    expect(results[0].message).toBe("a\\u001b[2J was called in place of __proto__");
  });
});

describe("orders", () => {
  test.each([
    ["a b", { exact: true, subsequence: true, any: true }],
    ["b a", { exact: false, subsequence: false, any: true }],
    ["a x b", { exact: false, subsequence: true, any: false }],
    ["a", { exact: false, subsequence: false, any: false }],
  ])("a b against %s", (calls, passes) => {
    for (const [order, pass] of Object.entries(passes)) {
      expect(scoreSelection(named("a", "b"), named(...calls.split(" ")), { order }).pass, order).toBe(pass);
    }
  });

  test("allowExtra overrides what the order implies", () => {
    expect(
      scoreSelection(named("a", "b"), named("b", "x", "a"), { order: "any", allowExtra: true }).pass,
    ).toBe(true);
    expect(
      scoreSelection(named("a"), named("x", "a"), { order: "subsequence", allowExtra: false }).pass,
    ).toBe(false);
  });

  test("a loose expectation leaves the call that a strict one needs", () => {
    const expected = [{ tool: "t" }, { tool: "t", when: [is("n", 1)] }];
    const calls = [1, 2].map((n) => ({ tool: "t", args: { n } }));
    expect(scoreSelection(expected, calls, { order: "any" }).results.map((it) => it.expected.index)).toEqual([
      1, 0,
    ]);
  });

  test("a call at the wrong point is said to be so", () => {
    const { results } = scoreSelection(named("a", "b"), named("b", "a"));
    expect(results.map(({ message }) => message)).toEqual([
      "b was not expected here (out of order)",
      "a is right",
      "b was not called here (out of order)",
    ]);
  });

  test("a thousand calls are paired in any order", () => {
    const numbers = Array.from({ length: 1000 }, (_, n) => n);
    const expected = numbers.map((n) => ({ tool: "t", when: [{ arg: "n", op: "gte", value: n }] }));
    const calls = numbers.map((n) => ({ tool: "t", args: { n: (n * 7) % 1000 } }));
    expect(scoreSelection(expected, calls, { order: "any" }).pass).toBe(true);
    expect(() => scoreSelection(expected, [...calls, calls[0]])).toThrow(/over 1,000,000/);
  });
});

describe("bad input", () => {
  test("every fault of the expectations is listed with its place", () => {
    const expected = [
      { tool: "a", when: [{ arg: "x", op: "iss", value: 1 }] },
      { tool: "b", args: {} },
      { optional: ["y"] },
    ];
    const scoring = () => scoreSelection(expected, []);
    expect(scoring).toThrow(MockSetError);
    expect(scoring).toThrow(
      /\/0\/when\/0\/op: "iss".*\/1\/args.*"equals".*\/2: "tool" is missing.*no condition is on "y"/s,
    );
  });

  test.each([
    [[{}, []], /a list of expected calls/],
    [[[], [{ name: "a" }]], /Call 0 must be/],
    [[[], [], { order: "strict" }], /exact, subsequence, any/],
    [[[], [], { ordre: "any" }], /no option "ordre"/],
    [[[], [], { allowExtra: "no" }], /true or false/],
  ])("%j is refused", (parameters, message) => {
    expect(() => scoreSelection(...parameters)).toThrow(message);
  });
});

test("a value that is not JSON does not widen an expected call", () => {
  const expected = [{ tool: "book", raw: { subset: { slot: undefined } } }];
  expect(() => scoreSelection(expected, [{ tool: "book", args: { slot: "any" } }])).toThrow(
    "/0/raw/subset/slot",
  );
});

test("expected calls take the short form and groups, and say which part failed", () => {
  const when = { note: { not: { contains: "urgent" } }, legs: { some: { from: "OSL" } } };
  const resultFor = (args) =>
    scoreSelection([{ tool: "fly", when, optional: ["legs"] }], [{ tool: "fly", args }]).results[0];
  expect(resultFor({}).verdict).toBe("right");
  expect(resultFor({ note: "Urgent", legs: [{ from: "BGO" }] }).message).toBe(
    'fly has wrong arguments: expected not: note contains "urgent"; ' +
      'legs: no item meets it, and item 0 comes nearest (legs[0].from: expected is "OSL", got "BGO")',
  );
});
