import { readFileSync } from "node:fs";
import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { expect, test, vi } from "vitest";

const withCase = (one, tool = {}) =>
  createMocks({
    name: "S",
    records: { rows: { rows: [{ id: 1, size: 5 }, { id: 2 }] } },
    tools: { t: { ...tool, cases: [one] } },
  });

test("only a header line that needs $next is left out on the last page", () => {
  const headers = { link: ["<?page={{$next}}>", "<?page=1>"], next: "{{$next}}", kept: "{{$next ?? 0}}" };
  const mocks = withCase(
    { list: { from: "rows", limit: 1, page: "{{page}}" }, respond: { headers } },
    { request: "GET /rows" },
  );
  expect([1, 2].map((page) => mocks.call("t", { page }).response.headers)).toEqual([
    { link: "<?page=2>, <?page=1>", next: "2", kept: "2" },
    { link: "<?page=1>", kept: "0" },
  ]);
});

test("?? takes the first of several names that has a value", () => {
  const json = ["{{size ?? $record.size ?? other ?? 0}}", '{{none ?? "a ?? b"}}'];
  const mocks = withCase({ find: { from: "rows", key: "{{id ?? key}}" }, respond: { json } });
  const sizeFor = (args) => JSON.parse(mocks.call("t", args).response.body);
  expect(sizeFor({ id: 1, size: false })).toEqual([false, "a ?? b"]);
  expect([{ key: 1, size: null }, { id: 2, other: 7 }, { id: 2 }].map((args) => sizeFor(args)[0])).toEqual([
    5, 7, 0,
  ]);
  expect(
    withCase({ list: { from: "rows", pick: ["id"] }, respond: { text: "{{a ?? $records}}" } }).call("t")
      .response.body,
  ).toBe('[{"id":1},{"id":2}]');
});

test.for([
  ["{{a ?? 'x'}}", "no usable default"],
  ["{{a ?? two words}}", "no usable default"],
  [`{{${"a ?? ".repeat(5000)}a}}`, "no usable default"],
  ["{{a ?? $now}}", "nothing says when"],
])("a mistake after ?? is refused (%#)", ([text, cause]) => {
  expect(() => withCase({ list: { from: "rows" }, respond: { text } })).toThrow(cause);
});

test("args names positional parameters, and the real function gets them as they were", async () => {
  const real = vi.fn(async () => "real");
  const mocks = createMocks([], { policy: "live" });
  mocks.on("find", { "options.limit": 2 }).reply("two");
  mocks.on("find", { where: "hang" }).respond({ fault: "timeout" });
  const find = mocks.fn("find", real, { args: ["where", "options"] });
  expect([await find({ id: 1 }, { limit: 2 }), await find("{}")]).toEqual(["two", "real"]);
  expect(real.mock.calls).toEqual([["{}"]]);
  await expect(find("hang", { limit: 1, signal: AbortSignal.timeout(1) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  expect(mocks.calls.map(({ args }) => args)).toEqual([
    { where: { id: 1 }, options: { limit: 2 } },
    { where: "{}" },
    { where: "hang", options: { limit: 1 } },
  ]);
  for (const args of ["where", ["a", "a"], [1]])
    expect(() => mocks.fn("find", { args })).toThrow("each once");
});

test("a method in lower case is blocked, as a server would refuse it", async () => {
  const mocks = createMocks().on("PATCH /users/{id}").reply({});
  await expect(mockFetch(mocks)("http://127.0.0.1/users/7", { method: "patch" })).rejects.toThrow(
    "not in capitals",
  );
  expect(() => mocks.verify()).toThrow("not in capitals");
});

test.for([
  [
    { raw: { equals: { model: "m", messages: ["first"] } } },
    { model: "m", messages: ["first"] },
    { model: "m", messages: ["second"] },
  ],
  [{ when: { city: "Oslo", units: "f" } }, { city: "Oslo", units: "f" }, { city: "Oslo" }],
  [{ when: { id: { is: "A7", matchCase: true } } }, { id: "A7" }, { id: "a7" }],
  [{ when: { city: "Oslo" } }, { city: "Oslo" }, { city: "Rome", days: [1] }],
])("a suggested stub leaves the calls of %j alone", ([conditions, answered, missed]) => {
  const mocks = withCase({ ...conditions, respond: { text: "set" } });
  new Function("mocks", mocks.explain("t", missed).text.match(/mocks\.on\(.*/)[0])(mocks);
  expect([answered, missed].map((args) => mocks.call("t", args).response.body)).toEqual(["set", "..."]);
});

test("the manual's recipes are the example's tests", () => {
  const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
  const blocks = Array.from(read("docs/recipes.md").matchAll(/```js\n(.*?)```/gs), ([, code]) => code);
  expect(blocks).toHaveLength(5);
  for (const code of blocks) expect(read("examples/vendor-recipes/recipes.test.js")).toContain(code);
});
