// XML and multipart bodies, and header and cookie parameters, as an OpenAPI document describes them.

import { createMocks, readToolDefinitions, starterSet } from "toolmock";
import { expect, test } from "vitest";

const [text, integer] = [{ type: "string" }, { type: "integer" }];
const list = (items, more) => ({ type: "array", items, ...more });
const object = (properties, more) => ({ type: "object", properties, ...more });
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });

const api = (operation, schemas = {}, openapi = "3.1.0") => ({
  openapi,
  paths: { "/books": { post: { operationId: "add", readOnly: true, responses: {}, ...operation } } },
  components: { schemas },
});
const taking = (content, ...rest) => api({ requestBody: { required: true, content } }, ...rest);

/** The journalled call, with whether `when` and `raw` held as `held`. It is the same through `readToolDefinitions`. */
function sent(document, headers, body, match = {}) {
  const [call, again] = [document, readToolDefinitions(document)].map((tools) => {
    const mocks = createMocks(
      { name: "s", tools: { add: { cases: [{ ...match, respond: {} }] } } },
      { tools },
    );
    const { outcome } = mocks.callRequest({ method: "POST", url: "/books", headers, body });
    return { args: mocks.calls[0].args, valid: mocks.calls[0].schema.valid, held: outcome === "case" };
  });
  expect(again).toEqual(call);
  return call;
}

const xml = { "content-type": "application/xml; charset=utf-8" };
const Book = object(
  {
    id: { ...integer, xml: { attribute: true } },
    title: { ...text, xml: { name: "Title", prefix: "dc", namespace: "urn:dc" } },
    tags: list({ ...text, xml: { name: "tag" } }, { xml: { wrapped: true } }),
    year: list(integer),
    author: ref("Person"),
    note: { type: ["string", "null"] },
  },
  { required: ["title"], xml: { name: "book" } },
);
const schemas = { Book, Person: object({ name: text }) };
const book = {
  id: 7,
  title: "A & <B>",
  tags: ["new"],
  year: [1999],
  author: { name: "sample name" },
  note: null,
};
const bookXml = `<?xml version="1.0"?>\r
<!-- saved by hand -->
<book id="7" xmlns:dc="urn:dc">
  <dc:Title>A &amp; <![CDATA[<B>]]></dc:Title>
  <tags><tag>&#110;ew</tag></tags>
  <year> 1999 </year>
  <author><name>sample name</name></author>
  <note xsi:nil="true"/>
</book>`;
const books = taking({ "application/xml": { schema: ref("Book") } }, schemas);

test("XML gives the arguments that the same body in JSON does", () => {
  const both = taking(
    { "application/json": { schema: ref("Book") }, "application/xml": { schema: ref("Book") } },
    schemas,
  );
  for (const document of [books, both])
    for (const body of [bookXml, `\ufeff${bookXml}`])
      expect(sent(document, xml, body, { when: { "$body.tags[0]": "new" } })).toEqual({
        args: book,
        valid: true,
        held: true,
      });
});

test("a set that reads XML as text, or expects no arguments of it, still matches", () => {
  expect(sent(books, xml, bookXml, { when: { $body: { contains: "<year>" } } }).held).toBe(true);
  expect(sent(books, xml, bookXml, { raw: { equals: {} } }).held).toBe(true);
  expect(
    sent(taking({ "application/json": { schema: object({ id: integer }) } }), xml, bookXml).args,
  ).toEqual({});
});

test("XML keeps what the schema lacks, and a wrong type fails the check", () => {
  expect(sent(books, xml, '<book id="x"><shelf row="2"/><by>a</by><by>b</by></book>')).toMatchObject({
    args: { id: "x", shelf: { row: "2" }, by: ["a", "b"] },
    valid: false,
  });
});

test.each([
  "<book><year>1</book>",
  "<book>",
  "plain",
  '<!DOCTYPE book [<!ENTITY e "1">]><book><year>&e;</year></book>',
  `${"<a>".repeat(5000)}${"</a>".repeat(5000)}`,
  `<book>${"<year>1</year>".repeat(50_000)}</book>`,
])("XML that cannot be read gives no arguments: %$", (body) => {
  expect(sent(books, xml, body).args).toEqual({});
});

const instance = '"http://www.w3.org/2001/XMLSchema-instance"';

