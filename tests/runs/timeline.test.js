import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { loadMocks } from "toolmock/node";
import { describe, expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";

const shop = loadMocks(fromRoot("tests/runs/fixtures/shop.json"));
const swallow = () => {};
const journalOf = (mocks) => mocks[Symbol.for("toolmock.session")].journal;
const cells = (text) => text.split("\n").map((line) => line.trim().split(/ {2,}/));

/** Mocks whose tool `store` replaces the row "k" with its arguments. */
function storing(row) {
  const mocks = createMocks({ name: "Store", records: { rows: { rows: [{ id: "k", ...row }] } }, tools: {} });
  return mocks.on("store").reply((args, { records }) => (records.set("rows", "k", args), "ok"));
}

test("a call shows its arguments, its result, what answered it, and the fields that it changed", async () => {
  const mocks = shop.fork();
  const fetch = mockFetch(mocks);
  mocks.on("refund", undefined, { times: 1 }).respond({ fault: "reset", applied: true });
  journalOf(mocks).addTurn({ summary: "calls get_order", source: "replayed" });
  await fetch("https://shop.example/v1/orders/A-17");
  const refund = { method: "POST", body: '{"order":"A-17","cents":900}' };
  await fetch("https://shop.example/v1/refunds", refund).catch(swallow);
  await fetch("https://shop.example/v1/refunds", refund).catch(swallow);
  journalOf(mocks).addTurn({ summary: '"Sorry."', source: "live" });

  const { text, events } = mocks.timeline();
  expect(cells(text)).toEqual([
    ["1", "model", "calls get_order", "replayed"],
    ["2", "get_order", '{"id":"A-17"}', expect.stringMatching(/^200 {"id":"A-17".*…$/), 'case 0 of "Shop"'],
    ["3", "refund", refund.body, "reset, applied", expect.stringMatching(/^stub at .*timeline.test.js:\d+$/)],
    ['refunds R-1: created with refund "R-1", order "A-17", cents 900'],
    ['orders A-17: status "lost" → "refunded"'],
    ["4", "refund", refund.body, "BLOCKED"],
    [expect.stringMatching(/^✗ .*refund.* is blocked/)],
    ["5", "model", '"Sorry."', "live"],
  ]);
  expect(JSON.parse(JSON.stringify(events))).toEqual(events);
  mocks.reset();
  expect(mocks.timeline()).toEqual({ text: "No tool was called.", events: [] });
});

test("each call has the row as it found it, whatever the test or an overlapping call stored", async () => {
  const mocks = storing({ n: 0 });
  mocks
    .on("slow")
    .reply(async (_args, { records }) => (await Promise.resolve(), records.set("rows", "k", { n: 9 }), "ok"));
  const slow = mocks.fn("slow")({});
  mocks.call("store", { n: 1 });
  await slow;
  mocks.records.set("rows", "k", { n: 5 });
  mocks.call("store", { n: 2n ** 64n });
  const moves = mocks
    .timeline()
    .events.map(({ changes: [{ fields }] }) => `${fields[0].before} ${fields[0].after}`);
  expect(moves).toEqual(["1 9", "0 1", "5 18446744073709551616"]);
});

test("nested fields are compared one by one, and long values are cut around their difference", () => {
  const long = "word ".repeat(100);
  const mocks = storing({ items: [{ price: 1 }], gone: null, note: `${long}old` });
  mocks.call("store", { items: [{ price: 2 }, 7], note: `${long}new` });
  const { text, events } = mocks.timeline();
  for (const part of [
    "items[0].price 1 → 2",
    "items[1] (none) → 7",
    "gone null → (none)",
    'old" → …',
    'new"',
  ])
    expect(text).toContain(part);
  expect(text.length).toBeLessThan(400);
  expect(events[0].changes[0].fields.at(-1).after).toBe(`"${long}new"`);
});

test("credentials are gone from arguments, results, rows and turns, even where they stand without a name", async () => {
  const mocks = storing({ password: "madeup1value" });
  mocks.on("echo").reply("ok");
  mocks.on("login").reply({ access_token: "madeup3value" });
  mocks.call("echo", { said: "madeup1value and madeup3value" });
  mocks.call("store", { password: "madeup2value" });
  mocks.call("login");
  await mockFetch(mocks)("https://shop.example/madeup4value?key=madeup5value", {
    headers: { authorization: "Bearer madeup4value" },
  }).catch(swallow);
  journalOf(mocks).addTurn({ summary: '"It is madeup2value."', source: "live" });
  const timeline = mocks.timeline();
  expect(JSON.stringify(timeline)).not.toContain("madeup");
  expect(timeline.text).toContain('password "REDACTED" → "REDACTED"');
});

test("users' text cannot act on a terminal or add a line", () => {
  const mocks = storing({}).on("a\u001b[2J").reply("b\n9  forged");
  mocks.call("a\u001b[2J");
  mocks.call("store", { "c\nd": 1 });
  const { text } = mocks.timeline();
  expect([text.includes("\u001b"), text.split("\n").length]).toEqual([false, 3]);
});

describe("a long run", () => {
  test("is shortened, but shows every write and every blocked call", () => {
    const mocks = storing({ n: -1 }).on("poll").reply("no");
    for (let n = 0; n < 1000; n++)
      mocks.call(n % 300 === 150 ? "store" : n === 500 ? "stray" : "poll", { n });
    for (let n = 0; n < 500; n++) mocks.call("poll");
    const { text, events } = mocks.timeline();
    expect(events).toHaveLength(1500);
    expect(text.split("\n").length).toBeLessThan(60);
    for (const part of ["n -1 → 150", "n 150 → 450", "n 450 → 750", "501  stray", "the same, 499 more times"])
      expect(text).toContain(part);
  });

  test("counts the rows of a large write", () => {
    const mocks = storing({});
    mocks.on("fill").reply((_args, { records }) => {
      for (let n = 0; n < 500; n++) records.set("rows", n, {});
      return "ok";
    });
    mocks.call("fill");
    expect(mocks.timeline().text).toContain("and 490 more rows of rows created");
  });

  test("says what the journal dropped, and keeps a blocked call and a running function from before that", () => {
    const mocks = createMocks().on("poll").reply("no");
    mocks.on("export").reply(() => new Promise(swallow));
    mocks.call("stray");
    void mocks.fn("export")({});
    for (let n = 0; n < 100_000; n++) mocks.call("poll");
    expect(mocks.timeline().text).toMatch(/dropped 50,000 earlier calls.*\n.*stray .*BLOCKED/);
    expect(() => mocks.verify()).toThrow('"export", in the stub');
  });
});

test("live calls, failed functions and calls on their way say so", async () => {
  const mocks = createMocks([], { policies: { real: "live" } });
  mocks.on("broken").reply(() => JSON.parse("{"));
  mocks.on("slow").respond({ text: "late", delayMs: 60_000 });
  await mocks.fn("real", () => ({ ok: 1 }))({});
  await mocks.fn("broken")({}).catch(swallow);
  const leaving = new AbortController();
  const slow = mocks.fn("slow")({}, leaving.signal).catch(swallow);
  const results = () => mocks.timeline().events.map(({ outcome, result }) => `${outcome}: ${result}`);
  expect(results()).toEqual(['success: {"ok":1}', "error: FAILED", "pending: no answer yet"]);
  leaving.abort();
  await slow;
  expect(results()[2]).toBe("error: the caller gave up");
});
