import { createMocks } from "toolmock";
import { expect, test } from "vitest";
import { z } from "zod";

const integer = { type: "integer" };
const mocksFor = (parameters) => createMocks([], { tools: [{ name: "t", parameters }], policy: {} });

function check(parameters, args) {
  const mocks = mocksFor(parameters);
  mocks.call("t", args);
  return mocks.calls[0].schema;
}

const placesOf = (parameters, args) =>
  check(parameters, args).errors.map((error) => /^(\/.*?): /.exec(error)?.[1] ?? "");

test("a call that breaks its schema is answered, journalled with each fault, and fails verify", () => {
  const mocks = mocksFor({
    properties: { legs: { items: { properties: { n: integer } } } },
    required: ["id"],
  });
  expect(mocks.call("t", { legs: [{ n: 1 }, { n: "2" }] }).outcome).toBe("policy");
  expect(mocks.calls[0].schema).toEqual({
    valid: false,
    errors: [
      expect.stringContaining('required property "id"'),
      expect.stringMatching(/^\/legs\/1\/n: .*"integer"/),
    ],
  });
  expect(() => mocks.verify()).toThrow("/legs/1/n");
});

test("forks check too, and a tool with no schema has no verdict", () => {
  const mocks = mocksFor({ properties: { n: integer } })
    .fork({ sets: [] })
    .fork();
  mocks.call("t", { n: 1 });
  mocks.call("other", { n: 1 });
  expect(mocks.calls.map(({ schema }) => schema)).toEqual([{ valid: true, errors: [] }, undefined]);
});

test("null counts as left out, unless the schema takes it", () => {
  const inner = { type: "object", properties: { m: integer } };
  const parameters = {
    properties: {
      n: integer,
      id: integer,
      note: { type: ["string", "null"] },
      inner: { anyOf: [inner, integer] },
      list: { items: integer },
    },
    required: ["id", "note"],
  };
  expect(check(parameters, { id: 1, note: null, n: null, inner: { m: null } }).valid).toBe(true);
  expect(check(parameters, { id: null, note: null }).errors).toEqual([expect.stringContaining('"id"')]);
  expect(placesOf(parameters, { id: 1, note: null, list: [null] })).toEqual(["/list/0"]);
});

test("of a choice, only the nearest branch is reported", () => {
  const seat = { type: "object", properties: { row: integer }, additionalProperties: false };
  const parameters = {
    properties: { seat: { anyOf: [{ type: "null" }, { $ref: "#/$defs/Seat" }] } },
    $defs: { Seat: seat },
  };
  expect(placesOf(parameters, { seat: { row: "A", "é/x": 1 } })).toEqual(["/seat/row", "/seat/é~1x"]);
  expect(placesOf(parameters, { seat: 1 })).toEqual(["/seat"]);
});

test.for([
  ["a BigInt", { properties: { n: integer } }, { n: 2n ** 70n }, true],
  ["blank text", { type: "object" }, " ", true],
  ["malformed text", {}, "{oops", false],
  ["draft 4 bounds", { properties: { n: { minimum: 1, exclusiveMinimum: true } } }, { n: 1 }, false],
  ["draft 7 tuples", { properties: { at: { items: [integer] } } }, { at: ["x"] }, false],
  [
    "a $ref's siblings",
    { properties: { n: { $ref: "#/definitions/n", maximum: 1 } }, definitions: { n: integer } },
    { n: 2 },
    false,
  ],
  ["a $ref to the root", { properties: { n: integer, next: { $ref: "#" } } }, { next: { n: "x" } }, false],
  [
    "a $ref with a % in it",
    { properties: { n: { $ref: "#/$defs/%" } }, $defs: { "%": integer } },
    { n: "x" },
    false,
  ],
  [
    "a $ref to an anchor",
    { properties: { n: { $ref: "#n" } }, $defs: { n: { $anchor: "n", ...integer } } },
    { n: "x" },
    false,
  ],
  [
    "a $ref to an $id",
    { $id: "Node", properties: { n: integer, next: { $ref: "Node" } } },
    { next: { n: "x" } },
    false,
  ],
  [
    "a pointer within a part that has an $id",
    {
      properties: { a: { $id: "a.json", items: { $ref: "#/$defs/n" }, $defs: { n: integer } } },
      $defs: { n: {} },
    },
    { a: ["x"] },
    false,
  ],
  [
    "a const that looks like a schema",
    { properties: { a: { const: { format: "url" } } } },
    { a: { format: "url" } },
    true,
  ],
  ["a $ref to another file", { properties: { a: { $ref: "other.json" } } }, { a: 1 }, false],
  ["such a $ref that the call does not reach", { properties: { a: { $ref: "other.json" } } }, {}, true],
  ["a $ref that leads nowhere", { properties: { a: { $ref: "#/$defs/gone" } } }, { a: 1 }, false],
  ...[1, "x"].map((n) => [
    `a $dynamicRef, with ${n}`,
    { properties: { n: { $dynamicRef: "#n" } }, $defs: { n: { $dynamicAnchor: "n", ...integer } } },
    { n },
    n === 1,
  ]),
  [
    "a fault beside a foreign pattern",
    { properties: { a: { pattern: "(?P<a>x)" }, n: integer } },
    { a: "y", n: "x" },
    false,
  ],
  [
    "examples that share an id",
    { properties: { a: { example: { id: "1" } }, n: { ...integer, example: { id: "1" } } } },
    { n: "x" },
    false,
  ],
  ["a format", { properties: { on: { format: "date" } } }, { on: "tomorrow" }, false],
])("%s", ([, parameters, args, valid]) => {
  expect(check(parameters, args).valid).toBe(valid);
});

