import { createMocks, readToolDefinitions } from "toolmock";
import { describe, expect, test } from "vitest";

const text = { type: "string" };
const integer = { type: "integer" };
const refund = { type: "object", properties: { order: text, cents: integer }, required: ["order"] };
const closed = { ...refund, additionalProperties: false };
const JSON_TYPE = "application/json";
const FORM = "application/x-www-form-urlencoded";
const taking = (schemas, required = false) => ({
  requestBody: {
    required,
    content: Object.fromEntries(Object.entries(schemas).map(([type, schema]) => [type, { schema }])),
  },
});

function verdictOf(mocks) {
  try {
    mocks.verify();
    return "It passes.";
  } catch (error) {
    return error.message;
  }
}

/** Every fault of one request, which must fail `verify()` exactly when it has any. */
function faultsOf(operation, { method = "POST", query = "", type = JSON_TYPE, headers, body }) {
  const document = { openapi: "3.1.0", paths: { "/refunds/{id}": { [method.toLowerCase()]: operation } } };
  const mocks = createMocks([], { tools: readToolDefinitions(document), policy: {} });
  const all = { ...(type && { "content-type": type }), ...headers };
  mocks.callRequest({ method, url: `/refunds/7${query}`, headers: all, body });
  const [{ schema, requestErrors = [] }] = mocks.calls;
  const faults = [...schema.errors, ...requestErrors];
  expect(verdictOf(mocks)).toContain(faults[0] ?? "It passes.");
  return faults;
}

describe("a body", () => {
  test.for([
    [JSON_TYPE, "Application/JSON; charset=utf-8"],
    ["application/*+json", "application/ld+json"],
    ["*/*", null],
    ["application/octet-stream", "application/zip"],
  ])("of %s may be sent as %s", ([listed, type]) => {
    expect(faultsOf(taking({ [listed]: {} }), { type, body: '{"order":"A"}' })).toEqual([]);
  });

  test("of another media type, or of none, is refused", () => {
    const operation = taking({ [JSON_TYPE]: refund, [FORM]: refund });
    const faults = ["text/plain", null, FORM].flatMap((type) =>
      faultsOf(operation, { type, body: '{"order":"A"}' }),
    );
    expect(faults).toEqual([
      `The body's content type is "text/plain", and the operation takes "${JSON_TYPE}" or "${FORM}".`,
      `The body's content type is missing, and the operation takes "${JSON_TYPE}" or "${FORM}".`,
      `The body cannot be read as "${FORM}".`,
    ]);
  });

  test("that is an upload may be labelled as JSON", () => {
    expect(faultsOf(taking({ "application/octet-stream": text }), { body: "PK" })).toEqual([]);
  });

  test("must be there if it is required, and whole if it is there", () => {
    expect(faultsOf(taking({ [JSON_TYPE]: { type: "object" } }, true), {})).toEqual([
      "The operation requires a body, and the request has none.",
    ]);
    const optional = taking({ [JSON_TYPE]: refund });
    expect(faultsOf(optional, {})).toEqual([]);
    expect(faultsOf(optional, { body: "{}" })).toEqual([expect.stringMatching(/^In the body: .*"order"/)]);
    expect(faultsOf(optional, { body: "[]" })).toEqual([expect.stringContaining('Expected "object"')]);
  });

  test.for([closed, { allOf: [closed] }, { oneOf: [closed, { type: "array" }] }])(
    "has no field that its schema forbids: %#",
    (schema) => {
      const operation = taking({ [JSON_TYPE]: schema }, true);
      expect(faultsOf(operation, { query: "?trace=1", body: '{"order":"A"}' })).toEqual([]);
      expect(faultsOf(operation, { body: '{"order":"A","cent":5}' })).toEqual([
        "In the body: /cent: The schema has no such property or item.",
      ]);
    },
  );

  test("has null only where its schema, a map or a merge patch gives that a meaning", () => {
    const schema = { properties: { cents: integer, files: { additionalProperties: text } } };
    const type = "application/merge-patch+json";
    const operation = taking({ [JSON_TYPE]: schema, [type]: schema });
    expect(faultsOf(operation, { body: '{"cents":null}' })).toEqual([expect.stringContaining("/cents")]);
    expect(faultsOf(operation, { body: '{"files":{"a":null}}' })).toEqual([]);
    expect(faultsOf(operation, { type, body: '{"cents":null}' })).toEqual([]);
  });

  test("of XML is well formed, and has its required fields", () => {
    const type = "application/xml";
    const faults = (body) => faultsOf(taking({ [type]: refund }, true), { type, body });
    expect(faults("<refund><order>A</order></refund>")).toEqual([]);
    expect(faults("<refund><cents>5</cents></refund>")).toEqual([expect.stringContaining('"order"')]);
    expect(faults("<refund><order>A</refund>")).toEqual([`The body cannot be read as "${type}".`]);
  });

  test("is held to the schema of its own media type", () => {
    const type = "application/vnd.shop+json";
    const operation = {
      parameters: [{ name: "shop", in: "query", required: true, schema: integer }],
      ...taking({ [JSON_TYPE]: refund, [type]: { properties: { order: integer } }, "text/csv": text }, true),
    };
    const query = "?shop=1";
    expect(faultsOf(operation, { query, type, body: '{"order":1}' })).toEqual([]);
    expect(faultsOf(operation, { query, type: "text/csv", body: "A,5" })).toEqual([]);
    expect(faultsOf(operation, { type, body: '{"order":"A"}' })).toEqual([
      'The query lacks the required parameter "shop".',
      expect.stringContaining("In the body: /order"),
    ]);
  });
});

