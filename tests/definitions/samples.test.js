import { createMocks, sampleFromSchema } from "toolmock";
import { expect, test } from "vitest";
import { z } from "zod";
import { seeded } from "../support/random.js";

const [text, integer] = [{ type: "string" }, { type: "integer" }];

function faultsOf(schema) {
  const { $defs, ...value } = schema;
  const parameters = { properties: { value }, required: ["value"], $defs };
  const mocks = createMocks([], { tools: [{ name: "t", parameters }], policy: {} });
  mocks.call("t", { value: sampleFromSchema(schema) });
  return mocks.calls[0].schema.errors;
}

test("a sample shows every member, and prefers the schema's own examples", () => {
  const properties = {
    id: { ...integer, examples: [42] },
    title: { type: ["null", "string"] },
    size: { ...integer, minimum: 10, default: 0 },
    tags: { type: "array", items: { enum: ["new", "used"] } },
    password: { ...text, writeOnly: true },
    related: { type: "array", items: { $ref: "#" } },
  };
  expect(sampleFromSchema({ properties })).toEqual({
    id: 42,
    title: "sample title",
    size: 10,
    tags: ["new"],
    related: [],
  });
});

const formats =
  "date-time date time duration email hostname ipv4 ipv6 uri uri-reference uri-template uuid json-pointer relative-json-pointer regex";
const node = (next) => ({
  $ref: "#/$defs/n",
  $defs: { n: { type: "object", required: ["next"], properties: { next } } },
});

test.for([
  ...formats.split(" ").map((format) => ({ ...text, format })),
  { type: "number", exclusiveMinimum: 0, exclusiveMaximum: 0.01 },
  { type: "number", maximum: -2.5, multipleOf: 0.2 },
  { ...integer, minimum: 1.5, multipleOf: 0.5 },
  { ...integer, minimum: 1e15 },
  { ...text, maxLength: 2 },
  { ...text, pattern: "^[A-Z]{2}-\\d{3,}(?:\\.(x|y))?$" },
  { ...text, pattern: "^id_[^\\W\\d]+$", minLength: 12 },
  { ...text, pattern: "^\\+?[1-9]\\d*$", maxLength: 1 },
  { ...text, pattern: "^[\\u4e00-\\u9fa5]{2,4}$" },
  { ...text, pattern: "^\\p{Lu}\\p{Ll}+ \\p{Nd}{3}$" },
  { ...text, pattern: "^([a-z]{2})-\\d-\\1$" },
  { ...text, pattern: "^(?!-)([a-z0-9-]{1,63}\\.)+[a-z]{2,}$" },
  ...["uuid", "date", "email", "ipv4"].map((format) => ({
    type: "array",
    items: { ...text, format },
    minItems: 25,
    uniqueItems: true,
  })),
  { type: "array", items: { ...text, format: "ipv4" }, minItems: 600 },
  { type: "array", items: integer, contains: { minimum: 50 }, minContains: 3 },
  { type: "array", items: text, minItems: 12, uniqueItems: true },
  { type: "array", items: { ...integer, minimum: 5 }, minItems: 3, uniqueItems: true },
  { type: "array", prefixItems: [integer, text], items: false, minItems: 2 },
  { type: "array", contains: { const: 7 } },
  { type: "object", additionalProperties: integer, minProperties: 2 },
  { type: "object", properties: { a: text, b: text }, required: ["b"], maxProperties: 1 },
  { allOf: [{ properties: { a: integer } }, { properties: { a: { minimum: 3 } }, required: ["a"] }] },
  { properties: { a: text, b: text }, oneOf: [{ required: ["a"] }, { required: ["b"] }] },
  { enum: ["a", "b"], oneOf: [{ enum: ["b", "c"] }, { enum: ["d"] }] },
  { ...integer, enum: [1, 30], allOf: [{ minimum: 7 }] },
  { enum: ["a", "bb"], minLength: 2 },
  { enum: ["a", "b"], not: { const: "a" } },
  { oneOf: [integer, { type: "number" }, text] },
  node({ anyOf: [{ $ref: "#/$defs/n" }, { type: "null" }] }),
  node({ anyOf: [{ $ref: "#/$defs/n" }, integer] }),
])("the sample of %j fits", (schema) => {
  expect(faultsOf(schema)).toEqual([]);
});

