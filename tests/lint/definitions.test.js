import { lint } from "toolmock";
import { describe, expect, test } from "vitest";

const [text, integer] = [{ type: "string" }, { type: "integer" }];
const inputSchema = {
  type: "object",
  properties: {
    city: text,
    days: { anyOf: [integer, { type: "null" }] },
    price: { type: "number" },
    urgent: { type: "boolean" },
    on: { type: "string", format: "date" },
    cabin: { $ref: "#/$defs/Cabin" },
    seats: { enum: [1, 2] },
    tags: { type: "array", items: text },
    legs: { type: "array", items: { allOf: [{ $ref: "#/$defs/Leg" }, { properties: { stops: integer } }] } },
    pay: { oneOf: [{ properties: { card: text } }, { properties: { iban: text } }] },
    point: { type: "array", prefixItems: [integer, { type: "boolean" }] },
    counts: { type: "object", additionalProperties: integer },
    meta: { type: "object" },
    elsewhere: { $ref: "other.json" },
    again: { $ref: "#" },
    "page[size]": integer,
    "a.b": integer,
  },
  $defs: { Cabin: { enum: ["economy", "business"] }, Leg: { type: "object", properties: { from: text } } },
};
const outputSchema = {
  type: "object",
  properties: { id: integer, seats: { items: text } },
  required: ["id"],
};
const book = { name: "book", kind: "function", inputSchema, outputSchema };
const respond = { isError: true };

function findings(tool, definition = book) {
  const found = lint({ name: "Set", tools: { book: tool } }, { tools: [definition] });
  return found.filter(({ code }) => code !== "no-failure-case" && code !== "unresolved-ref");
}

const brief = (found) =>
  found.map(
    ({ severity, code, pointer }) =>
      `${severity} ${code} ${pointer.replace(/^\/tools\/book(\/cases\/0)?/, "")}`,
  );
const ofCase = (fields, definition) => findings({ cases: [{ respond, ...fields }] }, definition);
const ofCondition = (arg, op, value, definition) => ofCase({ when: [{ arg, op, value }] }, definition);

