import { createMocks } from "toolmock";
import { expect, test } from "vitest";

const limit = expect.objectContaining({ code: "limit" });
const add = { create: { in: "jobs", key: "x{{$n}}", row: {} }, respond: {} };
const set = { name: "Shop", records: { cars: { rows: [{ id: 1 }] } }, tools: { add: { cases: [add] } } };
const rows = (count) => `[${Array.from({ length: count }, (_, id) => `{"id":${id}}`)}]`;

test("the tables hold a million rows in all, counted as calls add them too", { timeout: 120_000 }, () => {
  const mocks = createMocks(set, { records: { jobs: { rows: rows(999_998) } } });
  mocks.call("add");
  expect(() => mocks.call("add")).toThrow(limit);
  expect(() => mocks.records.set("cars", 2, {})).toThrow(limit);
  const more = { name: "More", records: { cars: { rows: [{ id: 2 }, { id: 3 }] } } };
  expect(() => mocks.fork({ sets: [more] })).toThrow(limit);
  expect(mocks.changes()).toEqual([{ table: "jobs", key: "x1", after: { id: "x1" } }]);
  mocks.dispose();
});

test("rows of over 256 MiB are refused unread", { timeout: 120_000 }, () => {
  expect(() => createMocks([], { records: { jobs: { rows: new Uint8Array(2 ** 28 + 1) } } })).toThrow(limit);
});
