import { describe, expect, test } from "vitest";
import { createMocks } from "../../pkg/entries/index.ts";
import {
  limits,
  mayWrite,
  nearestName,
  outgoingRequest,
  pathSteps,
  schemaPatternMatches,
  spellPath,
  splitRoute,
} from "../../pkg/engine/rules.ts";
import { readSpans, scalars } from "../../pkg/engine/spans.ts";
import { sessionOf } from "../../pkg/session/session.ts";

const mocksOf = (tools, options) => createMocks({ name: "Set", tools }, options);
const when = (arg, op, value) => ({ when: [{ arg, op, value }], respond: {} });

test("a header named __proto__ is only a name, in a decision and in an explanation", () => {
  const mocks = createMocks(
    '{"name":"Set","tools":{"t":{"otherwise":{"headers":{"__proto__":"a","b":"c"}}}}}',
  );
  for (const { response } of [mocks.match("t"), mocks.explain("t")])
    expect(JSON.stringify(response.headers)).toBe('{"__proto__":"a","b":"c"}');
});

test("spans stand where JavaScript counts them, after any letter", () => {
  const text = '{"é😀": ["\ud800", 1e99999999999999999999], "é😀": {"a\\u0062": null}}';
  expect([...scalars(readSpans(text))].map(([{ start, source }, steps]) => [start, source, steps])).toEqual([
    [9, '"\ud800"', ["é😀", 0]],
    [14, "1e99999999999999999999", ["é😀", 1]],
    [text.indexOf("null"), "null", ["é😀", "ab"]],
  ]);
});

test("a path is spelled, and read back", () => {
  const steps = ["legs", 0, "x.y", null, "from"];
  expect(spellPath(steps)).toBe('legs[0]["x.y"][*].from');
  expect(pathSteps(spellPath(steps))).toEqual(steps);
  expect(pathSteps("page[size]")).toEqual(["page[size]"]);
});

test("a value of the wrong type is refused by its place, and the engine stays usable", () => {
  expect(() => outgoingRequest("POST /a", "{}", { query: ["a", 7] })).toThrow(
    /^The request's layout cannot be read: query\[1\]: .*expected a string/,
  );
  expect(() => spellPath(["a", -1])).toThrow("The path cannot be read: [1]");

  const mocks = mocksOf({ t: { otherwise: {} } });
  expect(() => sessionOf(mocks).engine.coverage("t", "{}", [{ setIndex: "0" }])).toThrow("[0].setIndex");
  expect(mocks.call("t").outcome).toBe("otherwise");
});

test("the limits given are the limits held", () => {
  const cases = (count) => ({ t: { cases: Array.from({ length: count }, () => ({ respond: {} })) } });
  expect(mocksOf(cases(limits().defaults.cases)).match("t").outcome).toBe("case");
  expect(() => mocksOf(cases(limits().defaults.cases + 1))).toThrow(/over the limit/);
});

test("a request is built from a route", () => {
  const route = "post HTTPS://Shop.example:443/a/{id}.json";
  expect(splitRoute(route)).toEqual({ method: "POST", origin: "https://shop.example", path: "/a/{id}.json" });
  const args = '{"id":"x/y z","tag":["a b",null,2],"n":12345678901234567890}';
  expect(outgoingRequest(route, args, { query: ["tag"] })).toMatchObject({
    path: "/a/x%2Fy%20z.json",
    query: "tag=a+b&tag=2",
    body: '{"n":12345678901234567890}',
  });
  expect(() => outgoingRequest(route, '{"id":".."}', {})).toThrow('cannot be ".."');
});

test("each tool knows whether it may write, and who writes on its route", () => {
  const tools = [
    { name: "search", request: "POST /graphql/{v}", readOnly: true },
    { name: "book", request: "POST /graphql/{version}" },
    { name: "log_out", request: "GET /out", readOnly: false },
  ];
  const { engine } = sessionOf(mocksOf({ list: { request: "GET /list" }, plain: {} }, { tools }));
  expect(engine.tools().map((tool) => [tool.name, tool.mayWrite, tool.writerOnRoute])).toEqual([
    ["search", false, "book"],
    ["book", true, undefined],
    ["log_out", true, undefined],
    ["list", false, undefined],
    ["plain", true, undefined],
  ]);
  expect(engine.mayWrite("unknown")).toBe(true);
  expect([{}, { defined: true, hinted: false }, { hinted: true }].map(mayWrite)).toEqual([true, true, false]);
});