describe("a field", () => {
  const operation = { parameters: [{ name: "dry", in: "query" }], ...taking({ [JSON_TYPE]: refund }) };

  test("in the wrong part is refused, unless the right part has it too", () => {
    expect(faultsOf(operation, { query: "?cents=5", body: '{"order":"A","dry":true}' })).toEqual([
      '"cents" is sent in the query, and the operation takes it in the body.',
      '"dry" is sent in the body, and the operation takes it in the query.',
    ]);
    expect(faultsOf(operation, { query: "?order=A&dry=1", body: '{"order":"A","dry":1}' })).toEqual([]);
  });

  test("of a DELETE's body may be in the query, as Stripe's client sends it", () => {
    expect(faultsOf(operation, { method: "DELETE", query: "?order=A" })).toEqual([]);
  });
});

describe("headers and cookies", () => {
  const parameters = [
    { name: "X-Pin", in: "header", required: true, schema: { ...integer, maximum: 9999 } },
    { name: "User-Agent", in: "header", required: true },
    { name: "session", in: "cookie", required: true, schema: { ...text, pattern: "^s_" } },
  ];
  const faults = (headers) => faultsOf({ parameters }, { method: "GET", headers });

  test("that are required must be sent, apart from those that a client adds by itself", () => {
    expect(faults({ "X-PIN": "1234", cookie: "a=b; session=s_1" })).toEqual([]);
    expect(faults({})).toEqual([
      expect.stringMatching(/headers.*"x-pin"/),
      expect.stringMatching(/cookies.*"session"/),
    ]);
  });

  test("must fit their schemas, and a fault never shows the value", () => {
    expect(faults({ "x-pin": "987654", cookie: "session=hunter2" })).toEqual([
      'The header "x-pin" breaks the "maximum" of its schema.',
      'The cookie "session" breaks the "pattern" of its schema.',
    ]);
  });
});

const elsewhere = { $ref: "common.yaml#/Part" };

test.for([
  ["a field", taking({ [JSON_TYPE]: { properties: { order: elsewhere } } })],
  ["the body's schema", taking({ [JSON_TYPE]: elsewhere })],
  ["a part of the body's schema", taking({ [JSON_TYPE]: { allOf: [refund, elsewhere] } })],
  ["the body", { requestBody: elsewhere }],
  ["a parameter", { parameters: [elsewhere], ...taking({ [JSON_TYPE]: refund }) }],
])("a request cannot be checked if %s is in another file", ([, operation]) => {
  expect(faultsOf(operation, { body: '{"order":"A"}' })).toEqual([
    expect.stringContaining('$ref "common.yaml#/Part" does not point into the definitions'),
  ]);
});

test.for([
  ["path", "id"],
  ["query", "cents"],
])("a body's field is checked although a %s parameter has its name", ([place, name]) => {
  const operation = {
    parameters: [{ name, in: place, schema: text }],
    ...taking({ [JSON_TYPE]: { allOf: [{ properties: { [name]: integer } }] } }),
  };
  const faultsWith = (value) => faultsOf(operation, { query: "?cents=all", body: { [name]: value } });
  expect(faultsWith(7)).toEqual([]);
  expect(faultsWith("seven")).toEqual([expect.stringContaining(`In the body: /${name}: `)]);
});