test.each([
  [{ type: text }, `<r xmlns:xsi=${instance} xsi:type="Dog"><type>real</type></r>`, { type: "real" }],
  [
    {},
    '<r><price in="EUR">12</price><p>a<b>c</b></p></r>',
    { price: { in: "EUR", "#text": "12" }, p: { "#text": "a", b: "c" } },
  ],
  [{ type: text }, '<r type="other"><type>real</type></r>', { type: "real" }],
  [{ n: { type: ["integer", "null"] } }, `<r xmlns:i=${instance}><n i:nil="1"/></r>`, { n: null }],
  [
    { on: list({ type: "boolean" }), n: integer },
    "<r><on>1</on><on>0</on><n>1</n></r>",
    { on: [true, false], n: 1 },
  ],
  [
    { link: text, feed: { ...text, xml: { name: "link", prefix: "atom" } } },
    '<r xmlns:atom="urn:a"><atom:link>A</atom:link><link>B</link></r>',
    { link: "B", feed: "A" },
  ],
])("with the properties %j, %s is read", (properties, body, args) => {
  const document = taking({ "application/xml": { schema: object(properties) } });
  expect(sent(document, xml, body)).toEqual({ args, valid: true, held: true });
});

test("OpenAPI 3.2 has node types, and names an element after its component", () => {
  const price = object({
    currency: { ...text, xml: { nodeType: "attribute" } },
    amount: { type: "number", xml: { nodeType: "text" } },
  });
  const schema = object({
    price,
    owner: ref("Person"),
    size: object({ pages: integer }, { xml: { nodeType: "none" } }),
  });
  const document = taking({ "text/xml": { schema } }, schemas, "3.2.0");
  const body = '<b><price currency="EUR">9.5</price><Person><name>N</name></Person><pages>3</pages></b>';
  expect(sent(document, xml, body).args).toEqual({
    price: { currency: "EUR", amount: 9.5 },
    owner: { name: "N" },
    size: { pages: 3 },
  });
});

test("an XML list is the argument $body", () => {
  const document = taking({
    "application/xml": { schema: list(integer, { xml: { name: "ids", wrapped: true } }) },
  });
  expect(sent(document, xml, "<ids><id>1</id><id>2</id></ids>", { when: { "$body[1]": 2 } })).toEqual({
    args: { $body: [1, 2] },
    valid: true,
    held: true,
  });
});

test("a starter writes XML that reads back as its value", () => {
  const answering = (media) =>
    api({ responses: { 200: { content: { "application/xml": media } } } }, schemas);
  const bodyOf = (media) => starterSet(answering(media)).tools.add.otherwise.text;
  const written = bodyOf({ schema: ref("Book"), example: book });
  expect(written).toMatch(
    /^<book id="7"><dc:Title xmlns:dc="urn:dc">A &amp; &lt;B&gt;<\/dc:Title><tags><tag>new/,
  );
  expect(sent(books, xml, written).args).toEqual(book);
  expect(bodyOf({ schema: ref("Person") })).toBe("<Person><name>sample name</name></Person>");
  expect(
    bodyOf({ schema: list(ref("Person"), { xml: { name: "all", wrapped: true } }), example: [{}, {}] }),
  ).toBe("<all><all></all><all></all></all>");
  expect(bodyOf({ schema: object({}), example: { "a><b": 1, "2x": 2, "": 3 } })).toBe(
    "<body><a__b>1</a__b><_2x>2</_2x><_>3</_></body>",
  );
  expect(bodyOf({ schema: { ...ref("Book"), xml: { name: "kept" } } })).toMatch(/^<kept /);
});

const parts = (boundary, ...all) =>
  `${all.map(([headers, body]) => `--${boundary}\r\n${headers}\r\n${body}\r\n`).join("")}--${boundary}--\r\n`;
const json = "Content-Type: application/json\r\n";

test("the parts of a multipart list are its items, in the types of their places", () => {
  const schema = { type: "array", prefixItems: [object({ title: text }), integer], items: list(text) };
  const body = parts(
    "x",
    [json, '{"title":"A"}'],
    ["", "12"],
    ["content-type: multipart/mixed; boundary=y\r\n", parts("y", ["", "one"], ["", "two"])],
  );
  const document = taking({ "multipart/mixed": { schema, prefixEncoding: [{}] } }, {}, "3.2.0");
  const when = { "$body[0].title": "A", $body: { contains: "--x" } };
  for (const preamble of ["", "Read on.\r\n\r\n\r\n"])
    expect(
      sent(document, { "content-type": 'multipart/mixed; boundary="x"' }, preamble + body, { when }),
    ).toEqual({
      args: { $body: [{ title: "A" }, 12, ["one", "two"]] },
      valid: true,
      held: true,
    });
});

test.each([
  [object({ n: integer }), { n: 1 }],
  [list(object({ n: integer })), { $body: [{ n: 1 }] }],
])("a starter writes parts that read back as its value: %$", (schema, args) => {
  const content = { "multipart/mixed": { schema } };
  const { headers, text } = starterSet(api({ responses: { 200: { content } } })).tools.add.otherwise;
  expect(sent(taking(content), headers, text).args).toEqual(args);
});

