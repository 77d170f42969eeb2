// Each way that OpenAPI spells a value, read from a request and written into one.

import { expect, test } from "vitest";
import { createMocks, readToolDefinitions } from "../../pkg/entries/index.ts";
import { outgoingRequest } from "../../pkg/engine/rules.ts";
import { seeded } from "../support/random.js";

const [text, integer, flag] = [{ type: "string" }, { type: "integer" }, { type: "boolean" }];
const listOf = (items) => ({ type: "array", items });
const objectOf = (properties) => ({ type: "object", properties });
const as = (mediaType, schema, more) => ({ content: { [mediaType]: { schema, ...more } } });
const FORM = "application/x-www-form-urlencoded";

/** One operation that only reads, so that requests may be written for it. */
function operation(path, fields, method = "get") {
  const tools = { openapi: "3.2.0", paths: { [path]: { [method]: { readOnly: true, ...fields } } } };
  const [{ request, inputSchema }] = readToolDefinitions(tools);
  const mocks = createMocks([], { tools, policy: {} });
  return {
    write(args) {
      const { path, query, body, contentType } = outgoingRequest(request, JSON.stringify(args), {
        inputSchema,
      });
      return { url: query ? `${path}?${query}` : path, body, headers: { "content-type": contentType } };
    },
    read(sent) {
      mocks.callRequest({ method, ...sent });
      const { args, schema } = mocks.calls.at(-1);
      return schema.valid ? args : { args, errors: schema.errors };
    },
  };
}

const VALUES = [
  [text, "red"],
  [listOf(integer), [3, 4]],
  [objectOf({ w: integer, h: integer }), { w: 3, h: 4 }],
];

// The spellings of the three values above. An object that is spread over the query has a test of its own.
test.for([
  ["path", "simple", false, "/a/red", "/a/3,4", "/a/w,3,h,4"],
  ["path", "simple", true, "/a/red", "/a/3,4", "/a/w=3,h=4"],
  ["path", "label", false, "/a/.red", "/a/.3,4", "/a/.w,3,h,4"],
  ["path", "label", true, "/a/.red", "/a/.3.4", "/a/.w=3.h=4"],
  ["path", "matrix", false, "/a/;v=red", "/a/;v=3,4", "/a/;v=w,3,h,4"],
  ["path", "matrix", true, "/a/;v=red", "/a/;v=3;v=4", "/a/;w=3;h=4"],
  ["query", "form", false, "/a?v=red", "/a?v=3,4", "/a?v=w,3,h,4"],
  ["query", "form", true, "/a?v=red", "/a?v=3&v=4"],
  ["query", "spaceDelimited", false, "/a?v=red", "/a?v=3%204", "/a?v=w%203%20h%204"],
  ["query", "pipeDelimited", false, "/a?v=red", "/a?v=3%7C4", "/a?v=w%7C3%7Ch%7C4"],
])("in the %s, style %s with explode %s", ([place, style, explode, ...urls]) => {
  for (const [index, url] of urls.entries()) {
    const [schema, v] = VALUES[index];
    const parameters = [{ name: "v", in: place, style, explode, schema }];
    const { read, write } = operation(place === "path" ? "/a/{v}" : "/a", { parameters });
    expect([read({ url }), write({ v }).url]).toEqual([{ v }, url]);
  }
});

const size = { ...objectOf({ w: integer }), required: ["w"] };

