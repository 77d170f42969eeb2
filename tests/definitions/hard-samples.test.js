// Schemas whose samples must be mended, as no first attempt reasons about these keywords.
/* oxlint-disable unicorn/no-thenable -- `then` is a keyword of JSON Schema. */

import { Validator } from "@cfworker/json-schema";
import { sampleFromSchema } from "toolmock";
import { expect, test } from "vitest";
import { seeded } from "../support/random.js";

const [text, integer] = [{ type: "string" }, { type: "integer" }];
const object = (properties, more) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  ...more,
});
const fits = (schema, value) => new Validator(structuredClone(schema), "2020-12").validate(value).valid;

test.each([
  "^(?=.*[A-Z])(?=.*[a-z])(?=.*\\d)(?=.*[!@#$%^&*]).{8,}$",
  "^(?=.*[A-Z])(?=.*\\d)[A-Za-z\\d]{8}$",
  "^(?!aws:|a)[a-z:]+$",
  "(?!^.*--)(?!^[0-9]+$)(?!^-)(?!.*-$)^[A-Za-z0-9-]+$",
  "^(?=.{3,63}$)[a-z]+(?<!a)\\.com$",
  "^(?=.*invoice)\\w+$",
  "(?<=id-)\\d{4}",
  "^([a-z]{2})-\\d-\\1$",
  "^\\p{Lu}\\p{Ll}+ \\p{Nd}{3}$",
  "^(?!cat)(?:cat|dog)s$",
  "^(?!-)([a-z0-9-]{1,63}\\.)+[a-z]{2,}$",
  "^[\\u4e00-\\u9fa5]{2,4}$",
])("text for the pattern %s", (pattern) => {
  expect(sampleFromSchema({ ...text, pattern })).toMatch(new RegExp(pattern, "u"));
});

const tagged = (tag, field) => ({
  if: { properties: { kind: { const: tag } } },
  then: object({ [field]: integer }),
});

test.each([
  ["a forbidden value", { ...integer, minimum: 1, not: { enum: [1, 2, 3] } }],
  ["a forbidden range", { ...integer, not: { minimum: -20, maximum: 100 } }],
  ["a forbidden start", { ...text, not: { pattern: "^sample" } }],
  ["forbidden types", { not: { type: ["string", "number", "boolean"] } }],
  ["two patterns", { ...text, allOf: [{ pattern: "\\d{3}" }, { pattern: "XY" }] }],
  ["anchored patterns", { ...text, allOf: [{ pattern: "\\.z$" }, { pattern: "^a_" }, { pattern: "mid" }] }],
  ...["uuid", "date", "email"].map((format) => [
    `many of the format ${format}`,
    { type: "array", items: { ...text, format }, minItems: 25, uniqueItems: true },
  ]),
  ["a format with a pattern", { ...text, format: "email", pattern: "@shop\\.example$" }],
  ["two divisors", { ...integer, minimum: 1, allOf: [{ multipleOf: 4 }, { multipleOf: 7 }] }],
  [
    "a member for each tag",
    object({ kind: { enum: [..."abcdef"] } }, { allOf: [..."abcdef"].map((tag) => tagged(tag, tag)) }),
  ],
  [
    "both sides of an if",
    object(
      { country: { enum: ["US", "CA"] }, zip: text },
      {
        if: { properties: { country: { const: "US" } } },
        then: { properties: { zip: { pattern: "^\\d{5}$" } } },
        else: { properties: { zip: { pattern: "^[A-Z]\\d[A-Z]$" } } },
      },
    ),
  ],
  [
    "members that bring others",
    object({ card: text }, { dependentRequired: { card: ["cvc"], cvc: ["zip"] } }),
  ],
  [
    "a schema that a member brings",
    object({ card: text }, { dependentSchemas: { card: object({ cvc: integer }) } }),
  ],
  [
    "keys of a pattern",
    { minProperties: 2, patternProperties: { "^x-\\d+$": integer }, additionalProperties: false },
  ],
  ["keys with rules", { type: "object", minProperties: 2, propertyNames: { pattern: "^[A-Z]{3}$" } }],
  ["several contained items", { type: "array", items: integer, contains: { minimum: 50 }, minContains: 3 }],
  ["overlapping branches", { oneOf: [integer, { type: "number", maximum: 10 }], minimum: 0, multipleOf: 1 }],
])("a sample with %s", (_name, schema) => {
  const many = object(
    Object.fromEntries(
      ["a", "b", "c", "d"].map((key) => [key, { type: "array", minItems: 1, items: schema }]),
    ),
  );
  for (const each of [schema, many]) expect(sampleFromSchema(each)).toSatisfy((sample) => fits(each, sample));
});

test("only the part that did not fit is changed, and always in the same way", () => {
  const schema = object({
    title: text,
    seats: integer,
    code: { ...text, pattern: "^(?=.*\\d)[A-Z\\d]{4}$" },
  });
  expect(sampleFromSchema(schema)).toEqual({
    title: "sample title",
    seats: 1,
    code: expect.stringMatching(/\d/),
  });
  expect(sampleFromSchema(schema)).toEqual(sampleFromSchema(structuredClone(schema)));
});

test("a schema that nothing fits gets the closest attempt", () => {
  const schema = object({ title: text, never: { ...integer, not: { type: "number" } } });
  expect(sampleFromSchema(schema)).toMatchObject({ title: "sample title", never: expect.anything() });
});

test("a sample fits generated schemas that some value is known to fit", () => {
  for (let seed = 1; seed <= 150; seed++) {
    const { below, pick, times } = seeded(seed);
    const known = {
      kind: pick(["a", "b", "c"]),
      size: below(12),
      name: pick(["x", "Oslo", "A-17"]),
      rush: pick([true, false]),
    };
    const about = {
      kind: () => pick([{ const: pick(["a", "b", "c"]) }, { enum: ["a", "c"] }]),
      size: () => pick([{ minimum: below(12) }, { maximum: below(12) }, { multipleOf: 2 + below(3) }]),
      name: () => pick([{ maxLength: 1 + below(5) }, { pattern: pick(["^[A-Z]", "\\d", "^[a-z]"]) }]),
      rush: () => ({ const: pick([true, false]) }),
    };
    const key = () => pick(Object.keys(about));
    const simple = (name = key()) => pick([{ required: [name] }, object({ [name]: about[name]() })]);
    const rule = () =>
      pick([
        { not: simple() },
        { if: simple(), then: simple(), else: simple() },
        { if: simple(), then: { not: simple() } },
        { oneOf: [simple(), simple()] },
        { dependentRequired: { [key()]: [key()] } },
      ]);
    const allOf = [rule(), ...times(5, rule)].filter((one) => fits(one, known));
    const properties = {
      kind: { enum: ["a", "b", "c"] },
      size: integer,
      name: text,
      rush: { type: "boolean" },
    };
    const schema = { type: "object", properties, ...(allOf.length > 0 && { allOf }) };
    expect.soft(fits(schema, sampleFromSchema(schema)), JSON.stringify(schema)).toBe(true);
  }
});

test("a long list of addresses stays within their format", () => {
  const schema = { type: "array", items: { ...text, format: "ipv4" }, minItems: 600 };
  expect(fits(schema, sampleFromSchema(schema))).toBe(true);
});