test("zod accepts the sample of its own schema", () => {
  const Tree = z.object({
    name: z.string().min(20),
    get children() {
      return z.array(Tree);
    },
  });
  const schema = z.object({
    id: z.uuid(),
    email: z.email(),
    at: z.iso.datetime(),
    site: z.url(),
    count: z.int().positive(),
    tree: Tree,
    kind: z.discriminatedUnion("is", [z.object({ is: z.literal("a") }), z.object({ is: z.literal("b") })]),
    scores: z.record(z.string(), z.number().max(0)),
    pair: z.tuple([z.boolean(), z.string().nullable()]),
  });
  expect(schema.safeParse(sampleFromSchema(z.toJSONSchema(schema))).error).toBeUndefined();
});

test("a schema that fans out gives a small sample, and one with no end gives null", () => {
  const level = (_, depth) => {
    const next = { $ref: `#/$defs/d${depth + 1}` };
    return [`d${depth}`, { properties: Object.fromEntries([..."abcdefgh"].map((key) => [key, next])) }];
  };
  const $defs = Object.fromEntries(Array.from({ length: 40 }, level));
  expect(JSON.stringify(sampleFromSchema({ $ref: "#/$defs/d0", $defs })).length).toBeLessThan(10_000);
  expect(sampleFromSchema(node({ $ref: "#/$defs/n" }))).toBeNull();
  expect(sampleFromSchema({ type: "array", minItems: 1e4, items: { ...text, minLength: 1e5 } })).toBeNull();
});

test("random schemas give samples that fit", () => {
  const random = seeded(3);
  const leaves = [
    () => ({ type: "boolean" }),
    () => ({ enum: [null, random.below(9), "x"] }),
    (least = random.below(30)) => ({ ...text, minLength: least, maxLength: least + random.below(5) }),
    (least = random.below(200) - 100) => ({
      ...integer,
      exclusiveMinimum: least,
      maximum: least + 7,
      multipleOf: 1 + random.below(7),
    }),
    (least = random.below(200) / 8 - 10) => ({
      type: "number",
      minimum: least,
      exclusiveMaximum: least + 0.125,
    }),
  ];
  function schemaOf(depth) {
    if (depth === 0 || random.chance(0.2)) return random.pick(leaves)();
    const inner = random.times(3, () => schemaOf(depth - 1));
    const properties = Object.fromEntries(inner.map((member, index) => [`k${index}`, member]));
    const required = Object.keys(properties).filter(() => random.chance(0.5));
    return random.pick([
      { type: "object", properties, required, additionalProperties: false },
      { allOf: [{ type: "object", properties }, { required }] },
      { type: "array", items: inner[0], minItems: random.below(3) },
      { anyOf: [{ type: "null" }, ...inner] },
    ]);
  }
  const schemas = Array.from({ length: 300 }, () => schemaOf(4));
  expect(schemas.filter((schema) => faultsOf(schema).length > 0)).toEqual([]);
});

test("a schema that nothing fits gets the closest attempt", () => {
  const properties = { title: text, never: { ...integer, not: { type: "number" } } };
  const sample = sampleFromSchema({ properties, required: ["title", "never"] });
  expect(sample).toEqual({ title: "sample title", never: 1 });
});

test("a sample of a schema in another dialect is as full", () => {
  expect(sampleFromSchema({ type: "OBJECT", properties: { n: { type: "INTEGER" } } })).toEqual({ n: 1 });
});

test("a format or an example is used where the pattern has a look-ahead", () => {
  const schema = z.object({ wait: z.iso.duration(), host: z.hostname() });
  expect(schema.safeParse(sampleFromSchema(z.toJSONSchema(schema))).error).toBeUndefined();
  expect(sampleFromSchema({ ...text, pattern: "^(?!0)\\d+$", examples: ["12"] })).toBe("12");
});
