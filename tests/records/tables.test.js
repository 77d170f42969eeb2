// What the corpus cannot hold: rows from JavaScript, wording, limits and lint.

import { Validator } from "@cfworker/json-schema";
import { createMocks, lint } from "toolmock";
import { describe, expect, test } from "vitest";
import setSchema from "../../schema/set.schema.json" with { type: "json" };
import corpus from "../conformance/records.json" with { type: "json" };

const byKey = { from: "jobs", key: "{{id}}" };
const rows = [
  { id: "job-100", owner: "ana", status: "open" },
  { id: "job-200", owner: "bo", status: "closed" },
];
const setOf = (cases, records = { jobs: { rows } }) => ({ name: "Shop", records, tools: { t: { cases } } });
const loadError = (load) => {
  try {
    load();
  } catch (error) {
    return error.diagnostics;
  }
  return "it loaded";
};

test("the JSON Schema takes every set of the corpus, and refuses a slip in a look-up", () => {
  const validator = new Validator(setSchema, "2020-12");
  const sets = corpus
    .flatMap((entry) => entry.sets)
    .map((set) => (typeof set === "string" ? JSON.parse(set) : set));
  expect(sets.filter((set) => !validator.validate(set).valid)).toEqual([]);
  expect(validator.validate(setOf([{ find: { table: "jobs" }, respond: {} }])).valid).toBe(false);
});

