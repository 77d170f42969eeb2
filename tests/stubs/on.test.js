import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { mocksPerTest } from "toolmock/vitest";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { folderWith } from "../support/cli.js";

const bodies = (mocks, tool, ...calls) => calls.map((args) => mocks.call(tool, args).response?.body);
const setOf = (text) => ({ name: text, tools: { t: { otherwise: { text } } } });

/** The place of the line of this file that ends with the comment `mark`. */
function placeOf(mark) {
  const lines = readFileSync(new URL(import.meta.url), "utf8").split("\n");
  return `tests/stubs/on.test.js:${lines.findIndex((line) => line.endsWith(`// ${mark}`)) + 1}`;
}

test("reply takes values, a sequence or a function, and the latest stub is tried first", async () => {
  const mocks = createMocks();
  expect(mocks.on("forecast").reply(({ city }) => ({ city, celsius: 20 }))).toBe(mocks);
  mocks.on("forecast", { city: "Oslo", days: { lte: 7 } }).reply({ celsius: -3 });
  mocks.on("forecast", [{ arg: "city", op: "is", value: "Bern" }]).reply(async () => "fog");
  mocks.on("job").reply("pending", ["a", "b"], null, () => undefined, 7);
  const forecast = mocks.fn("forecast");
  expect(await forecast({ city: "Oslo", days: 2 })).toEqual({ celsius: -3 });
  expect(await forecast({ city: "Oslo", days: 9 })).toEqual({ city: "Oslo", celsius: 20 });
  expect(await forecast({ city: "Bern" })).toBe("fog");
  expect(bodies(mocks, "job", {}, {}, {}, {}, {}, {})).toEqual([
    "pending",
    '["a","b"]',
    "null",
    "",
    "7",
    "7",
  ]);
  mocks.verify({ requireCasesUsed: true });
});

test("respond takes whole responses, and a stub in the middle of a test moves no counter", async () => {
  const mocks = createMocks({
    name: "S",
    tools: { pay: { cases: [{ respond: [{ text: "1" }, { text: "2" }] }] } },
  });
  mocks.call("pay");
  mocks.on("pay", {}, { times: 1 }).respond({ fault: "reset" });
  await expect(mocks.fn("pay")({})).rejects.toMatchObject({ code: "ECONNRESET" });
  expect(await mocks.fn("pay")({})).toBe("2");
});

test("a route names the tool that has it, or a new one that needs no definition", async () => {
  const order = { name: "order", request: "GET https://shop.example/orders/{id}", kind: "http" };
  const mocks = createMocks([], { tools: [order] });
  mocks.on("GET https://shop.example/orders/{id}", { id: "7" }).reply({ state: "sent" });
  mocks.on("GET https://shop.example/stock").reply({ left: 3 });
  const get = async (path) => (await mockFetch(mocks)(`https://shop.example/${path}`)).json();
  expect([await get("orders/7"), await get("stock")]).toEqual([{ state: "sent" }, { left: 3 }]);
  expect(mocks.calls[0].tool).toBe("order");
  expect(() => mocks.on("GET https://shop.example/orders/{number}").reply({})).toThrow("id");
});

test("a fork has the stubs that its parent had then, behind its own sets and the step's", () => {
  const base = createMocks(setOf("set"), { steps: { late: [setOf("step")] } });
  base.on("t").reply("stub");
  const [fork, withSet] = [base.fork(), base.fork({ sets: [setOf("fork's set")] })];
  base.on("t", { a: 1 }).reply("later");
  expect([fork, withSet, base].map((mocks) => bodies(mocks, "t", { a: 1 })[0])).toEqual([
    "stub",
    "fork's set",
    "later",
  ]);
  fork.step("late");
  expect(bodies(fork, "t", {})).toEqual(["step"]);
  fork.on("t").reply("fork's stub");
  expect(bodies(fork, "t", {})).toEqual(["fork's stub"]);
  fork.reset();
  expect(bodies(fork, "t", {})).toEqual(["stub"]);
});

test("after reset() a miss says that stubs were dropped", () => {
  const mocks = createMocks().on("t").reply("stub");
  mocks.reset();
  mocks.call("t");
  expect(() => mocks.verify()).toThrow("reset()");
});

test("explanations, unused cases and reports name the stub's file and line", () => {
  const mocks = createMocks();
  mocks.on("t", { city: "Oslo" }).reply("rain"); // unused
  expect(mocks.explain("t", { city: "Olso" }).text).toContain(placeOf("unused"));
  expect(() => mocks.verify({ requireCasesUsed: true })).toThrow(`"t": the stub at ${placeOf("unused")}`);
  expect(mocks.report().tools.t.cases).toMatchObject([{ stub: placeOf("unused"), uses: 0 }]);
});

test("a file's name may hold brackets, spaces and an at sign", () => {
  const file = "a (b) @c.cjs";
  const source = `const mocks = require(${JSON.stringify(fromRoot("dist/cjs/index.js"))}).createMocks();
    (function named() { mocks.on("t").reply(1); })();
    [0].forEach(() => mocks.on("u").reply(1));
    console.log(mocks.call("t").stub, mocks.call("u").stub);`;
  const cwd = folderWith({ [file]: source });
  expect(execFileSync(process.execPath, [file], { cwd, encoding: "utf8" })).toBe(`${file}:2 ${file}:3\n`);
});

