import { createMocks } from "toolmock";
import { describe, expect, test } from "vitest";

const set = {
  name: "Clinic",
  tools: {
    find: { request: "GET /slots", otherwise: { json: [] } },
    book: {
      cases: [
        {
          label: "Free",
          when: [{ arg: "slot", op: "is", value: "s1" }],
          respond: [
            { json: 1 },
            { isError: true },
            { fault: "reset" },
            { fault: "timeout" },
            { fault: "malformed" },
          ],
        },
        { when: [{ arg: "slot", op: "is", value: "s2" }], respond: {} },
      ],
    },
  },
};
const live = () => createMocks(set, { policy: "live" });
const book = (mocks) => mocks.report().tools.book;
const realBook = (mocks, real = () => "done") => mocks.fn("book", real)({ slot: "real" });
const failing = () => Promise.reject(new Error("down"));

describe("levels", () => {
  test("a tool climbs from not-called to effect-confirmed, and the counts stay beside the level", async () => {
    const mocks = live();
    expect(book(mocks).level).toBe("not-called");
    await realBook(mocks, failing).catch(() => {});
    expect(book(mocks).level).toBe("unanswered");
    mocks.call("book", { slot: "s1" });
    expect(book(mocks).level).toBe("mocked");
    await realBook(mocks);
    expect(book(mocks).level).toBe("executed");
    expect(await mocks.confirm("book", async () => true)).toBe(true);
    expect(book(mocks)).toMatchObject({
      level: "effect-confirmed",
      calls: 3,
      outcomes: { unanswered: 0, mocked: 1, executed: 1, failed: 1, pending: 0 },
    });
  });

  test("a live decision that no real tool follows proves nothing", () => {
    const mocks = live();
    mocks.call("book");
    expect(book(mocks)).toMatchObject({ level: "unanswered", outcomes: { pending: 1, executed: 0 } });
  });

  test("mocked calls are counted by layer and result, and the gaps are put in words", async () => {
    const mocks = createMocks(set);
    for (let call = 0; call < 5; call++) mocks.call("book", { slot: "s1", note: "x" });
    await mocks.fn("book")({ slot: "s1" });
    mocks.call("book", { slot: "s9" });
    mocks.callRequest({ method: "GET", url: "/slots" });
    expect(book(mocks)).toMatchObject({
      layers: { direct: 5, function: 1, http: 0, mcp: 0 },
      exercised: { success: 1, error: 2, timeout: 1, malformed: 2 },
      cases: [
        { set: "Clinic", case: 0, label: "Free", when: 'slot is "s1"', uses: 6 },
        { case: 1, uses: 0 },
      ],
      notProved: [
        "book was mocked 6 times: the real book never ran, so nothing was made, changed or sent.",
        "1 call of book got no answer.",
        expect.stringContaining("faked as a function"),
        "book has 2 cases, of which 1 answered no call.",
        expect.stringContaining('No condition of book looked at "note"'),
      ],
    });
    expect(mocks.report().tools.find).toMatchObject({
      mayWrite: false,
      notProved: [
        expect.stringContaining("never asked"),
        "The agent was given no error, timeout or malformed result from find.",
      ],
    });
  });

  test("it lists tools that only a definition or a call names, whatever they are called", () => {
    const tools = [{ name: "look", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }];
    const mocks = createMocks([], { tools });
    mocks.call("__proto__");
    const entries = Object.entries(JSON.parse(JSON.stringify(mocks.report())).tools);
    expect(entries.map(([name, { level, mayWrite }]) => [name, level, mayWrite])).toEqual([
      ["__proto__", "unanswered", true],
      ["look", "not-called", false],
    ]);
  });
});

describe("counts", () => {
  test("they outlive the calls that the journal drops, a real one still under way among them", async () => {
    const mocks = live();
    let finish;
    const slow = realBook(mocks, () => new Promise((resolve) => (finish = resolve)));
    mocks.call("book", { slot: "s2", early: 1 });
    for (let call = 0; call < 160_000; call++) mocks.call("find", "{}");
    expect(mocks.calls.some(({ tool }) => tool === "book")).toBe(false);
    finish();
    await slow;
    expect(mocks.report().tools).toMatchObject({
      find: { calls: 160_000 },
      book: { outcomes: { mocked: 1, executed: 1, pending: 0 }, arguments: { unchecked: ["early"] } },
    });
  });

  test("a fork and a reset start afresh, whatever ends later", async () => {
    const mocks = live();
    const fresh = mocks.report();
    await realBook(mocks);
    mocks.call("book", { slot: "s1" });
    expect(mocks.fork().report()).toEqual(fresh);
    const late = [realBook(mocks), mocks.confirm("book", async () => true)];
    mocks.reset();
    await Promise.all(late);
    expect(mocks.report()).toEqual(fresh);
  });
});

