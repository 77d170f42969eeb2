import { createMocks, lint, starterSet } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { expect, test } from "vitest";

const [text, integer] = [{ type: "string" }, { type: "integer" }];
const json = (schema) => ({ content: { "application/json": { schema } } });
const object = (properties, ...required) => ({ type: "object", properties, required });
const answering = (schema, status = 200) => ({ responses: { [status]: json(schema) } });
const taking = (schema) => ({ requestBody: { required: true, ...json(schema) } });
const inPath = (...names) => names.map((name) => ({ name, in: "path", schema: text }));
const inQuery = (schemas) => Object.entries(schemas).map(([name, schema]) => ({ name, in: "query", schema }));

/** The mocks of a starter with records, and a way to call them that gives the status and body. */
function apiOf(paths) {
  const tools = { openapi: "3.1.0", paths };
  const set = starterSet(tools, { records: true });
  expect(lint(set, { tools })).toEqual([]);
  const mocks = createMocks(set, { tools });
  async function send(method, path, body) {
    const response = await mockFetch(mocks)(`https://api.example${path}`, {
      method,
      body: JSON.stringify(body),
    });
    return [response.status, await response.json().catch(() => undefined)];
  }
  return { set, mocks, send };
}

const fields = { title: text, done: { type: "boolean" } };
const note = object(
  { id: { ...text, format: "uuid" }, ...fields, views: integer },
  "id",
  "title",
  "done",
  "views",
);
const page = object(
  {
    notes: { type: "array", items: note },
    total: integer,
    has_more: { type: "boolean" },
    next_cursor: text,
    next_url: text,
  },
  "notes",
);
const notes = {
  "/users/{user}/notes/": {
    parameters: inPath("user"),
    get: { parameters: inQuery({ done: fields.done, limit: integer, cursor: text }), ...answering(page) },
    post: { ...taking(object({ ...fields, notify: text }, "title")), ...answering(note, 201) },
  },
  "/users/{owner}/notes/{noteId}": {
    parameters: inPath("owner", "noteId"),
    get: answering(note),
    patch: { ...taking(object(fields)), ...answering(note) },
    delete: answering(object({ id: text, deleted: { const: true } }, "id", "deleted")),
  },
  "/health": { get: answering(object({ up: { type: "boolean" } })) },
};

test("a row is created, updated and deleted, and only its parent sees it", async () => {
  const { set, mocks, send } = apiOf(notes);
  const [status, made] = await send("POST", "/users/ana/notes/", { title: "Milk", notify: "now" });
  expect([status, made]).toEqual([
    201,
    { id: "00000000-0000-4000-8000-100000000002", title: "Milk", done: true, views: 1 },
  ]);
  const path = `/users/ana/notes/${made.id}`;
  expect(await send("PATCH", path, { done: false })).toEqual([200, { ...made, done: false }]);
  expect(await send("GET", path)).toEqual([200, { ...made, done: false }]);
  expect((await send("GET", path.replace("ana", "bo")))[0]).toBe(404);
  expect(await send("DELETE", path)).toEqual([200, { id: made.id, deleted: true }]);
  expect((await send("DELETE", path))[0]).toBe(404);
  expect(set.tools.get_health.otherwise).toEqual({ json: { up: true } });
  mocks.verify();
});

test("a list is filtered and paged, and its last page leads nowhere", async () => {
  const { mocks, send } = apiOf(notes);
  for (const title of "abcd") await send("POST", "/users/ana/notes/", { title, done: title === "b" });
  const [, first] = await send("GET", "/users/ana/notes/?done=false&limit=2");
  expect(first).toEqual({
    notes: ["a", "c"].map((title) => expect.objectContaining({ title })),
    total: 3,
    has_more: true,
    next_cursor: first.notes[1].id,
  });
  const [, last] = await send("GET", `/users/ana/notes/?done=false&limit=2&cursor=${first.next_cursor}`);
  expect(last).toMatchObject({ notes: [{ title: "d" }], has_more: false, next_cursor: null });
  mocks.verify();
});

test("a key that the client gives is used, unless it is taken", async () => {
  const team = object({ slug: text, size: integer }, "slug");
  const { mocks, send } = apiOf({
    "/teams": { post: { ...taking({ ...team, required: [] }), ...answering(team) } },
    "/teams/{team_slug}": { parameters: inPath("team_slug"), get: answering(team) },
  });
  expect(await send("POST", "/teams", { slug: "red" })).toEqual([200, { slug: "red" }]);
  expect((await send("POST", "/teams", { slug: "red" }))[0]).toBe(409);
  expect(await send("POST", "/teams", { size: 3 })).toEqual([200, { slug: "team_2", size: 3 }]);
  mocks.verify();
});

test("a table's key is the field that the path names, and its name is its own", () => {
  const row = answering(object({ id: text, code: text }));
  const collection = (path, name) => ({
    [path]: { post: row },
    [`${path}/{${name}}`]: { parameters: inPath(name), get: row },
  });
  const { set } = apiOf({
    ...collection("/shop/gift_codes", "short_code"),
    ...collection("/gift_codes", "gift_code"),
  });
  expect(set.records).toMatchObject({ gift_codes: { key: "id" }, shop_gift_codes: { key: "code" } });
});

test("what is no plain collection keeps its ordinary starter", () => {
  const paths = {
    "/rates": { get: answering({ type: "array", items: integer }) },
    "/rates/{day}": { parameters: inPath("day"), get: answering(object({ rate: integer })) },
    "/alone/{id}": { parameters: inPath("id"), get: answering(object({ id: text })) },
  };
  const tools = { openapi: "3.1.0", paths };
  expect(starterSet(tools, { records: true })).toEqual(starterSet(tools));
});

test.each([
  ["data", false],
  ["story", true],
])(
  "a row in the envelope %s is stored bare, and answered in its envelope",
  async (wrapper, wrapsRequests) => {
    const story = object({ id: integer, ...fields }, "id", "title", "done");
    const answer = answering(object({ ok: { const: true }, [wrapper]: story }, "ok", wrapper));
    const sent = (value) => (wrapsRequests ? { [wrapper]: value } : value);
    const change = taking(wrapsRequests ? object(sent(object(fields)), wrapper) : object(fields));
    const { mocks, send } = apiOf({
      "/stories": { get: answering({ type: "array", items: story }), post: { ...change, ...answer } },
      "/stories/{id}": { parameters: inPath("id"), get: answer, put: { ...change, ...answer } },
    });
    const made = { id: 2, title: "Milk", done: true };
    expect(await send("POST", "/stories", sent({ title: "Milk" }))).toEqual([
      200,
      { ok: true, [wrapper]: made },
    ]);
    await send("PUT", "/stories/2", sent({ done: false }));
    expect(await send("GET", "/stories/2")).toEqual([200, { ok: true, [wrapper]: { ...made, done: false } }]);
    expect((await send("GET", "/stories"))[1].at(-1)).toEqual({ ...made, done: false });
    mocks.verify();
  },
);