test("an on with no answer fails verify(), in forks too, until reset()", () => {
  const mocks = createMocks();
  mocks.on("t"); // unfinished
  for (const each of [mocks, mocks.fork()])
    expect(() => each.verify({ allowNoCalls: true })).toThrow(`${placeOf("unfinished")} has no answer`);
  mocks.reset();
  mocks.verify({ allowNoCalls: true });
});

test.for([
  ["an unknown comparison", (mocks) => mocks.on("weather", { days: { atMost: 7 } }).reply(1), "atMost"],
  ["undefined in a condition", (mocks) => mocks.on("weather", { city: undefined }).reply(1), "undefined"],
  ["a name that the definitions lack", (mocks) => mocks.on("wether").reply(1), '"weather"'],
  ["a value given to respond", (mocks) => mocks.on("weather").respond({ sky: "rain" }), "sky"],
  ["an Error given to reply", (mocks) => mocks.on("weather").reply(new Error("down")), "isError"],
  ["an answer among the other fields", (mocks) => mocks.on("weather", {}, { respond: {} }), "third argument"],
])("%s throws at its own line, and adds nothing", ([, stub, cause]) => {
  const mocks = createMocks([], { tools: [{ name: "weather", inputSchema: { type: "object" } }] });
  expect(() => stub(mocks)).toThrow(cause);
  expect(mocks.match("weather").outcome).toBe("blocked");
  mocks.verify({ allowNoCalls: true });
});

test("a stub takes one answer", () => {
  const stub = createMocks().on("t");
  stub.reply(1);
  expect(() => stub.reply(2)).toThrow("sequence");
});

test("it warns when it hides an unused stub, and not when it replaces a used one", () => {
  const warn = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const mocks = createMocks();
  mocks.on("t", { city: "Oslo" }).reply(1); // hidden
  mocks.on("t").reply(2);
  mocks.call("t");
  expect(warn.mock.calls).toEqual([[expect.stringContaining(placeOf("hidden"))]]);
  const other = createMocks().on("t").reply(1);
  other.call("t");
  other.on("t").reply(2);
  expect(warn).toHaveBeenCalledOnce();
});

test.for([
  [{ json: { celsius: "cold" } }, true],
  [() => ({ json: { celsius: "cold" } }), true],
  [{ json: { celsius: -3 } }, false],
  [{ json: { why: "down" }, isError: true }, false],
])("the output schema judges %j", async ([response, breaks]) => {
  const outputSchema = { type: "object", properties: { celsius: { type: "number" } }, required: ["celsius"] };
  const mocks = createMocks([], { tools: [{ name: "t", inputSchema: { type: "object" }, outputSchema }] });
  mocks.on("t").respond(response); // judged
  await mocks
    .fn("t")({})
    .catch(() => {});
  const message = await (async () => mocks.verify())().catch((error) => error.message);
  const due = new RegExp(`output schema, from the stub at ${placeOf("judged")}:\\s+✗ /celsius`);
  expect(message ?? "passed").toMatch(breaks ? due : /^passed$/);
  expect(mocks.report().tools.t.outcomes.mocked).toBe(1);
});

test("a miss ends with a line that answers it when pasted, without credentials", async () => {
  const mocks = createMocks();
  const args = { city: 'O"slo', days: 2, filter: { kind: "rain" }, password: "hunter2hunter2" };
  const request = () => mockFetch(mocks)("https://shop.example/orders/7?api_key=Zq8vN2xLp4Rt7Wb9&page=2");
  mocks.call("forecast", args);
  await request().catch(() => {});
  const lines = [
    mocks.explain("forecast", args).text,
    ...mocks.calls.map(({ explanation }) => explanation),
  ].map((text) =>
    text
      .split("\n")
      .at(-1)
      .replace(/^.*?(?=mocks\.on)/, ""),
  );
  expect(lines.join()).not.toMatch(/hunter2|Zq8v/);
  for (const line of lines.slice(1))
    new Function("mocks", line.replace(/\.reply\(.*/, '.reply("pasted")'))(mocks);
  expect(await mocks.fn("forecast")(args)).toBe("pasted");
  expect(await (await request()).text()).toBe("pasted");
});

describe("under mocksPerTest", () => {
  const mocks = mocksPerTest(createMocks({ name: "S", records: { jobs: {} } }));
  const { records } = mocks;
  mocks.on("t").reply("all");
  records.set("jobs", "shared", { id: "shared" });
  beforeEach(({ task }) => void mocks.on("name").reply(task.name));

  test.concurrent.for(["one", "two"])(
    "%s has its own stubs and rows beside those of all",
    async (name, { task }) => {
      expect(mocks.on("t", { name }).reply("own")).toBe(mocks); // per test
      records.set("jobs", name, { id: name });
      await new Promise(setImmediate);
      expect(bodies(mocks, "t", { name }, { name: name === "one" ? "two" : "one" })).toEqual(["own", "all"]);
      expect([bodies(mocks, "name", {}), records.keys("jobs")]).toEqual([[task.name], ["shared", name]]);
      expect(mocks.calls[0].decision.stub).toBe(placeOf("per test"));
    },
  );
});
