// A function's staged writes, driven by hand so that several can overlap in any order.

import { expect, test } from "vitest";
import "../../pkg/entries/index.ts";
import { Engine } from "../../pkg/engine/engine.ts";

const find = { from: "accounts", key: "{{id}}" };
const rows = [
  { id: "a", balance: 10 },
  { id: "b", balance: 10 },
];
const load = (...cases) =>
  Engine.load({ name: "Bank", records: { accounts: { rows } }, tools: { t: { cases } } });
const balances = (engine) => engine.records.list("accounts").map(({ balance }) => balance);

function withdraw({ id, respond = {} }, { record, records }) {
  records.set("accounts", id, { balance: record.balance - 4 });
  return respond;
}

/** Runs the function at once, and gives the way to finish it later. That counts its runs. */
function start(engine, args) {
  const decided = engine.decide("t", JSON.stringify(args));
  engine.commit();
  const computation = engine.computation(decided);
  let returned = computation.run(args, {});
  const finish = () => {
    for (let runs = 1; ; runs++) {
      const outcome = computation.finish(returned);
      const decision = outcome === "lost" ? computation.restart() : outcome;
      if (decision) return { ...decision, runs };
      returned = computation.run(args, {});
    }
  };
  return Object.assign(finish, { computation });
}

test("writes are unseen until the function returns, and made only for a success or with applied", () => {
  const engine = load({ find, respond: withdraw });
  expect(engine.decide("t", '{"id":"a"}')).toEqual(
    expect.not.objectContaining({ response: expect.anything() }),
  );
  const failing = start(engine, { id: "a", respond: { status: 500 } });
  const lost = start(engine, { id: "b", respond: { fault: "reset", applied: true } });
  expect(balances(engine)).toEqual([10, 10]);
  expect(failing().changes).toBeUndefined();
  expect(lost()).toMatchObject({ computed: true, runs: 1, changes: [{ key: "b", change: "updated" }] });
  expect(balances(engine)).toEqual([10, 6]);
});

test("functions that overlap on other rows run once, and on one row lose no update", () => {
  const engine = load({ find, respond: withdraw });
  const calls = ["a", "b", "a"].map((id) => start(engine, { id }));
  expect(calls.map((finish) => finish().runs)).toEqual([1, 1, 2]);
  expect(balances(engine)).toEqual([2, 6]);
  expect(engine.usage()[0].uses).toBe(3);
});

test("a call that loses a race gets the answer that it would have got second", () => {
  const guard = { find: { ...find, where: { balance: { lt: 8 } } }, respond: { isError: true, text: "low" } };
  const engine = load(guard, { find, respond: withdraw });
  const [first, second] = [start(engine, { id: "a" }), start(engine, { id: "a" })];
  expect([first(), second()]).toMatchObject([{ case: 1 }, { case: 0, response: { body: "low" } }]);
  expect(balances(engine)).toEqual([6, 10]);
  expect(engine.usage().map(({ uses }) => uses)).toEqual([1, 1]);
});

test("the policy decides such a call when no case is left for it", () => {
  const engine = load({ find, delete: true, respond: () => ({}) });
  const [first, second] = [start(engine, { id: "a" }), start(engine, { id: "a" })];
  first();
  expect(second().outcome).toBe("blocked");
});

test("overlapping calls never take the same new key", () => {
  const engine = load({ create: { in: "accounts", key: "n{{$n}}", row: {} }, respond: () => ({}) });
  for (const finish of [start(engine, {}), start(engine, {})]) finish();
  expect(engine.records.keys("accounts")).toEqual(["a", "b", "n1", "n2"]);
});

test("what it returns is checked, and never filled in", () => {
  const engine = load({ find, respond: withdraw });
  expect(start(engine, { id: "a", respond: { jsno: 1 } })).toThrow(
    /no valid response[^]*Did you mean "json"/,
  );
  expect(start(engine, { id: "a", respond: { $function: 0 } })).toThrow("no valid response");
  expect(engine.changes()).toEqual([]);
  const text = `{{id}}{{}}${"x".repeat(100_000)}`;
  expect(start(engine, { id: "a", respond: { text, template: true } })().response.body).toBe(text);
});

test("nothing is written by one that was abandoned, or that outlived a reset", () => {
  const engine = load({ find, respond: withdraw });
  start(engine, { id: "a" }).computation.abandon();
  const late = start(engine, { id: "b", respond: { text: "late" } });
  engine.reset();
  expect(late().response.body).toBe("late");
  expect(balances(engine)).toEqual([10, 10]);
});

test.for([
  ["written", { fault: "reset", applied: true }],
  ["computed", () => ({ fault: "reset", applied: true })],
])("a %s response with applied runs the next case's function for its writes", ([, respond]) => {
  const engine = load({ respond }, { find, respond: withdraw });
  expect(start(engine, { id: "a" })()).toMatchObject({ case: 0, response: { fault: "reset" } });
  expect(balances(engine)).toEqual([6, 10]);
});

test("the set that held the functions is left as it was, and forks keep their own", () => {
  const set = { name: "A", tools: { t: { otherwise: () => ({ text: "base" }) } } };
  const engine = Engine.load(Object.freeze(set));
  const [first, second] = ["one", "two"].map((text) =>
    engine.fork({
      sets: [{ name: "F", tools: { t: { cases: [{ times: 1, respond: [() => ({ text })] }] } } }],
    }),
  );
  const bodies = [first, second, first].map((fork) => start(fork, {})().response.body);
  expect(bodies).toEqual(["one", "two", "base"]);
  expect(set.tools.t.otherwise).toBeTypeOf("function");
});
