import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createMocks, passRate, sweepFaults } from "toolmock";
import { expect, test, vi } from "vitest";

const base = createMocks().on("look").reply("first", "again").on("pay").reply("paid");

/** A test whose nth run does what `script` does with n. */
function numbered(script) {
  let number = 0;
  return (mocks) => script(mocks, ++number);
}

const passing = (count) =>
  numbered((mocks, number) => {
    mocks.call("look");
    if (number > count) throw new Error("The agent gave up.");
  });

test.each([
  [81, 263, [0.2553, 0.3662]],
  [15, 148, [0.0624, 0.1605]],
  [0, 20, [0, 0.1611]],
  [1, 29, [0.0061, 0.1718]],
  [20, 20, [0.8389, 1]],
])("%i of %i has the Wilson interval %j", async (passed, runs, interval) => {
  const result = await passRate(base, passing(passed), { runs, min: 0 });
  expect(result).toMatchObject({ ok: true, passed, rate: passed / runs });
  expect(result.interval.map((end) => Number(end.toFixed(4)))).toEqual(interval);
});

test("a rate that just reaches the minimum passes, and by default every run must", async () => {
  expect((await passRate(base, passing(7), { min: 0.7 })).ok).toBe(true);
  const { text, ok } = await passRate(base, passing(9), { throw: false });
  expect([ok, text]).toEqual([false, expect.stringContaining("9 of 10 runs passed (90%), which is below")]);
  await expect(passRate(base, passing(9))).rejects.toMatchObject({ code: "pass-rate", message: text });
});

test("failures are grouped by cause, with a timeline each, and paths are counted", async () => {
  const script = numbered((mocks, number) => {
    expect(mocks.call("look", { password: "madeup1value" }).response.body).toBe("first");
    assert.ok(number > 3, `wording ${number} madeup1value`);
    assert.ok(number !== 4, "wording 1 madeup1value");
    if (number === 5) mocks.fork().call("stray");
    mocks.call("pay");
    mocks.call("pay");
  });
  const { text, runs } = await passRate(base, script, { min: 0.5 });
  expect(text.match(/^\d.* failed like this.*/gm)).toEqual([
    "3 runs failed like this (runs 1, 2, 3):",
    "1 run failed like this (run 4):",
    "1 run failed like this (run 5):",
  ]);
  expect(text.match(/^ +Run \d:\n +1 +look/gm)).toHaveLength(3);
  expect(text).toMatch(/5 of 5 +look → pay ×2\n +0 of 4 +look\n +0 of 1 +look → pay ×2 → stray \(blocked\)/);
  expect(text).not.toContain("madeup");
  expect(runs[4]).toMatchObject({ number: 5, outcome: "failed", error: { code: "verify" }, changes: [] });
  expect(base.calls).toEqual([]);
});

test("a live policy stays live, and no more runs go at once than asked", async () => {
  let running = 0;
  let most = 0;
  const real = vi.fn(async () => {
    most = Math.max(most, ++running);
    await new Promise((resolve) => setTimeout(resolve));
    running--;
  });
  const onProgress = vi.fn();
  const live = createMocks([], { policy: "live" });
  await passRate(live, (mocks) => mocks.fn("t", real)({}), { runs: 7, concurrency: 3, onProgress });
  expect([real.mock.calls.length, most]).toEqual([7, 3]);
  expect(onProgress).toHaveBeenLastCalledWith(expect.objectContaining({ done: 7, total: 7 }));
});

test("a turn that the model's recording lacks fails the result, however low the minimum", async () => {
  const script = numbered((mocks, number) => {
    mocks.call("look");
    const turn = { summary: "", source: "blocked", problem: "The recording lacks this turn." };
    if (number === 2) mocks[Symbol.for("toolmock.session")].journal.addTurn(turn);
  });
  await expect(passRate(base, script, { min: 0.5 })).rejects.toThrow("The rate does not count");
});

test.each([[undefined], [null], ["text"], [Object.create(null)]])(
  "a run that throws %j has failed",
  async (thrown) => {
    const { runs } = await passRate(base, () => Promise.reject(thrown), { runs: 1, throw: false });
    expect(runs).toMatchObject([{ outcome: "failed", error: thrown }]);
  },
);

test.each([
  [{ runs: 0 }, "runs must be"],
  [{ runs: 1.5 }, "runs must be"],
  [{ min: 90 }, "min must be"],
  [{ min: NaN }, "min must be"],
  [{ minimum: 1 }, 'no option "minimum"'],
])("%j is refused", async (options, message) => {
  await expect(passRate(base, passing(10), options)).rejects.toThrow(message);
});

test.each([
  ["pass rate", (test) => passRate(base, test, { runs: 2, min: 0 })],
  ["sweep", (test) => sweepFaults(base, test)],
])("a %s fails if a run makes a call after it has passed", async (_kind, runMany) => {
  let earlier;
  const result = runMany((mocks) => {
    earlier?.call("pay");
    earlier = mocks.fork();
    mocks.call("look");
  });
  await expect(result).rejects.toThrow('"pay" was called after its run');
});

test("a call after the last run is an uncaught error", () => {
  const script = `
    import { createMocks, passRate } from "toolmock";
    await passRate(createMocks().on("pay").reply("paid"), (mocks) => {
      mocks.call("pay");
      setTimeout(() => mocks.fn("pay")({}).catch(() => {}));
    }, { runs: 1 });`;
  const { status, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", script]);
  expect([status, String(stderr)]).toEqual([1, expect.stringContaining('"pay" was called after its run')]);
});