test.for([
  [{ schema: { allOf: [size] } }, { w: 3 }, "w=3"],
  [{ style: "deepObject", schema: size }, { "v[w]": 3 }, "v%5Bw%5D=3"],
  [{ style: "deepObject", schema: { anyOf: [size, integer] } }, { v: { w: 3 } }, "v%5Bw%5D=3"],
  [{ style: "deepObject", schema: { anyOf: [size, integer] } }, { v: 3 }, "v=3"],
  [{ allowEmptyValue: true, schema: integer }, { v: "" }, "v="],
  [as("application/json", listOf(integer)), { v: [3] }, "v=%5B3%5D"],
  [as("application/json", text), { v: "a" }, "v=%22a%22"],
  [{ in: "querystring", ...as(FORM, size) }, { w: 3 }, "w=3"],
  [{ in: "querystring", ...as("application/json", size) }, { v: { w: 3 } }, "%7B%22w%22%3A3%7D"],
  [{ in: "querystring", ...as("text/plain", text) }, { v: "a b+" }, "a%20b%2B"],
])("the parameter %j", ([parameter, args, query]) => {
  const { read, write } = operation("/a", {
    parameters: [{ name: "v", in: "query", required: true, ...parameter }],
  });
  expect([read({ url: `/a?${query}` }), write(args).url]).toEqual([args, `/a?${query}`]);
  expect(read({ url: "/a" }).errors).toHaveLength(1);
});

test("a request has the query that tells its operation apart, and no path leaves its route", () => {
  const { write } = operation("/files/{+path}?beta=true", {});
  expect(write({ path: "a b/c" }).url).toBe("/files/a%20b/c?beta=true");
  expect(() => write({ path: "a/../b" })).toThrow('cannot be ".."');
});

test("a body that is a list is checked, also where it may be an object", () => {
  const post = (schema) =>
    operation("/a", { requestBody: { required: true, ...as("application/json", schema) } }, "post");
  const validity = ({ read }) =>
    [[{ w: 1 }], [{ w: "x" }], { w: 1 }, {}, undefined].map((body) => !read({ url: "/a", body }).errors);
  expect(validity(post(listOf(size)))).toEqual([true, false, false, false, false]);
  expect(validity(post({ oneOf: [size, listOf(size)] }))).toEqual([true, false, true, false, false]);
});

test("what is written is read back", () => {
  const random = seeded(14);
  // Without the separators that no escape can tell from an item's own: a space, a bar, and a comma in a lone item.
  const word = (letters) => `w${random.times(4, () => random.pick(letters)).join("")}`;
  const scalar = (letters) =>
    random.pick([
      [text, () => word(letters)],
      [integer, () => random.below(2000) - 1000],
      [flag, () => random.chance(0.5)],
    ]);
  const list = ([items, make]) => [listOf(items), () => [make(), make(), ...random.times(2, make)]];
  const object = ([first, makeFirst], [second, makeSecond]) => [
    objectOf({ p: first, "q é": second }),
    () => ({ p: makeFirst(), "q é": makeSecond() }),
  ];
  const ANY = [..."a1,.;=&%+/?#é😀\"'[] |"];
  const nested = (depth) =>
    depth === 0
      ? scalar(ANY)
      : random.pick([() => list(nested(depth - 1)), () => object(nested(depth - 1), scalar(ANY))])();

  function styled(styles) {
    const [style, explode] = [random.pick(styles), random.chance(0.5)];
    const letters = style.endsWith("Delimited") ? ANY.slice(0, -2) : ANY;
    const isSpread = explode && !["simple", "label", "matrix"].includes(style);
    const shapes = [
      scalar(letters),
      list(scalar(letters)),
      ...(isSpread ? [] : [object(scalar(letters), scalar(letters))]),
    ];
    // The key "q é" holds that style's separator.
    return [{ style, explode }, ...random.pick(style === "spaceDelimited" ? shapes.slice(0, 2) : shapes)];
  }
  const QUERY = ["form", "spaceDelimited", "pipeDelimited"];

  for (let round = 0; round < 300; round++) {
    const [[inPath, pathSchema, id], [inQuery, querySchema, q]] = [
      styled(["simple", "label", "matrix"]),
      styled(QUERY),
    ];
    const [[encoding, fieldSchema, field], [deepSchema, deep]] = [styled(QUERY), nested(random.below(4))];
    const mediaType = random.pick([FORM, "multipart/form-data", "application/json", "application/jsonl"]);
    // A part of a multipart body has no escapes, so a comma in an item would separate.
    const fieldEncoding = mediaType === FORM ? encoding : { contentType: "application/json" };
    const isList = mediaType === "application/jsonl";
    const requestBody = isList
      ? as(mediaType, listOf(deepSchema))
      : as(mediaType, objectOf({ field: fieldSchema, deep: deepSchema }), {
          encoding: { field: fieldEncoding, deep: { style: "deepObject" } },
        });
    const parameters = [
      { name: "id", in: "path", ...inPath, schema: pathSchema },
      { name: "q", in: "query", ...inQuery, schema: querySchema },
    ];
    const { read, write } = operation("/a/{id}", { parameters, requestBody }, "post");
    const args = {
      id: id(),
      q: q(),
      ...(isList ? { $body: [deep(), deep()] } : { field: field(), deep: deep() }),
    };
    const sent = write(args);
    expect(read(sent), JSON.stringify([parameters, requestBody, sent])).toEqual(args);
  }
});