describe("conditions", () => {
  test.for([
    ["city", "is", 5],
    ["days", "is", "07"],
    ["days", "startsWith", "1"],
    ["days", "gt", 1.5],
    ["price", "eq", 1.5],
    ["urgent", "is", "TRUE"],
    ["urgent", "matches", "^t"],
    ["cabin", "is", "Economy"],
    ["cabin", "contains", "bus"],
    ["cabin", "isOneOf", "economy, business"],
    ["cabin", "isEmpty"],
    ["seats", "is", "2.0"],
    ["seats", "gt", 1],
    ["tags", "contains", "x"],
    ["tags", "is", '["x"]'],
    ["tags[*]", "is", "x"],
    ["legs[0].stops", "lt", 2],
    ["legs[*].from", "is", "OSL"],
    ["pay.iban", "isPresent"],
    ["point[1]", "isTrue"],
    ["point[*]", "isTrue"],
    ["counts.any", "gt", 1],
    ["meta.any.depth[0]", "gt", 1],
    ["elsewhere.x", "isTrue"],
    ["again.again.days", "eq", 1],
    ["page[size]", "eq", 1],
    ["a.b", "eq", 1],
  ])("%s %s %j can hold", ([arg, op, value]) => {
    expect(ofCondition(arg, op, value)).toEqual([]);
  });

  test.for([
    ["citty", "isPresent", undefined, "unknown-argument /when/0/arg", 'Did you mean "city"?'],
    ["legs[*].form", "is", "x", "unknown-argument /when/0/arg", 'Did you mean "from"?'],
    ["legs.from", "is", "x", "unknown-argument /when/0/arg", '"legs[*].from"'],
    ["again.zzz", "is", "x", "unknown-argument /when/0/arg", 'It has "city", "days"'],
    ["city[0]", "is", "x", "unknown-argument /when/0/arg", '"city" alone'],
    ["$query.city", "is", "x", "unknown-argument /when/0/arg", "It has"],
    ["days", "is", "many", "type-mismatch /when/0/value", "whole number"],
    ["days", "eq", 1.5, "type-mismatch /when/0/op", "whole number"],
    ["days", "isTrue", undefined, "type-mismatch /when/0/op", "whole number"],
    ["price", "contains", "eur", "type-mismatch /when/0/op", "a number"],
    ["urgent", "is", 1, "type-mismatch /when/0/value", "isTrue"],
    ["urgent", "contains", "yes", "type-mismatch /when/0/op", "isTrue"],
    ["on", "gt", 2030, "type-mismatch /when/0/op", "as text"],
    ["tags", "is", "x", "type-mismatch /when/0/value", '"tags[*]"'],
    ["point[0]", "isTrue", undefined, "type-mismatch /when/0/op", "whole number"],
    ["counts.any", "is", "x", "type-mismatch /when/0/value", "whole number"],
    ["cabin", "is", "bussiness", "not-in-enum /when/0/value", 'Did you mean "business"?'],
    ["cabin", "isNot", "first", "not-in-enum /when/0/value", '"economy", "business"'],
    ["cabin", "isOneOf", ["economy", "first"], "not-in-enum /when/0/value/1", '"economy", "business"'],
    ["cabin", "startsWith", "f", "not-in-enum /when/0/value", '"economy", "business"'],
    ["seats", "gt", 2, "not-in-enum /when/0/value", "1, 2"],
  ])("%s %s %j is found", ([arg, op, value, expected, help]) => {
    const found = ofCondition(arg, op, value);
    expect(brief(found)).toEqual([`warning ${expected}`]);
    expect(found[0].help).toContain(help);
  });

  test("letter case counts in an enum only with matchCase", () => {
    const when = [{ arg: "cabin", op: "is", value: "Economy", matchCase: true }];
    expect(ofCase({ when })).toMatchObject([{ code: "not-in-enum", help: 'Did you mean "economy"?' }]);
  });

  test("a number comparison on free text is only noted, as the text may read as one", () => {
    expect(brief(ofCondition("city", "gt", 5))).toEqual(["info type-mismatch /when/0/op"]);
  });

  test("a request's parts are known to an http tool", () => {
    const http = { name: "book", request: "POST /trips/{trip}", inputSchema };
    const codes = (arg) => ofCondition(arg, "is", "x", http).map(({ code }) => code);
    const sound = [
      "trip",
      "$path.trip",
      "$headers.x-key",
      "$body",
      "$body[0]",
      "$query.api_key",
      "$body.legs[0].from",
    ];
    expect(sound.flatMap(codes)).toEqual([]);
    expect(["$path.city", "$query.citty", "$query.days"].flatMap(codes)).toEqual([
      "unknown-argument",
      "unknown-argument",
      "type-mismatch",
    ]);
  });

  test("a schema that loops or fans out without end raises no alarm", () => {
    const twice = (_, level) => [
      `d${level}`,
      { anyOf: [0, 1].map(() => ({ $ref: `#/$defs/d${level + 1}` })) },
    ];
    const $defs = {
      ...Object.fromEntries(Array.from({ length: 60 }, twice)),
      loop: { $ref: "#/$defs/loop" },
    };
    const properties = { a: { $ref: "#/$defs/d0" }, b: { $ref: "#/$defs/loop" } };
    const tool = { name: "book", inputSchema: { properties, $defs } };
    expect(["a.x", "b.x"].flatMap((arg) => ofCondition(arg, "isTrue", undefined, tool))).toEqual([]);
  });
});

test("a raw match is held to the schema with no coercion, apart from null and what it ignores", () => {
  const raw = {
    subset: { days: "3", cabin: "Economy", legs: [{ form: "x" }], price: 2, city: null },
    equals: { days: "3", price: "ignored", nonce: 1 },
    ignore: ["price", "nonce"],
  };
  expect(brief(ofCase({ raw }).filter(({ code }) => code !== "contradiction"))).toEqual([
    "warning type-mismatch /raw/subset/days",
    "warning not-in-enum /raw/subset/cabin",
    "warning unknown-argument /raw/subset/legs/0/form",
    "warning type-mismatch /raw/equals/days",
    "warning unknown-argument /raw/ignore/1",
  ]);
});

