import { createMocks, lint, readToolDefinitions, sampleFromSchema, starterSet } from "toolmock";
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
        "x-bodies": {
          "application/json": { type: "object", properties: { row: true, next: true }, required: ["row"] },
        },
        "x-body-required": true,
        "x-headers": { type: "object", properties: { "x-key": {} }, required: ["x-key"] },
        "x-in-query": ["dry"],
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

test("a $ref to another file is noted, and fails a call that it describes", () => {
  const tools = api({ "/a": { get: { parameters: [query("q", { $ref: "common.yaml#/Q" })] } } });
  expect(lint([], { tools })).toMatchObject([
    { severity: "info", code: "unresolved-ref", pointer: "/tools/paths/~1a/get" },
  ]);
  expect(callOf(tools, "GET", "/a").schema.valid).toBe(true);
  expect(callOf(tools, "GET", "/a?q=1").schema.errors).toEqual([expect.stringContaining("common.yaml#/Q")]);
});

test("an odd path or operation gets a warning, and the rest are tools", () => {
  const tools = api({
    "/a": { $ref: "a.yaml" },
    "/b/{id": { get: {} },
    "/c": { get: "soon", put: {}, additionalOperations: { "NO GOOD": {}, COPY: {} } },
    "/d-e": { get: { parameters: [{ name: "gone", in: "path", required: true }] } },
    "/d_e": { get: {} },
  });
  expect(readToolDefinitions(tools).map(({ name }) => name)).toEqual([
    "put_c",
    "copy_c",
    "get_d_e",
    "get_d_e_2",
  ]);
  expect(lint([], { tools }).map(({ severity, code, pointer }) => [severity, code, pointer])).toEqual(
    ["~1a", "~1b~1{id/get", "~1c/get", "~1c/additionalOperations/NO GOOD"].map((place) => [
      "warning",
      "skipped-operation",
      `/tools/paths/${place}`,
    ]),
  );
  expect(callOf(tools, "GET", "/d-e").schema.valid).toBe(true);
});

test("operations on one route are told apart by their keys, or lint says that they cannot be", () => {
  const keys = ["/#Action=List", "/#Action=Drop", "/#X-Target=Scan", "/p/{id}", "/p/{name}#2"];
  const tools = api(
    Object.fromEntries(keys.map((key, index) => [key, { post: { operationId: `t${index}` } }])),
  );
  for (const given of [tools, readToolDefinitions(tools)]) {
    const mocks = createMocks(starterSet(given), { tools: given });
    const toolOf = (more) => mocks.matchRequest({ method: "POST", url: "/", ...more }).tool;
    const body = new URLSearchParams("Action=Drop");
    expect([{ url: "/?Action=List" }, { body }, { headers: { "x-target": "Scan" } }].map(toolOf)).toEqual([
      "t0",
      "t1",
      "t2",
    ]);
  }
  expect(lint([], { tools })).toMatchObject([
    { severity: "warning", code: "shared-route", pointer: "/tools/paths/~1p~1{name}#2/post" },
  ]);
});

test("other servers, and paths of several segments, last through readToolDefinitions", () => {
  const servers = [
    { url: "https://api.example" },
    { url: "wss://api.example" },
    { url: "https://test.example/v2" },
  ];
  const get = { operationId: "file", parameters: [{ name: "path", in: "path", "x-multi-segment": true }] };
  const tools = readToolDefinitions(api({ "/f/{path}": { get } }, { servers }));
  expect(tools).toMatchObject([
    {
      request: "GET https://api.example/f/{path}",
      otherRequests: ["GET https://api.example/f/{+path}", "GET https://test.example/v2/f/{+path}"],
    },
  ]);
  expect(callOf(tools, "GET", "https://test.example/v2/f/a/b").args).toEqual({ path: "a/b" });
  // A server would forward this to the first host.
  const live = createMocks([], { tools, policy: "live" });
  expect(["/f/a", "/v2/f/a"].map((url) => live.matchRequest({ method: "GET", url }).outcome)).toEqual([
    "live",
    "blocked",
  ]);
});

test("where two parts of a body describe one field, both hold", () => {
  const schema = { allOf: [{ properties: { n: integer } }, { properties: { n: { minimum: 2 } } }] };
  const tools = api({ "/a": { post: { requestBody: json(schema) } } });
  expect([2, 1, "2"].map((n) => callOf(tools, "POST", "/a", { body: { n } }).schema.valid)).toEqual([
    true,
    false,
    false,
  ]);
});

describe("a long allOf chain that every operation uses", () => {
  const chained = (length) => {
    const numbers = Array.from({ length }, (_, n) => n);
    const link = (n) => ({
      allOf: n ? [ref(`S${n - 1}`)] : [{ required: ["f0"] }],
      properties: { [`f${n}`]: integer },
    });
    const post = (n) => ({
      operationId: `t${n}`,
      requestBody: { required: true, ...json(ref(`S${n}`)) },
      responses: { 200: json(ref(`S${n}`)) },
    });
    const schemas = Object.fromEntries(numbers.map((n) => [`S${n}`, link(n)]));
    return api(Object.fromEntries(numbers.map((n) => [`/t${n}`, { post: post(n) }])), {
      components: { schemas },
    });
  };
  const tools = chained(400);

  test("takes room in step with its length", () => {
    const size = (length) =>
      readToolDefinitions(chained(length)).flatMap(({ inputSchema }) => Object.keys(inputSchema.properties))
        .length;
    expect(size(4000)).toBeLessThan(size(1000) * 4);
  });

  test("is checked to its far end, in calls and by lint", () => {
    const isValid = (body) => callOf(tools, "POST", "/t399", { body }).schema.valid;
    expect([{ f0: 1 }, { f0: "x" }, {}].map(isValid)).toEqual([true, false, false]);
    const set = { name: "Set", tools: { t399: { otherwise: { json: { f0: "x" } } } } };
    expect(lint(set, { tools })).toContainEqual(expect.objectContaining({ code: "response-schema" }));
  });

  test("gives definitions that stand on their own, and can be changed", () => {
    const [{ outputSchema: before }, last] = readToolDefinitions(tools).slice(-2);
    const copy = JSON.parse(JSON.stringify(last));
    expect([structuredClone(last), Object.keys(copy.outputSchema.$defs).length]).toEqual([copy, 399]);
    for (const given of [[copy], [last], readToolDefinitions(tools)])
      expect(callOf(given, "POST", "/t399", { body: { f0: "x" } }).schema.valid).toBe(false);
    expect(readToolDefinitions([{ name: "other" }, last])[1]).toEqual(copy);
    expect(sampleFromSchema(last.outputSchema)).toEqual(sampleFromSchema(copy.outputSchema));
    expect(before.$defs.S0).toBe(last.outputSchema.$defs.S0);
    last.outputSchema.$defs = { S398: {} };
    expect(sampleFromSchema(last.outputSchema)).toEqual({ f399: 1 });
  });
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

test("a name made from a path keeps the letters and digits of any script", () => {
  const [{ name }] = readToolDefinitions({ openapi: "3.1.0", paths: { "/bücher–٣/書/{id}": { get: {} } } });
  expect(name).toBe("get_bücher_٣_書_by_id");
});