test("a part may be XML, and nothing after the last delimiter is a part", () => {
  const document = taking({ "multipart/mixed": { schema: list(object({ n: integer })) } });
  const body = `${parts("x", ["Content-Type: text/xml\r\n", "<a><n>1</n></a>"])}\r\nThe end.`;
  expect(sent(document, { "content-type": "multipart/mixed;boundary=x" }, body).args).toEqual({
    $body: [{ n: 1 }],
  });
});

test("a field's name may hold the signs that part a header's parameters", () => {
  const document = taking({ "multipart/form-data": { schema: object({}) } });
  const body = parts("x", ['Content-Disposition: form-data; filename="f; name=g"; name="a;b=c"\r\n', "1"]);
  expect(
    sent(document, { "content-type": "multipart/form-data; charset=utf-8; boundary=x" }, body).args,
  ).toEqual({ "a;b=c": "1" });
});

test("named parts are fields in any multipart type", () => {
  const document = taking({
    "multipart/related": { schema: object({ meta: object({ n: integer }), copies: integer }) },
  });
  const named = (name) => `Content-Disposition: attachment; name="${name}"\r\n`;
  const body = parts("x", [named("meta") + json, '{"n":1}'], [named("copies"), "2"], ["", "other"]);
  expect(sent(document, { "content-type": "multipart/related; boundary=x" }, body).args).toEqual({
    meta: { n: 1 },
    copies: 2,
  });
});

test("conditions reach into JSON Lines", () => {
  const document = taking({ "application/jsonl": { itemSchema: object({ n: integer }) } }, {}, "3.2.0");
  const when = { "$body[1].n": 2 };
  expect(sent(document, { "content-type": "application/jsonl" }, '{"n":1}\n{"n":2}\n', { when }).held).toBe(
    true,
  );
});

const size = object({ w: integer, h: integer });
const asJson = { content: { "application/json": { schema: size } } };

test.each([
  [
    { in: "header", schema: list(integer) },
    { "X-V": "3,4" },
    { "$headers.X-V[1]": 4, "$headers.x-v": "3,4" },
  ],
  [{ in: "header", schema: list(text) }, { "x-v": ["a", "b"] }, { "$headers.x-v[*]": "b" }],
  [{ in: "header", schema: size }, { "x-v": "w,3,h,4" }, { "$headers.x-v.h": 4 }],
  [{ in: "header", schema: size, explode: true }, { "x-v": "w=3,h=4" }, { "$headers.x-v.h": 4 }],
  [{ in: "header", ...asJson }, { "x-v": '{"w":3, "h":4}' }, { "$headers.x-v.h": 4 }],
  [
    { in: "cookie", schema: text },
    { cookie: "o=a%20b; X-V=a%20b+c" },
    { "$cookies.X-V": "a b+c", "$cookies.o": "a%20b" },
  ],
  [{ in: "cookie", schema: text, style: "cookie" }, { cookie: "X-V=a%20b" }, { "$cookies.X-V": "a%20b" }],
  [
    { in: "cookie", schema: list(text), explode: false },
    { cookie: "X-V=a%2Cb,c" },
    { "$cookies.X-V": ["a,b", "c"] },
  ],
  [
    { in: "cookie", schema: list(integer), style: "cookie" },
    { cookie: "X-V=3; X-V=4" },
    { "$cookies.X-V": [3, 4] },
  ],
  [
    { in: "cookie", schema: size, style: "cookie" },
    { cookie: "w=3; h=4" },
    { $cookies: { is: { w: 3, h: 4 } } },
  ],
  [{ in: "cookie", schema: size, explode: false }, { cookie: "X-V=w,3,h,4" }, { "$cookies.X-V.h": 4 }],
])("the parameter %j reads %j", (parameter, headers, when) => {
  const document = api({ parameters: [{ name: "X-V", required: true, ...parameter }] });
  expect(sent(document, headers, undefined, { when })).toEqual({ args: {}, valid: true, held: true });
  expect(sent(document, {}, undefined, { when }).held).toBe(false);
});

test("a miss hides a cookie as it hides the header", () => {
  const cases = [{ when: { "$cookies.visit": "other" }, respond: {} }];
  const mocks = createMocks({ name: "s", tools: { add: { request: "POST /books", cases } } });
  mocks.callRequest({ method: "POST", url: "/books", headers: { cookie: "visit=k3y9Zq" } });
  expect(mocks.calls[0].explanation).toContain("$cookies.visit");
  expect(mocks.calls[0].explanation).not.toContain("k3y9Zq");
});
