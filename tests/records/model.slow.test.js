// Random calls, stores, forks and resets, held against tables that are plain lists.

import { createMocks } from "toolmock";
import { expect, test } from "vitest";
import { seeded } from "../support/random.js";

const byKey = { from: "jobs", key: "{{id}}" };
const row = { owner: "{{owner}}", rank: "{{rank}}" };
/** Each write may succeed, fail, or be made and lose its reply. */
const write = (fields, json) => ({
  cases: [
    { when: { ends: "error" }, ...fields, respond: { isError: true } },
    { when: { ends: "lost" }, ...fields, respond: { fault: "reset", applied: true } },
    { ...fields, respond: { json } },
  ],
});
const listing = (paging) => ({
  cases: [
    {
      list: { from: "jobs", where: { owner: "{{owner?}}" }, sort: "{{sort}}", limit: "{{limit}}", ...paging },
      respond: { json: ["{{$records}}", "{{$total}}", "{{$more}}"] },
    },
  ],
});
const tools = {
  get: { cases: [{ find: byKey, respond: { json: "{{$record}}" } }] },
  first: {
    cases: [
      { find: { from: "jobs", where: { rank: { gte: "{{rank}}" } } }, respond: { json: "{{$record}}" } },
    ],
  },
  list: listing({ offset: "{{offset}}" }),
  open: write({ create: { in: "jobs", key: "j{{$n}}", row } }, "{{$created}}"),
  put: write({ create: { in: "jobs", key: "{{id}}", row } }, "{{$created}}"),
  edit: write({ find: byKey, update: row }, "{{$record}}"),
  drop: write({ find: byKey, delete: true }, "{{$record}}"),
  move: {
    otherwise({ id, to, ends }, { records }) {
      const { id: _, ...fields } = records.get("jobs", id) ?? {};
      records.delete("jobs", id);
      records.set("jobs", to, fields);
      return ends ? { isError: true, applied: ends === "lost" } : { json: records.keys("jobs") };
    },
  },
};

/** `ever` holds each key that the table has had. */
const tableOf = (rows) => ({ rows, ever: rows.map(({ id }) => id) });
const rowOf = (table, id) => table.rows.find((one) => one.id === id);
const without = (table, id) => ({ ...table, rows: table.rows.filter((one) => one.id !== id) });
const withRow = (table, added) => ({
  rows: rowOf(table, added.id)
    ? table.rows.map((one) => (one.id === added.id ? added : one))
    : [...table.rows, added],
  ever: [...table.ever, added.id],
});
const given = ({ owner, rank }) => ({
  ...(owner !== undefined && { owner }),
  ...(rank !== undefined && { rank }),
});
const created = (table, added) => ({ body: added, after: withRow(table, added) });

function sorted(rows, sort) {
  if (!sort) return rows;
  const ranked = rows
    .filter((one) => "rank" in one)
    .toSorted((a, b) => (sort === "rank" ? 1 : -1) * (a.rank - b.rank));
  return [...ranked, ...rows.filter((one) => !("rank" in one))];
}

/** Each gives the body and the table after a successful call, or nothing for a call that no case takes. */
const model = {
  get: (table, { id }) => rowOf(table, id) && { body: rowOf(table, id) },
  first(table, { rank }) {
    const found = table.rows.find((one) => one.rank >= rank);
    return found && { body: found };
  },
  list(table, { owner, sort, offset = 0, limit = Infinity }) {
    if (sort && table.rows.length > 0 && table.rows.every((one) => !("rank" in one))) return undefined;
    const rows = sorted(
      table.rows.filter((one) => !owner || one.owner === owner),
      sort,
    );
    return { body: [rows.slice(offset, offset + limit), rows.length, offset + limit < rows.length] };
  },
  open(table, args) {
    const highest = Math.max(0, ...table.ever.map((id) => Number(/^j(\d+)$/.exec(id)?.[1] ?? 0)));
    return created(table, { id: `j${highest + 1}`, ...given(args) });
  },
  put: (table, args) => (rowOf(table, args.id) ? undefined : created(table, { id: args.id, ...given(args) })),
  edit: (table, args) =>
    rowOf(table, args.id) && created(table, { ...rowOf(table, args.id), ...given(args) }),
  drop: (table, { id }) => rowOf(table, id) && { body: rowOf(table, id), after: without(table, id) },
  move(table, { id, to }) {
    const after = withRow(without(table, id), {
      id: to,
      ...rowOf(table, id),
      ...(rowOf(table, id) && { id: to }),
    });
    return { body: after.rows.map((one) => one.id), after };
  },
};

