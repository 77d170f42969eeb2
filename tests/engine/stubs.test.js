// Stubs, the line to paste, and a sweep's fork, as the engine holds them.

import { describe, expect, test } from "vitest";
import "../../pkg/entries/index.ts";
import { Engine } from "../../pkg/engine/engine.ts";

const once = (text) => ({ times: 1, respond: { text } });
const setOf = (text) => ({ name: text, tools: { t: { cases: [once(text)] } } });
const get = (url) => ({ method: "GET", url, headers: [], body: "" });

function call(engine, tool = "t", args = {}) {
  const decision = engine.decide(tool, JSON.stringify(args));
  engine.commit();
  return decision;
}

function drain(engine) {
  const { response } = call(engine);
  return response ? [response.body, ...drain(engine)] : [];
}

const stub = (engine, ...texts) => texts.forEach((text) => engine.addStub("t", once(text), `${text}.js:1`));

test("the order is each fork's stubs and sets, the step's sets, then the first stubs and sets", () => {
  const base = Engine.load(setOf("set"), { steps: { s: [setOf("step")] } });
  stub(base, "old", "new");
  const plain = base.fork();
  stub(plain, "plain");
  const fork = plain.fork({ sets: [setOf("fork set")] });
  stub(fork, "fork old", "fork new");
  stub(base, "later");
  for (const engine of [base, plain, fork]) engine.step("s");
  expect(drain(fork)).toEqual(["fork new", "fork old", "fork set", "plain", "step", "new", "old", "set"]);
  expect(drain(plain)).toEqual(["plain", "step", "new", "old", "set"]);
  expect(drain(base)).toEqual(["step", "later", "new", "old", "set"]);
});

test("a stub moves no counter, and forks that differ in their stubs never share an answer", () => {
  const base = Engine.load({
    name: "A",
    tools: { t: { cases: [{ respond: [{ text: "1" }, { text: "2" }] }] } },
  });
  const [first, second] = [base.fork(), base.fork()];
  expect(call(first).response.body).toBe("1");
  stub(first, "a");
  stub(second, "b");
  expect([first, second, first, second, base].map((engine) => call(engine).response.body).join("")).toBe(
    "ab211",
  );
});

test("reset drops the stubs added since the fork, and a later miss says so", () => {
  const base = Engine.load([]);
  stub(base, "kept");
  const fork = base.fork();
  stub(fork, "dropped");
  fork.addStub("GET /orders/{id}", once(""), "route.js:2");
  fork.reset();
  expect(fork.tools().map(({ name }) => name)).toEqual(["t"]);
  expect(drain(fork)).toEqual(["kept"]);
  expect(fork.explain("t", "{}").text).toContain("reset() dropped this tool's stub at dropped.js:1");
  expect(fork.explainRequest(get("/orders/7")).text).toContain("stub at route.js:2");
});

test("explanations and usage name a stub's place", () => {
  const engine = Engine.load([]);
  engine.addStub("t", { when: { city: "Oslo" }, respond: {} }, "a.test.js:7");
  engine.addStub("other", { respond: {} }, "a.test.js:8");
  const { text, nearest, trace } = engine.explain("t", '{"city":"Olso"}');
  expect(text).toContain("The nearest is the stub at a.test.js:7");
  expect([nearest.stub, trace.length]).toEqual(["a.test.js:7", 1]);
  expect(engine.usage()).toMatchObject([
    { stub: "a.test.js:7", case: 0 },
    { stub: "a.test.js:8", case: 1 },
  ]);
});

describe("a route", () => {
  const tools = {
    order: { request: "GET https://shop.example/orders/{id}" },
    query: { request: "POST /graphql" },
    mutation: { request: "POST /graphql" },
  };
  const add = (route, engine = Engine.load({ name: "A", tools })) =>
    engine.addStub(route, { respond: {} }, "").tool;

  test("names the tool that has it, with or without its host", () => {
    expect(["get https://shop.example/orders/{id}", "GET /orders/{id}"].map((route) => add(route))).toEqual([
      "order",
      "order",
    ]);
  });

  test("makes a new tool, which needs no definition", () => {
    const engine = Engine.load([], { tools: [{ name: "t" }] });
    expect(add("GET /jobs/{id}", engine)).toBe("GET /jobs/{id}");
    expect(engine.decideRequest(get("/jobs/7")).decision.response.status).toBe(200);
    expect(() => add("T", engine)).toThrow(/no tool named "T"[^]*Did you mean "t"/);
  });

  test.for([
    ["GET https://shop.example/orders/{number}", "other parameter names"],
    ["POST /graphql", '"query" and "mutation" share this route'],
    ["GET /orders?id=7", "has a query"],
  ])("%s is refused", ([route, cause]) => {
    expect(() => add(route)).toThrow(cause);
  });
});

test.for([
  [{ when: { a: { over: 1 } }, respond: {} }, "at /when/a/over"],
  [{ when: { a: undefined }, respond: {} }, "when.a is undefined"],
  [{ find: { from: "jobs" }, respond: {} }, "no table is named"],
  ['{"respond":{"$function":0}}', "not a field of a response"],
])("the bad stub %j is refused, and adds nothing", ([bad, cause]) => {
  const engine = Engine.load([]);
  expect(() => engine.addStub("t", bad, "")).toThrow(cause);
  expect(engine.usage()).toEqual([]);
});

