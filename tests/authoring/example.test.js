import { createMocks } from "toolmock";
import { expect, test } from "vitest";
import "../../pkg/entries/index.ts";
import { exampleArguments } from "../../pkg/engine/json-editing.ts";

test.each([
  { city: "Oslo", "parcel.kg": { gt: 0, lte: 20 }, days: { between: [1, 7], ne: 1 } },
  { code: { startsWith: "AB", contains: "-", endsWith: "9" }, id: { matches: "^[a-f]\\d{3}$" } },
  { on: { gt: "2027-01-31" }, at: { lt: "2027-01-01T00:30+14:00" }, n: { lt: 0.5 } },
  { legs: { some: { from: "OSL", seats: { gte: 2 } } }, tags: { every: { $item: { isNotEmpty: true } } } },
  { "tags[*]": { is: "a", startsWith: "b" }, "pair[1]": 2, ids: { sameItems: [2, 1] } },
  { note: { not: { contains: "urgent" }, isPresent: true }, old: { isMissing: true } },
  [{ anyOf: [1, 2].map((value) => ({ arg: "n", op: "is", value })) }, { arg: "n", op: "gt", value: 1 }],
])("the example for %j meets it, and keeps what it started with", (when) => {
  const args = exampleArguments(JSON.stringify(when), '{"kept":1.50,"note":"urgent","old":1}');
  const mocks = createMocks({ name: "Set", tools: { t: { cases: [{ when, respond: {} }] } } });
  expect(mocks.match("t", args).outcome, args).toBe("case");
  expect(args).toContain('"kept":1.50');
});

test("a condition with an error, or on a request's part, is passed over", () => {
  expect(exampleArguments('{"a":{"gt":"x"},"$headers.b":1,"c":2}')).toBe('{"c":2}');
});