function changesBetween(start, now) {
  const keys = [...new Set([...start.ever, ...now.ever])].toSorted();
  const both = keys.map((key) => ({ table: "jobs", key, before: rowOf(start, key), after: rowOf(now, key) }));
  const text = (one) => JSON.stringify(one, ["id", "owner", "rank"]);
  return both.filter(({ before, after }) => text(before) !== text(after));
}

function call(random, world, args, taken) {
  const tool = random.pick(Object.keys(model));
  const expected = model[tool](world.now, args);
  const { outcome, response } = world.mocks.call(tool, args);
  expect(outcome === "blocked", tool).toBe(!expected);
  if (!expected) return;
  taken.add(tool);
  const fails = expected.after && args.ends;
  expect(response.body, tool).toBe(fails ? "" : JSON.stringify(expected.body));
  if (expected.after && args.ends !== "error") world.now = expected.after;
}

function store(world, change, act) {
  act(world.mocks.records);
  Object.assign(world, { now: change(world.now), start: change(world.start) });
}

test.for([1, 2, 3, 4, 5, 6, 7, 8])("tables behave as plain lists do, with seed %i", (seed) => {
  const random = seeded(seed);
  const key = () => random.pick(["j1", "j2", "j3", "j5", "j9", "x"]);
  const maybe = (...choices) => (random.chance(0.6) ? random.pick(choices) : undefined);
  const loaded = tableOf([
    { id: "j2", owner: "ana", rank: 2 },
    { id: "x" },
    { id: "j1", owner: "bo", rank: 1 },
  ]);
  const mocks = createMocks({ name: "Jobs", records: { jobs: { rows: loaded.rows } }, tools });
  const worlds = [{ mocks, origin: loaded, start: loaded, now: loaded }];
  const taken = new Set();
  for (let turn = 0; turn < 400; turn++) {
    const [world, action] = [random.pick(worlds), random.below(40)];
    const args = {
      id: key(),
      to: key(),
      owner: maybe("ana", "bo"),
      rank: maybe(1, 2, 10),
      sort: maybe("rank", "-rank"),
      offset: maybe(0, 1, 3),
      limit: maybe(1, 2),
      ends: random.pick([undefined, undefined, "error", "lost"]),
    };
    if (action === 0) {
      world.mocks.reset();
      Object.assign(world, { start: world.origin, now: world.origin });
    } else if (action === 1 && worlds.length < 4) {
      worlds.push({ mocks: world.mocks.fork(), origin: world.start, start: world.start, now: world.start });
    } else if (action < 5) {
      const stored = { id: args.id, ...given(args) };
      store(
        world,
        (table) => withRow(table, stored),
        (records) => records.set("jobs", args.id, stored),
      );
    } else if (action < 7) {
      store(
        world,
        (table) => without(table, args.id),
        (records) => records.delete("jobs", args.id),
      );
    } else call(random, world, args, taken);
    for (const one of worlds) {
      expect(JSON.stringify(one.mocks.records.list("jobs")), `turn ${turn}`).toBe(
        JSON.stringify(one.now.rows),
      );
      expect(one.mocks.changes(), `turn ${turn}`).toEqual(changesBetween(one.start, one.now));
    }
  }
  expect(taken.size).toBe(Object.keys(model).length);
});