const titled = objectOf({ title: text, size });
const book = { title: 'A & "B"', size: { w: 3 } };

test.for([
  [
    "application/xml",
    { ...titled, xml: { name: "book" } },
    book,
    "<book><title>A &amp; &quot;B&quot;</title><size><w>3</w>",
  ],
  [
    "application/xml",
    listOf({ ...integer, xml: { name: "n" } }),
    { $body: [3, 4] },
    "<body><n>3</n><n>4</n></body>",
  ],
  ["multipart/form-data", titled, book, 'name="size"\r\nContent-Type: application/json\r\n\r\n{"w":3}'],
  ["multipart/mixed", titled, book, 'name="title"\r\n\r\nA & "B"\r\n'],
  [
    "multipart/mixed",
    { type: "array", prefixItems: [titled, integer] },
    { $body: [book, 3] },
    "\r\n\r\n3\r\n--",
  ],
])("a body of %s is written as it is read: %$", ([mediaType, schema, args, part]) => {
  const { read, write } = operation("/a", { requestBody: as(mediaType, schema) }, "post");
  const sent = write(args);
  expect(sent).toMatchObject({
    body: expect.stringContaining(part),
    headers: { "content-type": expect.stringContaining(mediaType) },
  });
  expect(read(sent)).toEqual(args);
});

test.for([
  ["text/markdown", "Content-Type: text/markdown\r\n\r\nA"],
  ["image/*, text/csv; header=absent", "Content-Type: text/csv; header=absent\r\n\r\nA"],
  ["application/json", 'Content-Type: application/json\r\n\r\n"A"'],
  ["text/plain\r\nX-More: 1", "\r\nA"],
])("a part whose encoding is %j is labelled so", ([contentType, part]) => {
  const content = { "multipart/form-data": { schema: titled, encoding: { title: { contentType } } } };
  const { read, write } = operation("/a", { requestBody: { content } }, "post");
  const sent = write({ title: "A" });
  expect(sent.body).toContain(`name="title"\r\n${part}\r\n--`);
  expect(read(sent)).toEqual({ title: "A" });
});

test("a part whose encoding is XML is written as it is read", () => {
  const encoding = { size: { contentType: "application/xml" } };
  const requestBody = { content: { "multipart/form-data": { schema: titled, encoding } } };
  const { read, write } = operation("/a", { requestBody }, "post");
  const sent = write(book);
  expect(sent.body).toContain("Content-Type: application/xml\r\n\r\n<value><w>3</w></value>");
  expect(read(sent)).toEqual(book);
});

test("XML text that no property stands for is written back as text", () => {
  const { read, write } = operation("/a", { requestBody: as("application/xml", titled) }, "post");
  const args = { "#text": "note", title: "A" };
  expect(write(args).body).toBe("<body>note<title>A</title></body>");
  expect(read(write(args))).toEqual(args);
});
