import { createMocks } from "toolmock";
import { expect, test } from "vitest";

const mocksOf = (...whens) =>
  createMocks({ name: "Set", tools: { t: { cases: whens.map((when) => ({ when, respond: {} })) } } });
const explain = (when, args) => mocksOf(when).explain("t", args);
const checkOf = (when, args) => explain(when, args).trace[0].cases[0].checks[0];
const is = (arg, value) => ({ arg, op: "is", value });

test("groups are shown as a tree", () => {
  const when = [{ anyOf: [is("city", "Oslo"), { not: is("days", 3) }] }];
  expect(explain(when, { city: "Oslo ", days: 3 }).text).toContain(
    [
      "  ✗ anyOf: no part holds",
      '      ✗ city is "Oslo": the two differ',
      '          expected: "Oslo"',
      '          actual:   "Oslo "',
      "          Only spaces differ. Nothing is trimmed.",
      "      ✗ not: what it rules out holds",
      "          ✓ days is 3",
    ].join("\n"),
  );
});

test("some shows the item that came nearest, and every the first that fails", () => {
  const demands = { from: "OSL", seats: { gte: 2 } };
  const legs = [{ from: "BGO", seats: 1 }, { from: "OSL", seats: 1 }, { seats: 9 }];
  expect(checkOf({ legs: { some: demands } }, { legs })).toMatchObject({
    op: "some",
    pointer: "/legs/some",
    item: 1,
    parts: [
      { arg: "legs[1].from", holds: true },
      { arg: "legs[1].seats", pointer: "/seats/gte", holds: false, actual: "1" },
    ],
  });
  expect(checkOf({ n: { every: { $item: { gt: 0 } } } }, { n: [1, 0, -1] })).toMatchObject({
    item: 1,
    parts: [{ arg: "n[1]", actual: "0" }],
  });
});

test("the nearest case is the one whose nearest choice or item is nearest", () => {
  const anyOf = (...cities) => [{ anyOf: cities.map((city) => is("city", city)) }];
  expect(
    mocksOf({ city: "Rome" }, anyOf("Bern", "Bergen", "Riga")).explain("t", { city: "Bergen " }).nearest.case,
  ).toBe(1);
});

test.each([
  [{ legs: { some: {} } }, { legs: [] }, "the list is empty"],
  [{ legs: { some: {} } }, { legs: '["a"]' }, "sent as text that holds JSON"],
  [{ legs: { some: {} } }, { Legs: [1] }, 'The call has no "legs", but it has "Legs"'],
  [{ legs: { some: { from: "a" } } }, { legs: [{ From: "a" }] }, 'The item has no "from", but it has "From"'],
  [{ tags: { some: { contains: "a" } } }, { tags: ["a"] }, 'put it under "$item"'],
  [{ tags: { sameItems: ["a", "b"] } }, { tags: ["c", "a"] }, 'It has "c" where "b" is expected.'],
  [{ tags: { sameItems: ["a"] } }, { tags: ["a", "a"] }, 'It has an item too many: "a".'],
  [{ tags: ["a", "b"] }, { tags: ["b", "a"] }, '"sameItems" takes them in any order'],
  [{ on: { gt: "2027-01-31" } }, { on: "03/04/2027" }, "the argument is not an ISO 8601 date"],
  [{ on: { gt: "2027-01-31" } }, { on: "2027-01-31T23:00Z" }, "the date is too early"],
  [{ note: { matches: "refund.*today" } }, { note: "Refund it\ntoday" }, "at which . stops"],
])("%j against %j says %s", (when, args, said) => {
  expect(explain(when, args).text).toContain(said);
});

test("the line break is not blamed when crossing it would not help", () => {
  expect(checkOf({ note: { matches: "refund.*today" } }, { note: "Refund it\nlater" }).hint).toBeUndefined();
});

test("a credential inside an item is hidden as it is anywhere", () => {
  const mocks = mocksOf({
    api_key: { some: { $item: "expected-4f9a8b" } },
    users: { every: { password: "wanted-77c1" } },
  });
  mocks.call("t", { api_key: ["sent-91d2e3"], users: [{ password: "given-5b6a" }] });
  const shown = mocks.calls[0].explanation + JSON.stringify(mocks.report());
  expect(shown).toContain("users[0].password");
  expect(shown).not.toMatch(/4f9a8b|77c1|91d2e3|5b6a/);
});

test.each([
  [{ parcel: { kg: 2 } }, /write the path "parcel.kg".*"is"/],
  [{ days: { betwen: [1, 2] } }, /Did you mean "between"/],
  [{ note: null }, /isMissing/],
  [{ arg: "x", op: "isTrue" }, /list form/],
  [{ anyOf: [] }, /list form/],
  [{ note: { isMissing: false } }, /list form/],
  [[{ or: [] }], /Did you mean "anyOf"/],
])("the slip %j is refused with what to write", (when, help) => {
  expect(() => mocksOf(when)).toThrow(help);
});
