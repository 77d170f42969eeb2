import { createMocks, lint } from "toolmock";
import { expect, test } from "vitest";
import { seeded } from "../support/random.js";
import { allValuesOfX, args, condition, entry, setText, write } from "./generate.js";

const isDead = ({ code }) => code === "unreachable-case" || code === "contradiction";
const placeOf = (step, setIndex, index) => `${step}/${setIndex}/tools/t/cases/${index}`;

/** The cases that lint calls dead and that answer one of the calls all the same, and how many it flagged. */
function refute(sets, steps, calls) {
  const flagged = lint(sets, { steps }).filter(isDead);
  if (flagged.length === 0) return { flagged: 0, reached: [] };
  const dead = new Set(flagged.map(({ step, setIndex, pointer }) => `${step}/${setIndex}${pointer}`));
  const mocks = createMocks(sets, { steps });
  const reached = [...Object.keys(steps), null].flatMap((step) => {
    mocks.reset();
    mocks.step(step);
    return calls.filter((text) => {
      const decision = mocks.call("t", text);
      return dead.has(placeOf(decision.step, decision.setIndex, decision.case));
    });
  });
  mocks.dispose();
  return { flagged: flagged.length, reached };
}

test.each([
  ["conditions", condition],
  ["groups", entry],
])("no flagged case is reached, for %s on one argument and every value of the pool", (_name, draw) => {
  const random = seeded(1);
  const calls = ["broken", ...allValuesOfX.map((call) => write(call))];
  let total = 0;
  for (let round = 0; round < 6000; round++) {
    const arg = random.pick(["x", "x", "x", "x[*]"]);
    const when = (extra) => [draw(random, arg), ...random.times(extra, () => draw(random, arg))];
    const set = write({
      name: "pair",
      limits: { conditions: 100 },
      tools: { t: { cases: [0, 1].map((extra) => ({ when: when(extra), respond: {} })) } },
    });
    const { flagged, reached } = refute([set], {}, calls);
    expect(reached, set).toEqual([]);
    total += flagged;
  }
  expect(total).toBeGreaterThan(1000);
});

test("no flagged case is reached, across sets, steps, raw matches, times and state", () => {
  let total = 0;
  for (let seed = 1; seed <= 120; seed++) {
    const random = seeded(seed);
    const sets = [setText(random, "first", 14), setText(random, "second", 6)];
    const steps = { one: [setText(random, "one", 3)], two: [setText(random, "two", 3)] };
    const calls = ["broken", ...Array.from({ length: 150 }, () => write(args(random)))];
    const { flagged, reached } = refute(sets, steps, calls);
    expect(reached, `seed ${seed}`).toEqual([]);
    total += flagged;
  }
  expect(total).toBeGreaterThan(200);
});
