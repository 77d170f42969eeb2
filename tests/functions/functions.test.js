import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { expect, test, vi } from "vitest";
import { changedTo, counterSet } from "./support.js";

const answering = (otherwise, options) => createMocks({ name: "S", tools: { t: { otherwise } } }, options);
const writing =
  (response) =>
  (_args, { records }) => (records.set("counters", "c", { id: "c", n: 9 }), response);

test("call runs a function, and match and explain never do", () => {
  const add = vi.fn(({ a, b }) => ({ text: `${a + b} {{a}}` }));
  const mocks = answering(add);
  for (const decision of [mocks.match("t"), mocks.explain("t")])
    expect([decision.computed, decision.response]).toEqual([true, undefined]);
  expect(add).not.toHaveBeenCalled();
  expect(mocks.call("t", { a: 1, b: 2 }).response.body).toBe("3 {{a}}");
});

test("call refuses an async function, which then writes nothing", async () => {
  const mocks = createMocks(counterSet());
  expect(() => mocks.call("double")).toThrow(/async.*mocks\.fn/);
  await new Promise((resolve) => setTimeout(resolve, 20));
  expect(mocks.changes()).toEqual([]);
  expect(() => mocks.verify()).toThrow("async");
});

test.for([[undefined], ["text"], [{ sky: "rain" }]])(
  "returning %j is the test's fault",
  async ([returned]) => {
    const mocks = answering(() => returned);
    await expect(mocks.fn("t")({})).rejects.toMatchObject({ code: "function-failed" });
    expect(() => mocks.verify()).toThrow('The function that answers "t", in "otherwise" of set "S", failed');
  },
);

test("it gets its own arguments, the state that the call met, and the request", async () => {
  const seen = [];
  const respond = (args, { state, request }) => (
    seen.push([{ ...args }, state, request]),
    (args.id = "changed"),
    {}
  );
  const cases = [{ setState: { asked: true }, respond }];
  const mocks = createMocks({ name: "S", tools: { t: { request: "POST /t/{id}", cases } } });
  await mockFetch(mocks)("https://a.example/t/7", { method: "POST", headers: { "X-Trace": "on" } });
  mocks.call("t", { id: 8 });
  expect(seen).toEqual([
    [
      { id: "7" },
      {},
      { method: "POST", url: "https://a.example/t/7", headers: { "x-trace": "on" }, body: "" },
    ],
    [{ id: 8 }, { asked: true }, undefined],
  ]);
  expect([mocks.calls[1].args, mocks.state]).toEqual([{ id: 8 }, { asked: true }]);
});

test.for([
  [{ isError: true }, []],
  [{ fault: "reset" }, []],
  [{ fault: "reset", applied: true }, changedTo(9)],
])("its writes with %j", ([response, changes]) => {
  const mocks = createMocks(counterSet(false, writing(response)));
  mocks.call("double");
  expect(mocks.changes()).toEqual(changes);
});

test("overlapping calls lose no update", async () => {
  const mocks = createMocks(counterSet());
  const results = await Promise.all([1, 2, 3].map(() => mocks.fn("double")({})));
  expect(results.map(({ n }) => n).sort()).toEqual([2, 4, 8]);
  expect(mocks.changes()).toEqual(changedTo(8));
  expect(mocks.report().tools.double).toMatchObject({ calls: 3, records: [{ updated: 3 }] });
});

test("a caller that gives up is let go at once, and the function may still write", async () => {
  let finish;
  const gate = new Promise((resolve) => (finish = resolve));
  const mocks = createMocks(counterSet(false, async (...given) => (await gate, writing({})(...given))));
  const patience = new AbortController();
  const calling = mocks.fn("double")({}, patience.signal);
  patience.abort(new Error("gave up"));
  await expect(calling).rejects.toThrow("gave up");
  finish();
  await vi.waitFor(() => expect(mocks.changes()).toEqual(changedTo(9)));
  expect(mocks.report().tools.double).toMatchObject({
    exercised: { success: 0, timeout: 1 },
    records: [{ updated: 1 }],
  });
  mocks.verify();
});

