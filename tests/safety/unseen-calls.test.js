import { createMocks, lint, MockSetError } from "toolmock";
import { describe, expect, test } from "vitest";
import { runScript } from "../support/cli.js";

const shop = { name: "Shop", tools: { hours: { otherwise: { text: "9 to 5" } } } };

test("a call on which the engine runs out of memory is a ToolmockError, and fails verify()", () => {
  const script = `import { createMocks } from "toolmock";
    const cases = [{ when: [{ arg: "rows", op: "contains", value: "0" }], respond: { text: "stored" } }];
    const mocks = createMocks({ name: "Store", tools: { store: { cases } } });
    await mocks.fn("store")({ rows: [0] });
    console.log(await mocks.fn("store")({ rows: Array(4_000_000).fill(0) }).catch(({ code }) => code));
    try { mocks.verify(); } catch ({ message }) { console.log(message); }`;
  const { stdout } = runScript(script, ["--wasm-max-mem-pages=512"]);
  expect(stdout).toMatch(/^engine-failed\nmocks.verify\(\) found 1 problem[^]*lack of memory/);
});

test("a call to disposed mocks fails verify(), even if its error is swallowed", async () => {
  const mocks = createMocks(shop);
  const hours = mocks.fn("hours");
  await hours();
  mocks.dispose();
  await hours().catch(() => {});
  expect(() => mocks.verify()).toThrow(/disposed/);
});

describe("a value that is not JSON", () => {
  const setWith = (match) => ({ name: "Shop", tools: { refund: { cases: [{ ...match, respond: {} }] } } });

  test.each([
    ["/raw/subset/id", "undefined", { raw: { subset: { id: undefined } } }],
    ["/raw/subset", "undefined", { raw: { subset: undefined } }],
    ["/raw/subset", "a Map", { raw: { subset: new Map([["id", 1]]) } }],
    ["/raw/subset/id", "/^A/", { raw: { subset: { id: /^A/ } } }],
    ["/raw/subset/id", "an asymmetric matcher", { raw: { subset: { id: expect.any(String) } } }],
    ["/raw/equals/ids/0", "NaN", { raw: { equals: { ids: [NaN] } } }],
    ["/raw", "a function", { raw: () => false }],
    ["/when", "a function", { when: () => false }],
    ["/when/id", "undefined", { when: { id: undefined } }],
    ["/when/days/lt", "undefined", { when: { days: { gt: 1, lt: undefined } } }],
    ["/when/0/value", "a Set", { when: [{ arg: "id", op: "isNot", value: new Set([1]) }] }],
    [
      "/when/0/not/value/a",
      "undefined",
      { when: [{ not: { arg: "id", op: "is", value: { a: undefined } } }] },
    ],
    ["/whenState/paid", "undefined", { whenState: { paid: undefined } }],
    ["/find/key", "undefined", { find: { from: "orders", key: undefined } }],
    ["/list/where/owner", "undefined", { list: { from: "orders", where: { owner: undefined } } }],
  ])("at %s is refused: %s", (place, what, match) => {
    expect(() => createMocks(setWith(match))).toThrow(MockSetError);
    expect(lint(setWith(match))).toMatchObject([
      { pointer: `/tools/refund/cases/0${place}`, message: expect.stringContaining(what) },
    ]);
  });

  test("is no optional field, date or BigInt", () => {
    const when = [{ arg: "id", op: "isPresent", value: undefined, matchCase: undefined }];
    const raw = { subset: { at: new Date(0), n: 5n }, matches: undefined };
    const mocks = createMocks(setWith({ when, raw, times: undefined, whenState: undefined }));
    expect(mocks.call("refund", { id: 1, at: new Date(0), n: 5 }).outcome).toBe("case");
  });
});
