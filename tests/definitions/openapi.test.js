import { createMocks, lint, readToolDefinitions } from "toolmock";
import { describe, expect, test } from "vitest";

const api = (paths, more) => ({ openapi: "3.0.3", paths, ...more });
const json = (schema) => ({ content: { "application/json": { schema } } });
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const query = (name, schema, more) => ({ name, in: "query", schema, ...more });
const integer = { type: "integer" };

function callOf(tools, method, url, more) {
  const mocks = createMocks([], { tools, policy: {} });
  mocks.callRequest({ method, url, ...more });
  return mocks.calls[0];
}

test("an operation becomes a tool whose schemas stand alone", () => {
  const seat = { type: "object", properties: { row: integer, next: ref("Seat") } };
  const document = api(
    {
      "/shows/{id}/seats": {
        parameters: [{ $ref: "#/components/parameters/id" }, query("dry", { type: "string" })],
        post: {
          summary: "Book a seat.",
          parameters: [query("dry", { type: "boolean" }), { name: "x-key", in: "header", required: true }],
          requestBody: { required: true, ...json({ allOf: [ref("Seat"), { required: ["row"] }] }) },
          responses: { 400: json(integer), 201: json({ type: "array", items: ref("Seat") }) },
        },
      },
    },
    {
      components: {
        parameters: { id: { name: "id", in: "path", description: "The show.", schema: integer } },
        schemas: { Seat: seat, Unused: integer },
      },
    },
  );
  const $defs = { Seat: { type: "object", properties: { row: integer, next: { $ref: "#/$defs/Seat" } } } };
  const tools = readToolDefinitions(document);
  expect(tools).toEqual([
    {
      name: "post_shows_by_id_seats",
      description: "Book a seat.",
      kind: "http",
      request: "POST /shows/{id}/seats",
      status: 201,
      inputSchema: {
        type: "object",
        properties: {
          ...$defs.Seat.properties,
          dry: { type: "boolean" },
          id: { ...integer, description: "The show." },
        },
        required: ["row", "id"],
        $defs,
      },
      outputSchema: { type: "array", items: { $ref: "#/$defs/Seat" }, $defs },
      readOnly: false,
    },
  ]);
  expect(readToolDefinitions(tools)).toEqual(tools);
});

test.for([
  [[{ url: "https://api.example/v1/" }, { url: "https://other.example" }], "https://api.example/v1/a"],
  [
    [
      {
        url: "https://{region}.example:{port}",
        variables: { region: { default: "eu" }, port: { default: 8443 } },
      },
    ],
    "https://eu.example:8443/a",
  ],
  [[{ url: "https://{tenant}.example/v1" }], "/v1/a"],
  [[{ url: "/v1" }], "/v1/a"],
  [[{ url: "./" }], "/a"],
  [[], "/a"],
])("the servers %j give %s", ([servers, url]) => {
  expect(readToolDefinitions(api({ "/a": { get: {} } }, { servers }))).toMatchObject([
    { request: `GET ${url}`, readOnly: true },
  ]);
});

test("an operation's server wins over its path's, and that over the document's", () => {
  const at = (host) => ({ servers: [{ url: `https://${host}.example` }] });
  const tools = readToolDefinitions(api({ "/a": { ...at("path"), get: at("own"), put: {} } }, at("all")));
  expect(tools.map(({ request }) => request)).toEqual([
    "GET https://own.example/a",
    "PUT https://path.example/a",
  ]);
});

test("a request need not have what is read-only, nor an optional body", () => {
  const user = { required: ["id", "name"], properties: { id: { readOnly: true }, name: {} } };
  const post = (required) =>
    api(
      { "/a": { post: { requestBody: { required, ...json(ref("User")) } } } },
      { components: { schemas: { User: user } } },
    );
  expect(callOf(post(true), "POST", "/a", { body: { name: "x" } }).schema.valid).toBe(true);
  expect(callOf(post(true), "POST", "/a").schema.valid).toBe(false);
  expect(callOf(post(false), "POST", "/a").schema.valid).toBe(true);
});

test("a $ref to another file is noted and allows anything, but one that hides operations is an error", () => {
  const tools = api({ "/a": { get: { parameters: [query("q", { $ref: "common.yaml#/Q" })] } } });
  expect(lint([], { tools })).toMatchObject([
    { severity: "info", code: "unresolved-ref", pointer: "/tools/paths/~1a/get" },
  ]);
  expect(callOf(tools, "GET", "/a?q=1").schema.valid).toBe(true);
  expect(() => readToolDefinitions(api({ "/a": { $ref: "a.yaml" } }))).toThrow("Bundle");
});

