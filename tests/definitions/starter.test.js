import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { createMocks, lint, readToolDefinitions, starterSet } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { mcpTransport } from "toolmock/mcp";
import { expect, test } from "vitest";
import { z } from "zod";

const UUID = "00000000-0000-4000-8000-00000000000";
const takes = (shape) => z.toJSONSchema(z.object(shape));

// The schema, the label, a call that succeeds and one that fails.
test.for([
  [
    { on: z.iso.date(), city: z.string() },
    'city is "fail"',
    { on: "2030-01-01", city: "Oslo" },
    { city: "fail" },
  ],
  [{ note: z.string().optional(), city: z.string() }, 'city is "fail"', { city: "Oslo" }, { city: "fail" }],
  [{ id: z.int() }, "id is 999", { id: 1 }, { id: 999 }],
  [
    { who: z.object({ name: z.string() }) },
    'who.name is "fail"',
    { who: { name: "A" } },
    { who: { name: "fail" } },
  ],
  [{ ids: z.array(z.number()) }, "ids[*] is 999", { ids: [1] }, { ids: [1, 999] }],
  [{ id: z.uuid() }, `id is "${UUID}9"`, { id: `${UUID}1` }, { id: `${UUID}9` }],
  [{ code: z.string().regex(/^[A-Z]{3}$/) }, 'code is "ZZZ"', { code: "OSL" }, { code: "ZZZ" }],
  [{ row: z.int().min(1).max(3) }, "row is 2", { row: 1 }, { row: 2 }],
  [{ cabin: z.enum(["economy", "first"]) }, 'cabin is "first"', { cabin: "economy" }, { cabin: "first" }],
  [{ on: z.boolean() }, "on is false", { on: true }, { on: false }],
])("a valid call reaches the failure that the label names: %$", async ([shape, label, usual, change]) => {
  const tools = [{ name: "t", inputSchema: takes(shape), outputSchema: takes({ wait: z.iso.duration() }) }];
  const set = starterSet(tools);
  expect(set.tools.t.cases[0].label).toBe(`Fails when ${label}`);
  expect(lint(set, { tools })).toEqual([]);

  const mocks = createMocks(set, { tools });
  const client = new Client({ name: "agent", version: "1" });
  await client.connect(mcpTransport(mocks));
  await client.listTools();
  expect((await client.callTool({ name: "t", arguments: usual })).structuredContent).toEqual({ wait: "P1D" });
  expect((await client.callTool({ name: "t", arguments: { ...usual, ...change } })).isError).toBe(true);
  await client.close();
  expect(mocks.calls.map(({ decision }) => decision.outcome)).toEqual(["otherwise", "case"]);
  mocks.verify();
});

test("a tool without arguments fails for an extra one, or else on its second call", () => {
  const tools = [
    { name: "__proto__", parameters: { type: "object", properties: {} } },
    { name: "closed", parameters: takes({}) },
  ];
  const set = starterSet(tools);
  expect(lint(set, { tools })).toEqual([]);
  const mocks = createMocks(set, { tools });
  const fails = (tool, args) => mocks.call(tool, args).response.isError;
  expect([fails("__proto__", {}), fails("__proto__", { fail: true })]).toEqual([false, true]);
  expect([fails("closed"), fails("closed"), fails("closed")]).toEqual([false, true, false]);
  mocks.verify();
});

test("an API's starter set answers fetch with its status, and an object where the schema is silent", async () => {
  const parameters = [{ name: "id", in: "path", schema: { type: "integer" } }];
  const untold = { 200: { content: { "application/json": { schema: {} } } } };
  const item = { parameters, get: { responses: untold }, delete: { responses: { 204: {} } } };
  const tools = { openapi: "3.1.0", paths: { "/loans/{id}": item } };
  const mocks = createMocks(starterSet(tools), { tools });
  const send = (method, id) => mockFetch(mocks)(`https://library.example/loans/${id}`, { method });
  expect(await (await send("GET", 1)).json()).toEqual({ ok: true });
  expect([(await send("DELETE", 1)).status, (await send("DELETE", 999)).status]).toEqual([204, 400]);
  mocks.verify();
});

const count = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };
const answering = (responses) => ({
  openapi: "3.2.0",
  paths: { "/a": { get: { responses } } },
  components: { examples: { seven: { dataValue: { n: 7 } } }, mediaTypes: { eight: { example: { n: 8 } } } },
});
async function answerOf(tools, query = "") {
  const set = starterSet(tools);
  expect(lint(set, { tools })).toEqual([]);
  const response = await mockFetch(createMocks(set, { tools }))(`https://api.example/a${query}`);
  return [response.status, response.headers.get("content-type"), await response.text()];
}

test.for([
  ["application/json", { schema: count, example: { n: 5 } }, '{"n":5}'],
  ["application/json", { schema: count, example: '{ "n": 5 }' }, '{"n":5}'],
  ["application/json", { schema: { ...count, example: { n: 6 } }, example: { n: "wrong" } }, '{"n":6}'],
  ["application/json", { schema: { ...count, example: {}, examples: [{ m: 1 }] } }, '{"n":1}'],
  [
    "application/json",
    { schema: count, examples: { a: { value: 1 }, b: { $ref: "#/components/examples/seven" } } },
    '{"n":7}',
  ],
  ["application/json", { $ref: "#/components/mediaTypes/eight" }, '{"n":8}'],
  ["application/json", { example: ["x".repeat(70_000)] }, `["${"x".repeat(70_000)}"]`],
  ["application/vnd.api+json", { schema: count }, '{"n":1}'],
  ["application/jsonl", { itemSchema: count }, '{"n":1}\n'],
  ["text/event-stream", { schema: count }, 'data: {"n":1}\n\n'],
  [
    "text/event-stream",
    { itemSchema: { properties: { event: { const: "tick" }, data: { const: "a" } } } },
    "event: tick\ndata: a\n\n",
  ],
  ["text/csv", { example: "a,b" }, "a,b"],
  ["text/plain", { schema: { type: "integer", minimum: 3 } }, "3"],
  ["application/pdf", { schema: { type: "string", format: "binary" } }, "sample"],
])(
  "a starter answers in the document's media type, with its example if that fits: %s %$",
  async ([type, media, body]) => {
    const tools = answering({ 200: { content: { [type]: media } } });
    for (const given of [tools, readToolDefinitions(tools)])
      expect(await answerOf(given)).toEqual([200, type, body]);
  },
);

test("a starter fails with the document's own error", async () => {
  const error = { properties: { message: { type: "string" }, payment: count } };
  const content = { "application/problem+json": { schema: { properties: { error } } } };
  expect(await answerOf(answering({ 200: {}, 422: { content }, 429: {} }), "?fail=true")).toEqual([
    422,
    "application/problem+json",
    '{"error":{"message":"sample message"}}',
  ]);
});