test("the nearest name is found only when one is near", () => {
  expect(nearestName("getWether", ["get_time", "get_weather"])).toBe("get_weather");
  expect(nearestName("book", ["get_time"])).toBeUndefined();
});

describe("a JSON Schema pattern", () => {
  test("matches as JavaScript does", () => {
    const patterns = String.raw`^\S+$ \s ^.$ ^[\s\S]$ ^[^\s]$ ^[^\S]$ [] ^[^]$ [\b] ^[[a]+$ ^[.]$ ^\d+$ ^\w$ a$ \\s`;
    const texts = [
      "",
      "a",
      "A",
      "a\n",
      "\r",
      "\u00a0",
      "\u2028",
      "\ufeff",
      "😀",
      "é",
      "[a",
      ".",
      "\b",
      "٣",
      "\\s",
    ];
    for (const pattern of patterns.split(" ")) {
      const expected = texts.map((text) => new RegExp(pattern, "u").test(text));
      expect([pattern, texts.map((text) => schemaPatternMatches(pattern, text))]).toEqual([
        pattern,
        expected,
      ]);
    }
  });

  test("never backtracks, and says when it cannot tell", () => {
    expect(schemaPatternMatches("^(a+)+$", `${"a".repeat(10_000)}!`)).toBe(false);
    expect(schemaPatternMatches("^(?=a)", "a")).toBeUndefined();
    expect(schemaPatternMatches(".{1000}!", "!".repeat(200_000))).toBeUndefined();
  });
});

describe("a mask", () => {
  const secret = `hunter2${"z".repeat(300)}`;
  const logged = (tools, call) => {
    const mocks = mocksOf(tools);
    call(mocks);
    const [{ tool, rawArgs, explanation }] = mocks.calls;
    return { plain: sessionOf(mocks).engine.explanationText(tool, rawArgs), clean: explanation };
  };

  test.each([
    ["a condition", when("password", "is", `${secret}!`), { password: secret }],
    [
      "each item",
      when("users[*].password", "is", "x"),
      { users: [{ password: secret }, { password: secret }] },
    ],
    ["a path that ends early", when("password.hash", "is", "x"), { password: secret }],
    ["a raw match", { raw: { equals: { a: { password: "x" } } }, respond: {} }, { a: { password: secret } }],
    ["a raw pattern", { raw: { matches: "nothing" }, respond: {} }, { password: secret }],
    ["malformed arguments", when("a", "is", 1), `{"password":"${secret.slice(0, 20)}",}`],
  ])("keeps a credential out of the words for %s", (_name, mockCase, args) => {
    const { plain, clean } = logged({ t: { cases: [mockCase] } }, (mocks) => mocks.call("t", args));
    expect(plain).toContain("hunter2");
    expect(clean).not.toMatch(/hunter2|zzz/);
    expect(clean).toContain("REDACTED");
  });

  test("covers headers and the query, and leaves other values", () => {
    const conditions = ["$headers.authorization", "$query.key", "city"].map((arg) => ({
      arg,
      op: "is",
      value: "Oslo",
    }));
    const { clean } = logged(
      { t: { request: "GET /t", cases: [{ when: conditions, respond: {} }] } },
      (mocks) =>
        mocks.callRequest({
          method: "GET",
          url: "/t?key=hunter2&city=Bergen",
          headers: { authorization: secret },
        }),
    );
    expect(clean).not.toContain("hunter2");
    expect(clean).toMatch(/expected: "Oslo"\n +actual: +"Bergen"/);
  });

  test("that throws hides the value, and leaves the mocks usable", () => {
    const mocks = mocksOf({ t: { cases: [when("a", "is", "x")] } });
    const text = sessionOf(mocks).engine.explanationText("t", '{"a":"hunter2"}', () => {
      throw new Error("broken");
    });
    expect(text).toContain("(hidden)");
    expect(text).not.toContain("hunter2");
    expect(mocks.call("t", { a: "x" }).outcome).toBe("case");
  });
});
