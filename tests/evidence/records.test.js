import { createMocks, mergeReports } from "toolmock";
import { expect, test } from "vitest";
import { toolmock } from "../support/cli.js";

const base = createMocks({
  name: "Clinic",
  records: { bookings: {} },
  tools: {
    book: { cases: [{ create: { in: "bookings", key: "{{id}}", row: { note: "{{note}}" } }, respond: {} }] },
    cancel: { cases: [{ find: { from: "bookings", key: "{{id}}" }, delete: true, respond: {} }] },
  },
});

function reportOf(...ids) {
  const mocks = base.fork();
  for (const id of ids) mocks.call("book", { id, note: "private words" });
  mocks.call("cancel", { id: ids[0] });
  return mocks.report();
}

test("a report names the records that changed, and still says that nothing real did", () => {
  const report = reportOf("b2", "b1");
  const counts = { table: "bookings", created: 0, updated: 0, deleted: 0, moreKeys: false };
  expect(report.tools.book).toMatchObject({
    level: "mocked",
    records: [{ ...counts, created: 2, keys: ["b1", "b2"] }],
  });
  expect(report.tools.cancel.records).toEqual([{ ...counts, deleted: 1, keys: ["b2"] }]);
  expect(report.notProved[0]).toContain("the real book never ran");
  expect(JSON.stringify(report)).not.toContain("private words");
});

test("a changed record is no confirmed effect", () => {
  const mocks = base.fork();
  mocks.call("book", { id: "b1" });
  expect(() => mocks.verify({ requireEffects: true })).toThrow("An effect is not confirmed");
});

test("merging adds them up in any order and grouping, past the cap on keys", () => {
  const [a, b, c] = ["a", "b", "c"].map((letter) =>
    reportOf(...Array.from({ length: 30 }, (_, n) => `${n}${letter}`)),
  );
  const merged = mergeReports([a, b, c]);
  expect(mergeReports([c, mergeReports([b, a])])).toEqual(merged);
  expect(merged.tools.book.records).toMatchObject([{ created: 90, keys: { length: 50 }, moreKeys: true }]);
  a.tools.book.records[0].created = "many";
  expect(() => mergeReports([a])).toThrow("records is not a list of tables");
});

test.for([
  ["terminal", /book +bookings +created 2 +<b>, b1/],
  ["markdown", /\| book \| bookings \| created 2 \| \\<b\\>, b1 \|/],
  ["html", /<td>created 2<\/td>\s*<td>&#60;b&#62;, b1<\/td>/],
])("the %s form shows them as text", ([format, row]) => {
  const files = { "a.json": reportOf("<b>"), "b.json": reportOf("b1") };
  const { stdout } = toolmock(["report", ".", "--format", format], { files });
  expect(stdout).toMatch(row);
  expect(stdout).toContain("No real one changed");
});

test("a key that is a credential is left out", () => {
  const create = { in: "grants", key: "{{id}}", row: {} };
  const mocks = createMocks({
    name: "S",
    records: { grants: { key: "accessToken" } },
    tools: { t: { cases: [{ create, respond: {} }] } },
  });
  mocks.call("t", { id: "Zq8vN2xLp4Rt7Wb9" });
  expect(mocks.report().tools.t.records[0].keys).toEqual(["REDACTED"]);
});
