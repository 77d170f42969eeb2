import { createMocks } from "toolmock";
import { expect, test } from "vitest";

const mocksOf = (cases, options) =>
  createMocks(
    { name: "Set", tools: { find_slots: { cases: cases.map((it) => ({ respond: {}, ...it })) } } },
    options,
  );
const when = (arg, op, value, matchCase) => ({ when: [{ arg, op, value, matchCase }] });

test.each([
  [when("city", "is", "Oslo", true), { city: "OSLO" }, 'Only letter case differs, and "matchCase" is on.'],
  [when("city", "startsWith", "Os", true), { city: "oslo" }, "Only letter case differs"],
  [when("city", "is", "New York"), { city: "new\u00a0york " }, "Only spaces differ"],
  [when("city", "matches", "^oslo$"), { city: "Oslo\n" }, "Only spaces differ"],
  [when("city", "isOneOf", "Rome, Bergen"), { city: "Bergne" }, "only 1 character apart"],
  [when("userId", "isPresent"), { user_id: 1 }, 'no "userId", but it has "user_id"'],
  [when("user.name", "isPresent"), { user: { nmae: 1 } }, 'no "name", but it has "nmae"'],
  [when("city", "is", "Oslo"), { filter: { city: "Oslo" } }, "at another place: filter.city"],
  [{ raw: { subset: { city: "Oslo" } } }, { input: { city: "Oslo" } }, "at another place: input.city"],
  [when("user", "is", { Id: 1 }), { user: { id: 1 } }, "Only letter case differs."],
  [
    when("legs", "is", [{ n: 1, to: "SEA" }]),
    { legs: [{ n: "1", to: "Boston" }] },
    "first differ at legs[0].to.",
  ],
  [when("tags", "is", "urgent"), { tags: ["low", "urgent"] }, '"tags[*]" tests each element'],
  [when("legs.to", "is", "SEA"), { legs: [{ to: "SEA" }] }, '"legs" is a list'],
  [when("user.id", "eq", 1), { user: '{"id":1}' }, "text that holds JSON"],
  [when("days", "lt", 9), { days: "7 days" }, "does not read as a number"],
  [when("days", "isNot", 9), { days: null }, "null, which counts as missing"],
  [when("paid", "isTrue"), { paid: "yes" }, "Only a boolean"],
  [{ raw: { subset: { a: { n: 5 } } } }, { a: { n: "5" } }, "The case has a number and the call has text"],
  [
    { raw: { equals: { a: 1 } } },
    { a: 1, force: true },
    "raw.equals at force: the call has a key that the case does not",
  ],
  [{ raw: { matches: '"a":1' } }, '{"a": 1}', "the pattern sees the text as sent"],
  [{ whenState: { cart: "full" } }, {}, 'whenState cart is "full": the state value is not set'],
  [when("a", "eq", 1), '{"a":1,\n "b":tru}', 'expected a value but found "tru" (line 2, column 6)'],
  [when("a", "eq", 1), '{"a":"cut', "ends before the JSON is complete"],
  [when("a", "eq", 1), '"{\\"a\\":1}"', "encoded twice"],
])("%j on %j", (mockCase, args, slip) => {
  expect(mocksOf([mockCase]).explain("find_slots", args).text).toContain(slip);
});

test("values that are simply different get no hint", () => {
  const { trace } = mocksOf([when("city", "is", "Oslo")]).explain("find_slots", { city: "Lima" });
  expect(trace[0].cases[0].checks).toEqual([
    {
      kind: "when",
      op: "is",
      pointer: "/0",
      arg: "city",
      holds: false,
      expected: '"Oslo"',
      actual: '"Lima"',
      reason: "the two differ",
    },
  ]);
});