describe("the option records", () => {
  const load = (given) => createMocks([], { records: { jobs: { rows: given } } });
  const text = JSON.stringify(rows, null, 2);

  test.for([
    ["values", rows],
    ["text", text],
    ["bytes", new TextEncoder().encode(text)],
    ["bytes with a byte order mark and CRLF", Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}\r\n`)],
  ])("takes rows as %s", ([, given]) => {
    expect(load(given).records.list("jobs")).toEqual(rows);
  });

  test.for([
    [
      '[{"id":1},\n {"id":1}]',
      { code: "duplicate-key", pointer: "/records/jobs/rows/1", line: 2, column: 2 },
    ],
    ['[{"id":1,\n"n":1,"n":2}]', { code: "duplicate-key", pointer: "/records/jobs/rows/0/n", line: 2 }],
    ['[{"id":1},]', { code: "syntax", pointer: "/records/jobs/rows", line: 1 }],
    [Buffer.from("[]", "utf16le"), { code: "syntax", message: "the text is UTF-16, not UTF-8" }],
    ["jobs.json", { help: expect.stringContaining("file's name") }],
    [Promise.resolve([]), { help: "Await it first." }],
  ])("names the place and cause of bad rows (%#)", ([given, expected]) => {
    expect(loadError(() => load(given))).toMatchObject([{ setIndex: -1, ...expected }]);
  });

  test("a Map of rows is refused, and not taken for an empty table", () => {
    expect(loadError(() => load(new Map([["a", {}]])))).toMatchObject([{ pointer: "/records/jobs/rows" }]);
    expect(loadError(() => createMocks(setOf([], { jobs: { rows: new Set(rows) } })))).toMatchObject([
      { pointer: "/records/jobs/rows" },
    ]);
  });

  test("now may be a Date", () => {
    const set = setOf([{ list: { from: "jobs" }, respond: { text: "{{$now}}" } }]);
    expect(createMocks(set, { now: new Date(86_400_000) }).call("t").response.body).toBe(
      "1970-01-02T00:00:00Z",
    );
    expect(loadError(() => createMocks([], { now: new Date(Number.NaN) }))).toMatchObject([
      { pointer: "/now" },
    ]);
  });
});

test("a row that is read and stored again keeps a long id, and a member named __proto__", () => {
  const row = '{"id":12345678901234567890,"ref":"12345678901234567890","__proto__":0.12345678901234568}';
  const mocks = createMocks(setOf([{ find: byKey, respond: { json: "{{$record}}" } }], {}), {
    records: { jobs: { rows: `[${row}]` } },
  });
  const id = 12_345_678_901_234_567_890n;
  mocks.records.set("jobs", id, mocks.records.get("jobs", id));
  expect(mocks.call("t", { id }).response.body).toBe(row);
});

test("a where from a test refuses what JSON would drop", () => {
  expect(() => createMocks(setOf([])).records.list("jobs", { owner: undefined })).toThrow(
    "where.owner is undefined",
  );
});

test("a list past 16 MiB is refused, and its count is still given", () => {
  const large = Array.from({ length: 17 }, (_, id) => ({ id, text: "x".repeat(2 ** 20) }));
  const cases = [
    { when: { count: true }, list: { from: "jobs" }, respond: { json: "{{$total}}" } },
    { list: { from: "jobs" }, respond: { json: "{{$records}}" } },
  ];
  const mocks = createMocks(setOf(cases, { jobs: { rows: large } }));
  expect(() => mocks.call("t")).toThrow(expect.objectContaining({ code: "limit" }));
  expect(mocks.call("t", { count: true }).response.body).toBe("17");
});

test("a guard that could not be checked is named when a later case writes", () => {
  const where = { owner: "{{owner}}", rank: { gte: "{{rank}}" } };
  const mocks = createMocks(
    setOf([
      { label: "Taken", find: { from: "jobs", where }, respond: { status: 409 } },
      { create: { in: "jobs", key: "{{$n}}", row: {} }, respond: {} },
    ]),
  );
  for (const args of [{ owner: "ana" }, { owner: "ana", rank: "high" }])
    expect(mocks.match("t", args).skippedGuard).toContain('case 0 ("Taken") of set "Shop"');
});

describe("explain says why a look-up failed", () => {
  const open = { status: "open" };
  test.for([
    [{ find: byKey }, { id: "job-10O" }, /no row has the key "job-10O"\n +The nearest key is "job-100"/],
    [{ find: byKey }, { ID: "job-100" }, /the call has no "id" to fill in/],
    [{ find: byKey }, { id: [1] }, /"key" needs text or a number, not \[1\]/],
    [
      { find: { ...byKey, where: open } },
      { id: "job-200" },
      /row "job-200" does not fit[^]*actual: +"closed"/,
    ],
    [
      { find: { from: "jobs", where: { owner: "{{owner}}" } } },
      { owner: "bo " },
      /nearest is "job-200"[^]*Only spaces/,
    ],
    [
      { list: { from: "jobs", sort: "{{by}}" } },
      { by: "age" },
      /"sort" needs a field that some row has, not "age"/,
    ],
    [{ create: { in: "jobs", key: "{{id}}", row: {} } }, { id: "job-100" }, /already has the key "job-100"/],
  ])("%j with %j", ([lookUp, args, expected]) => {
    const { text, trace } = createMocks(setOf([{ ...lookUp, respond: {} }])).explain("t", args);
    expect(text).toMatch(expected);
    expect(trace[0].cases[0].holds).toBe(false);
  });

  test("and that the row was deleted", () => {
    const mocks = createMocks(setOf([{ find: byKey, delete: true, respond: {} }]));
    mocks.call("t", { id: "job-100" });
    expect(mocks.explain("t", { id: "job-100" }).text).toContain("has been deleted");
  });

  test("without the credential that it was made with", () => {
    const tokens = { jobs: { key: "token", rows: [{ token: "hunter2-hunter2-a" }] } };
    const mocks = createMocks(setOf([{ find: { from: "jobs", key: "{{password}}" }, respond: {} }], tokens));
    mocks.call("t", { password: "hunter2-hunter2-b" });
    expect(mocks.calls[0].explanation).toContain("no row has the key");
    expect(mocks.calls[0].explanation).not.toContain("hunter2");
  });
});

describe("lint", () => {
  const warnings = (cases, options) =>
    lint(setOf(cases), options)
      .filter(({ severity }) => severity !== "info")
      .map(({ code, pointer }) => `${code} ${pointer.replace("/tools/t/cases", "")}`);
  const find = (more, respond = {}) => ({ find: { ...byKey, ...more }, respond });

  test.for([
    ["unknown-table /0/find/from", [find({ from: "job" })]],
    ["unknown-record-field /0/find/where/state", [find({ where: { state: "open" } })]],
    ["unknown-record-field /0/respond", [find({}, { text: "{{$record.owner.name}}" })]],
    ["unknown-record-field /0/list/sort", [{ list: { from: "jobs", sort: "-age" }, respond: {} }]],
    ["unknown-record-field /0/list/pick/1", [{ list: { from: "jobs", pick: ["id", "ownr"] }, respond: {} }]],
    ["unfilled-placeholder /0/respond", [find({}, { json: "{{$created}}" })]],
    ["unfilled-placeholder /0/respond", [find({}, { json: "{{$recrd}}" })]],
    ["unfilled-placeholder /0/find/where", [find({ where: { owner: "{{$record.owner}}" } })]],
    ["unfilled-placeholder /0/respond", [{ list: { from: "jobs" }, respond: { json: "{{$next}}" } }]],
    ["unreachable-write /0/respond", [{ ...find({}, { status: 500 }), delete: true }]],
    ["unreachable-write /1", [find(), { ...find({ where: { status: "open" } }), delete: true }]],
    ["unreachable-case /1", [{ respond: {} }, { ...find(), delete: true }]],
  ])("finds %s", ([expected, cases]) => {
    expect(warnings(cases)).toEqual([expected]);
  });

  test("holds the arguments of a look-up against the tool's definition", () => {
    const tools = [
      { name: "t", input_schema: { type: "object", properties: { job_id: { type: "string" } } } },
    ];
    expect(warnings([find({}, { json: ["{{$record}}", "{{$args}}"] })], { tools })).toEqual([
      "unknown-argument /0/find/key",
    ]);
  });

  test.for([
    ["a case behind find", [find({ where: { status: "open" } }), find(), { respond: {} }]],
    ["a case behind another key", [find({ key: "{{other}}" }), find()]],
    [
      "a case behind create",
      [{ create: { in: "jobs", key: "{{id}}", row: {} }, respond: {} }, { respond: {} }],
    ],
    ["a write behind applied", [{ respond: { fault: "reset", applied: true } }, { ...find(), delete: true }]],
    [
      "a field that a case writes",
      [{ ...find({ where: { note: { isMissing: true } } }), update: { note: "x" } }],
    ],
    ["a field that a spread may write", [{ ...find({ where: { a: 1 } }), update: { "...": "{{$args}}" } }]],
    ["a field that a function may write", [find({ where: { a: 1 } }, () => ({}))]],
  ])("says nothing of %s", ([, cases]) => {
    expect(warnings(cases)).toEqual([]);
  });
});