describe("confirm", () => {
  test("before a real call has succeeded, the probe is not asked and never counts", async () => {
    const mocks = live();
    mocks.call("book", { slot: "s1" });
    await realBook(mocks, failing).catch(() => {});
    await mocks.fn("other", () => 1)();
    expect(await mocks.confirm("book", () => expect.unreachable())).toBe(false);
    await realBook(mocks);
    expect(book(mocks)).toMatchObject({ level: "executed", probes: { confirmed: 0, ignored: 1 } });
  });

  test("a probe may be repeated until the effect shows, but a later real call needs its own", async () => {
    const mocks = live();
    await realBook(mocks);
    expect(await mocks.confirm("book", () => false)).toBe(false);
    await expect(mocks.confirm("book", failing)).rejects.toThrow("down");
    expect(book(mocks).probes).toMatchObject({ confirmed: 0, refuted: 2 });
    await mocks.confirm("book", () => true);
    mocks.verify({ requireEffects: true });
    await realBook(mocks);
    await mocks.confirm("book", () => false);
    await realBook(mocks);
    await mocks.confirm("book", () => true);
    expect(() => mocks.verify({ requireEffects: true })).toThrow("1 probe did not find its effect");
  });

  test.each([[undefined], [[]], [{ status: 404 }]])("a probe that returns %j is refused", async (found) => {
    const mocks = live();
    await realBook(mocks);
    await expect(mocks.confirm("book", () => found)).rejects.toThrow("must return true or false");
    expect(book(mocks).level).toBe("executed");
  });

  test("a probe that asks a mock is refused", async () => {
    const mocks = live();
    await realBook(mocks);
    const probe = async () => Array.isArray(await mocks.fn("find")());
    await expect(mocks.confirm("book", probe)).rejects.toThrow("answered by a mock");
    expect(book(mocks).level).toBe("executed");
  });
});

describe("verify", () => {
  test("requireEffects fails for each called tool that may write, until it is confirmed", async () => {
    const mocks = live();
    mocks.call("find");
    mocks.verify({ requireEffects: true });
    expect(() => mocks.verify({ requireEffects: ["book"] })).toThrow("book was never called");
    mocks.call("book", { slot: "s1" });
    expect(() => mocks.verify({ requireEffects: true })).toThrow("book was mocked 1 time");
    await realBook(mocks);
    expect(() => mocks.verify({ requireEffects: true })).toThrow("no probe confirmed its effect");
    await mocks.confirm("book", () => true);
    mocks.verify({ requireEffects: true });
  });

  test("requireExecuted demands a real success of the tools named", async () => {
    const mocks = live();
    mocks.call("find");
    await realBook(mocks);
    mocks.verify({ requireExecuted: ["book"] });
    expect(() => mocks.verify({ requireExecuted: ["find", "toString"] })).toThrow(
      /2 problems.*find was mocked 1 time.*toString was never called/s,
    );
    expect(() => mocks.verify({ requireExecuted: "book" })).toThrow(TypeError);
    expect(() => mocks.verify({ requireEffects: "yes" })).toThrow(TypeError);
  });
});

describe("a confirmation vouches for one real call", () => {
  async function bookedLive(times) {
    const mocks = createMocks([], { policy: "live" });
    for (let made = 0; made < times; made++) await mocks.fn("book", () => "ok")({});
    return mocks;
  }

  test("however often the probe is asked", async () => {
    const mocks = await bookedLive(1);
    for (const found of [true, true]) await mocks.confirm("book", () => found);
    await mocks.fn("book", () => "ok")({});
    expect(mocks.report().notProved).toEqual(["book really ran 2 times, with only 1 confirmation."]);
  });

  test("so one booking that is found does not hide another that is not", async () => {
    const mocks = await bookedLive(2);
    for (const found of [false, true]) await mocks.confirm("book", () => found);
    expect(() => mocks.verify({ requireEffects: true })).toThrow("1 probe did not find its effect");
  });
});

test("a report holds no credential from a condition or a URL", () => {
  const when = [
    { arg: "$headers.X-Api-Key", op: "is", value: 's3cr3t "and" s3cr3t' },
    { arg: "$query.key", op: "isOneOf", value: ["s3cr3t]", "s3cr3t"] },
    { arg: "key", op: "is", value: "C major" },
  ];
  const cases = [{ when, raw: { subset: { password: "s3cr3t" } }, respond: {} }];
  const mocks = createMocks({ name: "Keys", tools: { get: { request: "GET /a", cases } } });
  mocks.callRequest({ method: "POST", url: `https://t.example/bot1234567:${"s3cr3t".repeat(6)}/send` });
  expect(JSON.stringify(mocks.report())).not.toContain("s3cr3t");
  expect(mocks.report().tools.get.cases[0].when).toContain('key is "C major"');
});

test("a report is right about a tool that an earlier report found uncalled", () => {
  const base = createMocks({ name: "Set", tools: { t: { cases: [{ respond: {} }] } } });
  const usesIn = (mocks) => mocks.report().tools.t.cases.map(({ uses }) => uses);
  expect(usesIn(base)).toEqual([0]);
  const called = base.fork();
  called.call("t", {});
  const stubbed = base.fork().on("t").reply("ok");
  expect([usesIn(called), usesIn(stubbed), usesIn(base)]).toEqual([[1], [0, 0], [0]]);
  called.reset();
  expect(usesIn(called)).toEqual([0]);
});

test.for([
  [{ error: "The key has expired." }, "failed"],
  [{ ok: false, error: "invalid_auth" }, "failed"],
  ["Error: 401 Unauthorized", "failed"],
  ["<html><title>Sign in</title></html>", "failed"],
  [{ id: "job-7", error: "Out of memory" }, "executed"],
])("a real function that returns %j counts as %s", async ([result, outcome]) => {
  const mocks = createMocks([], { policy: "live" });
  await mocks.fn("get_job", async () => result)({});
  expect(mocks.report().tools.get_job.outcomes).toMatchObject({ executed: 0, failed: 0, [outcome]: 1 });
  expect(mocks.report().tools.get_job.level).toBe(outcome === "failed" ? "unanswered" : "executed");
});