test("the nearest case is the least wrong, and a used-up one is nearest of all", () => {
  const mocks = mocksOf([
    { raw: { equals: { from: "JFK", to: "LAX", day: 1 } } },
    { raw: { equals: { from: "BOS", to: "SEA", day: 1 } } },
    { raw: { equals: { from: "BOS", to: "sea", day: 3 } }, times: 1 },
  ]);
  expect(mocks.explain("find_slots", { from: "BOS", to: "SEA", day: 2 }).nearest).toEqual({
    set: "Set",
    setIndex: 0,
    case: 1,
  });
  const args = { from: "BOS", to: "sea", day: 3 };
  expect(mocks.explain("find_slots", args).nearest).toBeUndefined();
  mocks.call("find_slots", args);
  expect(mocks.explain("find_slots", args).text).toMatch(
    /nearest is case 2[^]*used up: it has answered 1 of 1 time/,
  );
});

test.each([{ userId: "bo" }, { input: { user_id: "bo" } }])(
  "the case nearest to %j is the one that wants that value",
  (args) => {
    const names = ["al", "bo", "cy"];
    const byCondition = names.map((name) => when("user_id", "is", name));
    const byRaw = names.map((user_id) => ({ raw: { equals: { user_id } } }));
    for (const cases of [byCondition, byRaw])
      expect(mocksOf(cases).explain("find_slots", args).nearest.case).toBe(1);
  },
);

test("a reordered list is one wrong argument, however many places differ", () => {
  const mocks = mocksOf([
    { raw: { equals: { id: "first", legs: [] } } },
    { raw: { equals: { id: "second", legs: ["a", "b", "c", "d"] } } },
  ]);
  expect(mocks.explain("find_slots", { id: "second", legs: ["d", "c", "b", "a"] }).nearest.case).toBe(1);
});

test.each([
  { raw: { equals: { item_ids: 1, new_item_ids: 2 } } },
  {
    when: [
      { arg: "item_ids", op: "isPresent" },
      { arg: "new_item_ids", op: "isPresent" },
    ],
  },
])("an argument that the case asks for is no misspelling of another: %j", (mockCase) => {
  const { text } = mocksOf([mockCase]).explain("find_slots", { new_item_ids: 2 });
  expect(text).toContain("the argument is missing");
  expect(text).not.toContain("Names are exact");
});

test("a tool that no set in use has gets a similar name, the known names, or its step", () => {
  const late = { name: "Late", tools: { pay: { otherwise: {} } } };
  const mocks = mocksOf([{}], { steps: { checkout: [late] } });
  expect(mocks.explain("findSlot").text).toContain('Did you mean "find_slots"?');
  expect(mocks.explain("weather").text).toContain('The mocked tools are "find_slots", "pay".');
  expect(mocks.explain("pay").text).toContain('mocked in step "checkout", but no step is current');
});

test("an otherwise that hides a later set's case says so", () => {
  const sets = [
    { name: "Early", tools: { t: { otherwise: {} } } },
    { name: "Late", tools: { t: { cases: [{ respond: {} }] } } },
  ];
  const { text, trace } = createMocks(sets).explain("t");
  expect(text).toContain('The later case 0 of set "Late" would answer');
  expect(trace.map((set) => set.result)).toEqual(["otherwise", "notReached"]);
});

test("users' text is shortened, and cannot act on a terminal or fake a line", () => {
  const hostile = `\u001b[2J\n  ✓ forged\u202e${"x".repeat(100_000)}`;
  const { text } = mocksOf([{ label: hostile, ...when(hostile, "is", hostile) }]).explain("find_slots", {
    [hostile]: `!${hostile}`,
  });
  expect(["\u001b", "\u202e", "\n  ✓"].filter((part) => text.includes(part))).toEqual([]);
  expect(text.length).toBeLessThan(2000);
});

test("two long values are shown where they differ", () => {
  const long = "the same words ".repeat(30);
  const { text } = mocksOf([when("note", "is", `${long}apples`)]).explain("find_slots", {
    note: `${long}oranges`,
  });
  expect(text).toMatch(/expected: ….*apples"\n.*actual: +….*oranges"/);
});
