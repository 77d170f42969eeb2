import { createMocks, mergeReports } from "toolmock";
import { expect, test } from "vitest";

const plain = { when: { code: "OSL" }, raw: { equals: { code: "OSL" } }, respond: { json: 5, status: 500 } };
const reportOf = (only) => createMocks({ name: "Airports", tools: { t: { cases: [only] } } }).report();
const merged = (...cases) => mergeReports(cases.map(reportOf)).tools.t.cases;
const responding = (more) => ({ ...plain, respond: { ...plain.respond, ...more } });

test("cases that differ in anything stay apart in a merge, and each is still one with itself", () => {
  const cases = [
    plain,
    { ...plain, when: { code: { is: "OSL", matchCase: true } } },
    { ...plain, raw: { ...plain.raw, ignore: ["at"] } },
    ...[1, 2].map((times) => ({ ...plain, times })),
    ...[true, "true"].map((seen) => ({ ...plain, setState: { seen } })),
    ...[{ delayMs: 5 }, { headers: { a: "1" } }, { isError: true }, { json: undefined, text: "5" }].map(
      responding,
    ),
  ];
  const entries = merged(...cases, ...cases);
  expect(entries).toHaveLength(cases.length);
  // Stored reports hold this id.
  expect(new Set(entries.map(({ id }) => id))).toEqual(new Set(["382196792"]));
});

test("the form of a condition, key order and meta make no difference", () => {
  const long = {
    times: 1,
    ...plain,
    when: [{ arg: "code", op: "is", value: "OSL" }],
    meta: { by: "a tool" },
  };
  expect(merged({ ...plain, times: 1 }, long)).toHaveLength(1);
});
