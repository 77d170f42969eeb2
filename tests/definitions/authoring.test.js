import { createMocks, lint, rebindTool, responseTemplates } from "toolmock";
import { describe, expect, test } from "vitest";
import "../../pkg/entries/index.ts";
import { argumentPaths } from "../../pkg/engine/definitions.ts";

const [text, integer] = [{ type: "string" }, { type: "integer" }];
const serious = (found) => found.filter(({ severity }) => severity !== "info");

describe("responseTemplates", () => {
  const shapes = [undefined, "table", "documents", "form", "reminder", "escalation", "anything else"];
  const ids = (options) => responseTemplates(options).map(({ id }) => id);

  test.for(["function", "http", "mcp"])(
    "those of kind %s load cleanly, and fail when they say so",
    (kind) => {
      for (const { failure, response } of shapes.flatMap((shape) => responseTemplates({ kind, shape }))) {
        const set = { name: "Set", tools: { t: { kind, otherwise: response } } };
        expect(serious(lint(set))).toEqual([]);
        expect(createMocks(set).match("t").response.isError).toBe(failure);
      }
    },
  );

  test("the sample comes first, then the shape's, then the kind's", () => {
    const definition = {
      name: "t",
      kind: "mcp",
      outputSchema: { properties: { n: integer } },
      readOnly: false,
    };
    expect(ids({ definition, shape: "documents" })).toEqual([
      "sample",
      "hits",
      "no-hits",
      "content",
      "empty-text",
      "tool-error",
      "timed-out",
    ]);
    expect(responseTemplates({ definition })[0].response).toEqual({ json: { n: 1 } });
  });

  test("http has the usual statuses", () => {
    const statuses = responseTemplates({ kind: "http" }).flatMap(
      ({ response }) => response.status ?? response.fault ?? [],
    );
    expect(statuses).toEqual([400, 401, 404, 429, 503, "timeout"]);
  });

  test("an unknown kind or option is refused", () => {
    expect(() => ids({ kind: "grpc" })).toThrow('not "grpc"');
    expect(() => ids({ shap: "table" })).toThrow('no option "shap"');
  });
});

describe("rebindTool", () => {
  const set = `\ufeff{ "name": "Set", "tools": {\r
  "old": { "request": "GET /old", "cases": [{ "when": [\r
    { "arg": "city", "op": "is", "value": "Oslo" },\r
    { "arg": "days", "op": "eq", "value": 1.0 }], "respond": {} }] },\r
  "gone": {} } }`;
  const inputSchema = { properties: { city: text, nights: integer } };

  test("changes only the name and request, and reports what no longer fits", () => {
    const { text: rebound, misfits } = rebindTool(set, "old", "new", {
      tools: [{ name: "new", request: "POST /new", inputSchema }],
    });
    expect(rebound).toBe(set.replace('"old"', '"new"').replace("GET /old", "POST /new"));
    expect(misfits).toMatchObject([
      { code: "unknown-argument", pointer: "/tools/new/cases/0/when/1/arg", line: 4 },
    ]);
  });

  test("drops the request for an MCP tool, and keeps it where the definition is silent", () => {
    expect(rebindTool(set, "old", "new", { tools: [{ name: "new", inputSchema }] }).text).not.toContain(
      "request",
    );
    expect(
      rebindTool(set, "old", "new", { tools: [{ name: "new", parameters: inputSchema }] }).text,
    ).toContain("GET /old");
    expect(rebindTool(set, "old", "a/b")).toEqual({ text: set.replace('"old"', '"a/b"'), misfits: [] });
  });

  test("refuses a missing tool, and a name that is taken", () => {
    expect(() => rebindTool(set, "none", "new")).toThrow('no tool named "none"');
    expect(() => rebindTool(set, "old", "gone")).toThrow('already has "gone"');
    expect(() => rebindTool(set, "old", 7)).toThrow("the new name as text");
  });
});

test("argumentPaths lists nested arguments in order, and enters a recursive type once", () => {
  const properties = {
    legs: { type: "array", items: { properties: { "x.y": integer } }, description: "The legs." },
    cabin: { anyOf: [{ $ref: "#/$defs/Cabin" }, { const: "first" }, { type: "null" }] },
    who: {
      type: "object",
      properties: { name: text, either: { type: ["string", "number"] } },
      required: ["name"],
    },
    "a.b": { type: "object", properties: { unreachable: text } },
    again: { $ref: "#" },
  };
  const inputSchema = { properties, required: ["legs", "who"], $defs: { Cabin: { enum: ["economy"] } } };
  expect(argumentPaths({ inputSchema })).toEqual([
    { path: "legs", type: "array", required: true, description: "The legs." },
    { path: "legs[*]", type: "object", required: false },
    { path: 'legs[*]["x.y"]', type: "integer", required: false },
    { path: "cabin", type: "string", enum: ["economy", "first"], required: false, nullable: true },
    { path: "who", type: "object", required: true },
    { path: "who.name", type: "string", required: true },
    { path: "who.either", type: "unknown", required: false },
    { path: "a.b", type: "object", required: false },
    { path: "again", type: "object", required: false },
  ]);
});