test("Swagger 2 is told to be converted", () => {
  expect(() => readToolDefinitions({ swagger: "2.0", paths: {} })).toThrow("only version 3");
});

describe("query, path and form values take their schema's type", () => {
  const list = { type: "array", items: integer };
  const parameters = [
    { name: "id", in: "path", schema: integer },
    query("n", { type: "number", nullable: true }),
    query("on", { type: "boolean" }),
    query("zip", { type: "string" }),
    query("either", { anyOf: [integer, { type: "string" }] }),
    query("ids", list),
    query("csv", list, { explode: false }),
    query("bars", list, { style: "pipeDelimited" }),
    query("page", { type: "object", properties: { size: integer } }, { style: "deepObject" }),
    { name: "where", in: "query", ...json({ type: "object" }) },
  ];
  const form = { "application/x-www-form-urlencoded": { schema: { properties: { qty: integer } } } };
  const tools = api({
    "/a/{id}": { post: { operationId: "a", parameters, requestBody: { content: form } } },
  });

  test.for([
    ["n=1.50&on=True&zip=007&either=7&other=7", '"n":1.5,"on":true,"zip":"007","either":"7","other":"7"'],
    ["n=9007199254740993", '"n":9007199254740993'],
    ["ids=1", '"ids":[1]'],
    ["ids=1&ids=2", '"ids":[1,2]'],
    ["ids=[1,2]", '"ids":[1,2]'],
    ["csv=1,2&bars=3|4", '"csv":[1,2],"bars":[3,4]'],
    ["csv=", '"csv":[]'],
    ["page[size]=5", '"page[size]":5'],
    ['where={"a":1}', '"where":{"a":1}'],
  ])("%s", ([search, members]) => {
    for (const given of [tools, readToolDefinitions(tools)]) {
      const { rawArgs, schema } = callOf(given, "POST", `/a/7?${search}`);
      expect({ rawArgs, valid: schema.valid }).toEqual({ rawArgs: `{${members},"id":7}`, valid: true });
    }
  });

  test("what does not read as its type stays text, and breaks the schema", () => {
    const { args, schema } = callOf(tools, "POST", "/a/seven?on=1&ids=x");
    expect(args).toEqual({ id: "seven", on: "1", ids: ["x"] });
    expect(schema.errors).toHaveLength(3);
  });

  test("a form is typed, and a JSON body is left as it is", () => {
    expect(callOf(tools, "POST", "/a/7", { body: new URLSearchParams({ qty: "2" }) }).args.qty).toBe(2);
    expect(callOf(tools, "POST", "/a/7", { body: { qty: "2" } }).args.qty).toBe("2");
  });

  test("a raw match sees the types", () => {
    const cases = [{ raw: { equals: { id: 7, ids: [1] } }, respond: {} }];
    const mocks = createMocks({ name: "Set", tools: { a: { cases } } }, { tools });
    expect(mocks.matchRequest({ method: "POST", url: "/a/7?ids=1" }).outcome).toBe("case");
  });
});

test("operations that share an id are all tools", () => {
  const operation = { operationId: "ping" };
  expect(readToolDefinitions(api({ "/ping": { post: operation, get: operation } }))).toMatchObject([
    { name: "ping", request: "POST /ping", readOnly: false },
    { name: "get_ping", request: "GET /ping", readOnly: true },
  ]);
});

describe("a body with alternatives", () => {
  const Seat = {
    type: "object",
    properties: { row: integer },
    required: ["row"],
    additionalProperties: false,
  };
  const document = (required) => {
    const requestBody = { required, ...json({ anyOf: [ref("Seat"), { type: "null" }] }) };
    const put = {
      operationId: "book",
      parameters: [{ name: "id", in: "path", schema: integer }],
      requestBody,
    };
    return api({ "/shows/{id}": { put } }, { components: { schemas: { Seat } } });
  };
  const isValid = (required, body) => callOf(document(required), "PUT", "/shows/1", { body }).schema.valid;

  test("allows the path's values beside its own", () => {
    expect([isValid(true, '{"row":1}'), isValid(true, '{"row":"A"}')]).toEqual([true, false]);
  });

  test("may be left out unless it is required", () => {
    expect([isValid(false), isValid(true)]).toEqual([true, false]);
  });

  test("is not linted against a path parameter of the same name", () => {
    const cases = [{ when: [{ arg: "$body.id", op: "is", value: "a" }], respond: { status: 400 } }];
    expect(lint({ name: "Set", tools: { book: { cases } } }, { tools: document(true) })).toEqual([]);
  });
});
