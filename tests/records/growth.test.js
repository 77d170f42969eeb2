// What tables keep between calls to stay quick, and let go of to stay small, must not change an answer.

import { createMocks } from "toolmock";
import { expect, test } from "vitest";
import { seeded } from "../support/random.js";

const list = { from: "jobs", where: { owner: "{{owner?}}" }, sort: "{{sort}}", after: "{{after}}", limit: 3 };
const tools = {
  list: { cases: [{ list: { ...list, pick: ["id"] }, respond: { json: "{{$records}}" } }] },
  open: {
    cases: [{ create: { in: "jobs", key: "{{kind}}{{$n}}", row: {} }, respond: { text: "{{$key}}" } }],
  },
};
const jobs = (rows) => createMocks({ name: "Jobs", records: { jobs: { rows } }, tools });
const body = (mocks, tool, args) => mocks.call(tool, args).response.body;
const page = (mocks, args) => JSON.parse(body(mocks, "list", args)).map(({ id }) => id);

test("pages follow writes and other queries, through a long chain of forks", () => {
  const { below } = seeded(7);
  const row = (id) => ({ id, owner: `o${below(2)}`, rank: below(4) });
  let rows = Array.from({ length: 12 }, (_, id) => row(id));
  let mocks = jobs(rows);
  for (let round = 0; round < 200; round++) {
    const written = row(below(16));
    if (below(3) === 0) {
      mocks.records.delete("jobs", written.id);
      rows = rows.filter(({ id }) => id !== written.id);
    } else {
      if (below(4) === 0)
        mocks = mocks.fork({ sets: [{ name: "More", records: { jobs: { rows: [written] } } }] });
      else mocks.records.set("jobs", written.id, written);
      const index = rows.findIndex(({ id }) => id === written.id);
      rows = index < 0 ? [...rows, written] : rows.with(index, written);
    }
    if (round % 20 === 19) mocks = mocks.fork();
    expect(mocks.changes()).toEqual([]);
    for (let query = 0; query < 3; query++) {
      const owner = [undefined, "o0", "o1"][below(3)];
      const sign = below(3) - 1;
      const sort = ["-rank", undefined, "rank"][sign + 1];
      const walked = [];
      for (let ids; (ids = page(mocks, { owner, sort, after: walked.at(-1) })).length > 0;)
        walked.push(...ids);
      const fitting = rows.filter((one) => !owner || one.owner === owner);
      expect(walked).toEqual(fitting.toSorted((a, b) => sign * (a.rank - b.rank)).map(({ id }) => id));
    }
  }
});

test("each shape of key, and each fork, has numbers of its own", () => {
  const base = jobs([{ id: "a4" }, { id: "b9" }]);
  base.records.set("jobs", "a6", {});
  const open = (mocks, kinds) => kinds.map((kind) => body(mocks, "open", { kind }));
  expect(open(base.fork(), ["a", "b", "a", "b"])).toEqual(["a7", "b10", "a8", "b11"]);
  base.records.set("jobs", "b20", {});
  expect(open(base.fork(), ["b", "a"])).toEqual(["b21", "a7"]);
});

test("old deleted rows are freed, and only a sorted page cannot start after one", () => {
  const mocks = jobs([]);
  const text = "x".repeat(2 ** 22);
  for (let id = 1; id <= 12; id++) mocks.records.set("jobs", id, { rank: id, text });
  for (let id = 1; id <= 11; id++) mocks.records.delete("jobs", id);
  expect(page(mocks, { after: 1 })).toEqual([12]);
  expect(page(mocks, { after: 11, sort: "rank" })).toEqual([12]);
  expect(page(mocks, { after: 11, sort: "-rank" })).toEqual([]);
  expect(mocks.call("list", { after: 1, sort: "rank" }).outcome).toBe("blocked");
  expect(() => mocks.verify()).toThrow('"after" needs a row that is there or was deleted lately');
});