test("it warns only of a stub that is provably lost", () => {
  const engine = Engine.load([], { steps: { s: [{ name: "Down", tools: { t: { otherwise: {} } } }] } });
  const add = (when, more, to = engine) => to.addStub("t", { when, respond: {}, ...more }, "here").warnings;
  expect([add({ a: 1, b: 1 }), add({ a: 2 }), add({}, { times: 1 })].flat()).toEqual([]);
  expect(add({}, { respond: { fault: "reset", applied: true } }, engine.fork())).toEqual([]);
  expect(add({}, {}, engine.fork())).toEqual([]);
  expect(add({ a: 1 })).toEqual([expect.stringContaining("hides the one at here")]);
  call(engine, "t", { a: 1 });
  expect(add({ a: 1, b: { isMissing: true } })).toEqual([]);
  expect(add({ c: { gt: 2, lt: 1 } })).toEqual([expect.stringContaining("can never answer")]);
  engine.step("s");
  expect(add({ d: 1 })).toEqual([expect.stringContaining('set "Down" takes its calls')]);
});

describe("the line to paste", () => {
  const lineOf = (explanation) => explanation.text.split("\n").at(-1).trim();
  /** Runs the line as a test would. */
  function paste(engine, line) {
    const on = (tool, when) => ({ reply: (text) => engine.addStub(tool, { when, respond: { text } }, "") });
    // oxlint-disable-next-line no-new-func -- That the line is JavaScript is what is being tested.
    new Function("mocks", line)({ on });
  }

  test.for([
    '{"city":"Oslo","days":3,"far":false,"none":null}',
    '{"a.b":"x\\"\\n\\u2028`${y}`","1st":"","__proto__":1,"not":1,"arg":"a","op":"is","$query":1}',
    '{"id":12345678901234567890,"tiny":1e-400,"list":[1],"o":{"is":1},"twice":1,"twice":2}',
    "{oops",
  ])("answers the call %s", (args) => {
    const engine = Engine.load([]);
    paste(engine, lineOf(engine.explain('odd "tool"', args)));
    expect(engine.decide('odd "tool"', args).outcome).toBe("case");
  });

  test("answers a request that no route takes", () => {
    const [engine, request] = [Engine.load([]), get("https://shop.example/a%20b/7?key=1")];
    paste(engine, lineOf(engine.explainRequest(request)));
    expect(engine.decideRequest(request).decision.outcome).toBe("case");
  });

  test("leaves out credentials, and is absent where a stub would be refused", () => {
    const engine = Engine.load([]);
    engine.credentials = ({ path, text }) => (path === "token" ? '"hidden"' : text);
    expect(lineOf(engine.fork().explain("t", '{"token":"x","a":1}'))).toBe(
      'mocks.on("t", { a: 1 }).reply("...");',
    );
    expect(Engine.load([], { tools: [{ name: "t" }] }).explain("u", "{}").text).not.toContain("mocks.on");
  });
});

describe("a sweep's fork", () => {
  const book = { create: { in: "trips", key: "{{$n}}", row: {} }, respond: { json: "{{$key}}" } };
  const set = { name: "A", records: { trips: {} }, tools: { book: { cases: [book] } } };
  const faultsOf = (engine, tool) => [1, 2, 3].map(() => call(engine, tool).injected ?? false);

  test("gives the nth call its fault ahead of any stub, also to a tool that comes later", () => {
    const fork = Engine.load([]).forkForSweep({ tool: "t", nth: 2, response: { fault: "reset" } });
    fork.addStub("t", { respond: {} }, "");
    expect(faultsOf(fork, "t")).toEqual([false, true, false]);
    expect(fork.usage()[0].uses).toBe(2);
  });

  test.for([
    [false, ["1", "2"]],
    [true, ["1", "2", "3"]],
  ])("with applied %s leaves the rows %j", ([applied, keys]) => {
    const fork = Engine.load(set).forkForSweep({
      tool: "book",
      nth: 1,
      response: { fault: "reset", applied },
    });
    expect(faultsOf(fork, "book")).toEqual([true, false, false]);
    expect(fork.records.keys("trips")).toEqual(keys);
  });

  test("lets nothing go live, nor do its own forks", () => {
    const policies = { own: "live", "https://shop.example": "live" };
    const base = Engine.load([], { policy: "live", policies });
    const outcomes = (engine) =>
      [
        call(engine, "any"),
        call(engine, "own"),
        engine.decideRequest(get("https://shop.example/a")).decision,
      ].map(({ outcome }) => outcome);
    expect(outcomes(base)).toEqual(["live", "live", "live"]);
    const fork = base.forkForSweep();
    for (const engine of [fork, fork.fork(), fork.fork({ policy: "live", policies })])
      expect([...outcomes(engine), engine.blocksLive]).toEqual(["blocked", "blocked", "blocked", true]);
  });
});
