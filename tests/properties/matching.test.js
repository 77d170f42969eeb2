import { createMocks } from "toolmock";
import { expect, test } from "vitest";
import { seeded } from "../support/random.js";
import { args, setText, write } from "./generate.js";

const seeds = Array.from({ length: 60 }, (_, index) => index + 1);

function conversation(seed) {
  const random = seeded(seed);
  const sets = [setText(random, "first", 40), setText(random, "second", 8)];
  const mocks = createMocks(sets, { steps: { late: [setText(random, "late", 4)] } });
  mocks.step(random.pick([null, "late"]));
  return { random, mocks };
}

// The trace tries every case with no index, so this also holds the indexed path equal to the plain one.
test("match, explain and call agree, on the first case whose checks all hold", () => {
  const outcomes = new Set();
  for (const seed of seeds) {
    const { random, mocks } = conversation(seed);
    for (let turn = 0; turn < 30; turn++) {
      const text = write(args(random)).slice(0, random.chance(0.05) ? -1 : undefined);
      const { trace, nearest: _nearest, text: _text, ...decision } = mocks.explain("t", text);
      const reached = trace.filter((set) => set.result !== "notReached");
      const [first] = reached.flatMap((set) =>
        set.cases.filter((it) => it.holds).map((it) => [set.set, it.case]),
      );
      const answering = decision.outcome === "case" ? [decision.set, decision.case] : undefined;
      expect(answering, `seed ${seed}: ${text}`).toEqual(first);
      expect(mocks.match("t", text), `seed ${seed}: ${text}`).toEqual(decision);
      expect(mocks.call("t", text), `seed ${seed}: ${text}`).toEqual(decision);
      outcomes.add(decision.outcome);
    }
  }
  expect(outcomes).toEqual(new Set(["case", "otherwise", "blocked"]));
});

test("no check depends on key order or white space", () => {
  for (const seed of seeds) {
    const { random, mocks } = conversation(seed);
    const verdicts = (text) => mocks.explain("t", text).trace.map((set) => set.cases.map((it) => it.holds));
    for (let turn = 0; turn < 10; turn++) {
      const call = args(random);
      const [plain, shuffled] = [write(call), write(call, random)];
      expect(mocks.match("t", shuffled), `seed ${seed}: ${shuffled}`).toEqual(mocks.match("t", plain));
      expect(verdicts(shuffled), `seed ${seed}: ${shuffled}`).toEqual(verdicts(plain));
    }
  }
});
