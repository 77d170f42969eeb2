import { createMocks, lint } from "toolmock";
import { expect, test } from "vitest";

const setWith = (rows, tools) => ({
  name: "Keys",
  records: { rows: { rows } },
  tools: {
    remove: { cases: [{ find: { from: "rows", key: "{{id}}" }, delete: true, respond: {} }] },
    ...Object.fromEntries(Object.entries(tools).map(([name, only]) => [name, { cases: [only] }])),
  },
});

test("a find can expect a key to be missing, or to have been deleted", () => {
  const expecting = (word) => ({
    find: { from: "rows", key: "{{id}}", expect: word },
    respond: { text: "none" },
  });
  const mocks = createMocks(
    setWith([{ id: 1 }, { id: 2 }], { missing: expecting("missing"), deleted: expecting("deleted") }),
  );
  mocks.call("remove", { id: 2 });
  const answered = (tool) => [1, 2, 3].filter((id) => mocks.match(tool, { id }).outcome === "case");
  expect([answered("missing"), answered("deleted")]).toEqual([[2, 3], [2]]);
  expect(mocks.explain("missing", { id: 1 }).text).toContain("a row already has the key 1");
});

test.for([
  [{ find: { from: "rows", expect: "missing" } }, '"key"'],
  [{ find: { from: "rows", key: 1, expect: "missing", where: { a: 1 } } }, "nothing to test"],
  [{ find: { from: "rows", key: 1, expect: "missing" }, delete: true }, "none to change"],
  [{ create: { in: "rows", key: "{{$n}}", row: {}, counter: { digits: 0 } } }, "digits"],
])("%j is an error", ([fields, cause]) => {
  const errors = lint(setWith([], { bad: { ...fields, respond: {} } })).filter(
    ({ severity }) => severity === "error",
  );
  expect(JSON.stringify(errors)).toContain(JSON.stringify(cause).slice(1, -1));
});

test.for([
  [{}, [8, 9]],
  [{ reuse: true }, [8, 8]],
  [{ start: 100 }, [100, 101]],
  [{ digits: 3 }, ["008", "009"]],
])("the counter %j gives %j when the first new row is deleted", ([counter, keys]) => {
  const add = { create: { in: "rows", key: "{{$n}}", counter, row: {} }, respond: { json: "{{$created}}" } };
  const mocks = createMocks(setWith([{ id: 7 }], { add }));
  const newKey = () => JSON.parse(mocks.call("add", {}).response.body).id;
  const first = newKey();
  mocks.call("remove", { id: first });
  expect([first, newKey()]).toEqual(keys);
});

test("a new row keeps the key field's place, and a filled body keeps its layout", () => {
  const create = { in: "rows", key: "{{$n}}", row: { "...": "{{$args}}", id: "{{$key}}" } };
  const respond = { json: { data: "{{$created}}" }, layout: { indent: "  " } };
  const { body } = createMocks(setWith([], { add: { create, respond } })).call("add", {
    tags: ["a"],
  }).response;
  expect(body).toBe(JSON.stringify({ data: { tags: ["a"], id: 1 } }, null, 2));
});

test("...replace leaves a row its key and the given fields", () => {
  const replacing = (fields) => ({
    find: { from: "rows", key: 1 },
    update: { "...replace": fields },
    respond: { json: "{{$record}}" },
  });
  const mocks = createMocks(
    setWith([{ id: 1, old: true }], {
      first: replacing("{{$args}}"),
      last: replacing({ a: "{{a}}", id: 9 }),
    }),
  );
  expect(["first", "last"].map((tool) => mocks.match(tool, { a: 2 }).response.body)).toEqual([
    '{"id":1,"a":2}',
    '{"a":2,"id":1}',
  ]);
});