test("a function that stops at its signal has not failed", async () => {
  const mocks = answering(
    (_args, { signal }) => new Promise((_, reject) => (signal.onabort = () => reject(signal.reason))),
  );
  await expect(mocks.fn("t")({}, AbortSignal.timeout(1))).rejects.toMatchObject({ name: "TimeoutError" });
  await new Promise(setImmediate);
  mocks.verify();
});

test("one that ends after reset() leaves no trace", async () => {
  const mocks = createMocks(counterSet());
  const calling = mocks.fn("double")({});
  mocks.reset();
  await calling.catch(() => {});
  expect([mocks.changes(), mocks.calls, mocks.report().tools.double.calls]).toEqual([[], [], 0]);
  mocks.verify({ allowNoCalls: true });
});

test("a guard that was passed over before a write fails verify(), whatever it allows", () => {
  const cases = [
    {
      find: { from: "slots", where: { day: "{{day}}", hour: "{{hour}}" } },
      respond: { isError: true, text: "Taken." },
    },
    { create: { in: "slots", key: "{{$n}}", row: { day: "{{day}}", hour: "{{hour}}" } }, respond: {} },
  ];
  const mocks = createMocks({ name: "S", records: { slots: {} }, tools: { book: { cases } } });
  mocks.call("book", { day: "Mon", hour: 9 });
  mocks.verify();
  mocks.call("book", { day: "Mon" });
  expect(() => mocks.verify({ allow: { blocked: true, rejected: true } })).toThrow(/past a guard.*case 0/s);
});

test("a call that changed records is never excused", () => {
  const tools = [{ name: "set", inputSchema: { type: "object", properties: { n: { type: "number" } } } }];
  const mocks = createMocks(counterSet(), { tools });
  mocks.call("set", { n: "many" });
  expect(() => mocks.verify({ allow: { rejected: true } })).toThrow("against its input schema");
});

test("the options give rows and a clock, and what a test stores is starting data", () => {
  const records = { counters: { rows: '[{"id":"d","n":2}]' } };
  const clock = { name: "Clock", tools: { now: { otherwise: { text: "{{$now}}", template: "all" } } } };
  const mocks = createMocks([counterSet(), clock], { records, now: new Date("2027-01-31T09:30:00Z") });
  mocks.records.set("counters", "e", { id: "e", n: 3 });
  expect(mocks.call("now").response.body).toMatch(/^2027-01-31T09:30:00/);
  expect([mocks.fork().records.keys("counters"), mocks.changes()]).toEqual([["c", "d", "e"], []]);
});

test("verify fails while a function is running, unless its caller has aborted", async () => {
  let finish;
  const mocks = answering(() => new Promise((resolve) => (finish = resolve)));
  const pending = mocks.fn("t")({});
  expect(() => mocks.verify({ allow: { blocked: true, rejected: true } })).toThrow(/"t".* has not returned/);
  finish({ text: "done" });
  await pending;
  mocks.verify();

  const caller = new AbortController();
  const abandoned = mocks.fn("t")({}, caller.signal);
  caller.abort(new Error("gave up"));
  await expect(abandoned).rejects.toThrow("gave up");
  mocks.verify();
});

test.each([
  [null, "null"],
  [{ message: "no stock" }, "no stock"],
  [Object.assign(Object.create(null), { code: 7 }), 'An object with ["code"]'],
])("a function that throws %j fails verify", (thrown, words) => {
  const mocks = answering(() => {
    throw thrown;
  });
  expect(() => mocks.call("t")).toThrow(words);
  expect(() => mocks.verify()).toThrow(words);
});

test("verify names the call whose write could not be made", () => {
  const mocks = createMocks(counterSet());
  mocks.on("log", {}, { find: { from: "counters", key: "c" }, update: { "n[+]": 1 } }).reply("ok");
  expect(() => mocks.call("log", { a: 1 })).toThrow("no list");
  expect(() => mocks.verify()).toThrow(/"log" could not be answered.*\{"a":1\}.*no list/s);
});