test("a placeholder must name an argument", () => {
  const otherwise = { isError: true, template: true, text: "No {{citty}}, {{citty}} or {{ legs[0].from }}" };
  expect(brief(findings({ otherwise }))).toEqual(["warning unknown-argument /otherwise/text"]);
});

describe("responses", () => {
  const ofResponse = (response, definition) => brief(ofCase({ respond: response }, definition));

  test("a misfit is placed inside the body", () => {
    const set =
      '{"name":"Set","tools":{"book":{"cases":[{"respond":[{"isError":true},\n{"json":{"id":1,"seats":["a",2,3]}}]}]}}}';
    expect(lint(set, { tools: [book] })).toMatchObject([
      {
        code: "response-schema",
        pointer: "/tools/book/cases/0/respond/1/json/seats/1",
        line: 2,
        column: 30,
        message: expect.stringContaining("and 1 more"),
      },
      { code: "unresolved-ref" },
    ]);
  });

  test.for([
    [{ json: {} }, "/respond/json"],
    [[{ json: {} }], "/respond/0/json"],
    [{ text: '{"id":"x"}', format: "json" }, "/respond/text"],
    [{ text: "booked" }, "/respond/text"],
    [{}, "/respond"],
    [{ json: { id: "{{days}}", seats: [1] }, template: true }, "/respond/json/seats/0"],
    [{ json: { id: "{{days}}" } }, "/respond/json/id"],
  ])("%j does not fit", ([response, pointer]) => {
    expect(ofResponse(response)).toEqual([`warning response-schema ${pointer}`]);
  });

  test("failures, other statuses and filled-in values are not judged", () => {
    const responses = [
      { json: {}, isError: true },
      { fault: "reset" },
      { status: 404 },
      { status: 204 },
      { text: '{"id":1}' },
      { json: { id: "{{days}}" }, template: true },
    ];
    expect(ofResponse(responses, { ...book, kind: "http" })).toEqual([]);
  });

  test("a field of another kind is found only where the kind is stated", () => {
    const otherwise = { status: 404, rpcError: { code: 1, message: "x" } };
    expect(brief(findings({ otherwise }))).toEqual([]);
    expect(brief(findings({ otherwise }, { ...book, kind: "mcp" }))).toEqual([
      "warning wrong-kind /otherwise/status",
    ]);
    const set = { name: "Set", tools: { book: { request: "GET /a", otherwise } } };
    expect(brief(lint(set))).toEqual(["warning wrong-kind /otherwise/rpcError"]);
  });
});

test("tools that only the sets, the policies or the agent have are named", () => {
  const tools = ["book_flight", "cancel", "clock"].map((name) => ({ name }));
  const set = '{"name":"Set","tools":{\n  "bookFlight":{}}}';
  expect(
    lint([], { tools, steps: { late: [set] }, policies: { clock: "live", cancl: "live" } }),
  ).toMatchObject([
    {
      code: "unknown-tool",
      step: "late",
      pointer: "/tools/bookFlight",
      line: 2,
      column: 3,
      help: 'Did you mean "book_flight"?',
    },
    { code: "unknown-tool", setIndex: -1, pointer: "/policies/cancl", help: 'Did you mean "cancel"?' },
    {
      code: "unmocked-tool",
      severity: "info",
      message: 'the agent has 2 tools that no set mocks: "book_flight", "cancel"',
    },
  ]);
  expect(lint(set)).toEqual([]);
});

test("a record with a fixed few keys has no others", () => {
  const fares = { type: "object", propertyNames: { $ref: "#/$defs/Cabin" }, additionalProperties: integer };
  const tools = [{ name: "t", parameters: { properties: { fares }, $defs: inputSchema.$defs } }];
  const when = ["fares.economy", "fares.busness"].map((arg) => ({ arg, op: "gt", value: 1 }));
  expect(
    lint({ name: "Set", tools: { t: { cases: [{ when, respond: { isError: true } }] } } }, { tools }),
  ).toMatchObject([
    { code: "unknown-argument", pointer: "/tools/t/cases/0/when/1/arg", help: 'Did you mean "business"?' },
  ]);
});