test("a schema that fans out without end fails the call, and says why", () => {
  const twice = (_, level) => [`d${level}`, { allOf: [0, 1].map(() => ({ $ref: `#/$defs/d${level + 1}` })) }];
  const $defs = Object.fromEntries(Array.from({ length: 60 }, twice));
  expect(check({ $ref: "#/$defs/d0", $defs }, {}).errors).toEqual([
    "The schema cannot be checked: its $refs take too long to follow.",
  ]);
});

test("a schema that leads back to itself is checked", () => {
  const kind = (name, more) => ({
    allOf: [{ $ref: "#/$defs/Pet" }, { properties: { kind: { const: name }, ...more } }],
  });
  const Pet = { required: ["kind"], anyOf: [{ $ref: "#/$defs/Cat" }, { $ref: "#/$defs/Dog" }] };
  const $defs = { Pet, Cat: kind("cat", { lives: integer }), Dog: kind("dog") };
  const parameters = { properties: { pet: { $ref: "#/$defs/Pet" } }, $defs };
  expect(placesOf(parameters, { pet: { kind: "cat", lives: 9 } })).toEqual([]);
  expect(placesOf(parameters, { pet: { kind: "cat", lives: "many" } })).toEqual(["/pet/lives"]);
  expect(check({ $ref: "#", required: ["a"] }, {}).valid).toBe(false);
});

test("a long list of values that each follow a $ref is checked to its end", () => {
  const parameters = { properties: { list: { items: { $ref: "#/$defs/n" } } }, $defs: { n: integer } };
  expect(placesOf(parameters, { list: [...Array(110_000).fill(1), "x"] })).toEqual(["/list/110000"]);
});

test("the user's schema is left as it was", () => {
  const parameters = Object.freeze({ properties: Object.freeze({ n: { type: "int" } }) });
  expect(check(parameters, { n: "x" }).valid).toBe(false);
  expect(Object.getOwnPropertyDescriptors(parameters.properties.n)).toEqual(
    Object.getOwnPropertyDescriptors({ type: "int" }),
  );
});

test("a long list of faults is cut short", () => {
  const { errors } = check({ properties: { a: { items: integer } } }, { a: Array(25).fill("x") });
  expect(errors.slice(10)).toEqual(["And 15 more."]);
});

test.for([
  [
    "date-time",
    ["2030-01-15T09:30:00", "2030-01-15 09:30"],
    ["2030-02-30T09:30:00", "2030-01-15T25:00", "2030-01-15"],
  ],
  ["time", ["09:30:00", "09:30"], ["9.30", "24:00"]],
  ["duration", ["PT1.5S", "PT1H30S", "-P1Y2D"], ["P", "PT", "an hour"]],
  ["uri", ["https://wiki.example/Zürich", "https://a.example/?page[size]=1"], ["wiki.example"]],
])("the format %s is read as zod and pydantic read it", ([format, taken, refused]) => {
  const isValid = (v) => check({ properties: { v: { anyOf: [{ format }, { type: "null" }] } } }, { v }).valid;
  expect([...taken, ...refused].filter(isValid)).toEqual(taken);
});

test.for([
  ["^\\d{3}\\-\\d\\_$", "123-4_"],
  ["^[\\w-.]+$", "a-b.c"],
  ["^(?P<id>\\d+)\\\\\\:$", "12\\:"],
])("the pattern %s is enforced, though Unicode mode refuses its spelling", ([pattern, fitting]) => {
  const parameters = { properties: { $: { pattern } }, patternProperties: { [pattern]: integer } };
  expect(placesOf(parameters, { $: fitting, [fitting]: 1 })).toEqual([]);
  expect(placesOf(parameters, { $: "a b", [fitting]: "x" })).toEqual(["/$", `/${fitting}`]);
});

test("in a union the tag picks the branch, however many faults that has", () => {
  const maybe = z.number().optional();
  const pet = z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("cat") }),
    z.object({ kind: z.literal("dog"), age: maybe, kg: maybe }),
  ]);
  const parameters = z.toJSONSchema(z.object({ pet }), { io: "input" });
  expect(check(parameters, { pet: { kind: "dog", age: null, kg: null } }).valid).toBe(true);
  expect(placesOf(parameters, { pet: { kind: "dog", age: "1", kg: "2" } })).toEqual(["/pet/age", "/pet/kg"]);
  expect(check(parameters, { pet: { kind: "cow" } }).errors).toEqual([
    '/pet/kind: Instance does not match "cat" or "dog".',
  ]);
});

test("a oneOf that several branches fit is told so, and tags are listed as they are written", () => {
  const errorsOf = (oneOf, v) => check({ properties: { v: { oneOf } } }, { v }).errors;
  expect(errorsOf([integer, false, { minimum: 0 }, { type: "string" }], 1)).toEqual([
    "/v: Instance does not match exactly one subschema (2 matches).",
  ]);
  expect(errorsOf([{ const: 'a "match"' }, { const: [1] }], "b")).toEqual([
    String.raw`/v: Instance does not match "a \"match\"" or [1].`,
  ]);
});

test("nulls count as left out in a union without a tag too", () => {
  const anyOf = [{ required: ["a"] }, { properties: { b: integer, c: integer } }];
  expect(check({ anyOf }, { b: null, c: null }).valid).toBe(true);
});

test("a value of the wrong type for an optional argument is told the types", () => {
  expect(check({ properties: { n: { anyOf: [integer, { type: "null" }] } } }, { n: "1" }).errors).toEqual([
    '/n: Instance type "string" is invalid. Expected "integer" or "null".',
  ]);
});
