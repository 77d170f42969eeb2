// Holds the pairing equal to a search of every pairing, and its verdicts equal to a mock set's.

import { createMocks, scoreSelection } from "toolmock";
import { expect, test } from "vitest";
import { seeded } from "../support/random.js";

function randomTrial({ pick, times, below, chance }) {
  const tool = () => pick(["a", "a", "b", "c"]);
  const condition = () => ({ arg: pick(["x", "y"]), op: pick(["eq", "gte", "ne"]), value: below(3) });
  const raw = () => (chance(0.2) ? { raw: { subset: { x: below(3) } } } : {});
  return {
    expected: times(5, () => ({ tool: tool(), when: times(2, condition), ...raw() })),
    calls: times(5, () => ({ tool: tool(), args: { x: below(3), y: below(3) } })),
  };
}

/** For each expectation and call: whether right, whether of one tool, 1, and minus the demands broken. */
function merits({ expected, calls }) {
  return expected.map(({ tool, ...demands }) => {
    const mocks = createMocks({ name: "one", tools: { t: { cases: [{ ...demands, respond: {} }] } } });
    return calls.map((call) => {
      const { outcome, trace } = mocks.explain("t", call.args);
      const broken = trace[0].cases[0].checks.filter(({ holds }) => !holds).length;
      return [+(tool === call.tool && outcome === "case"), +(tool === call.tool), 1, -broken];
    });
  });
}

const NOTHING = [0, 0, 0, 0];
const add = (a, b) => a.map((value, index) => value + b[index]);
const better = (a, b) => (a.map((value, index) => value - b[index]).find(Boolean) > 0 ? a : b);

function bruteForce([row, ...rest], ordered, taken = []) {
  if (!row) return NOTHING;
  const isOpen = (column) => (ordered ? taken.every((used) => used < column) : !taken.includes(column));
  return row
    .flatMap((merit, column) =>
      isOpen(column) ? [add(merit, bruteForce(rest, ordered, [...taken, column]))] : [],
    )
    .reduce(better, bruteForce(rest, ordered, taken));
}

test.each(["exact", "subsequence", "any"])("no pairing beats the one for the order %s", (order) => {
  let passes = 0;
  for (let seed = 1; seed <= 600; seed++) {
    const trial = randomTrial(seeded(seed));
    const { expected, calls } = trial;
    const table = merits(trial);
    const best = bruteForce(table, order !== "any");
    const { pass, results, counts } = scoreSelection(expected, calls, { order });
    const pairs = results.filter((result) => result.expected && result.call);
    const due = results.flatMap((result) => result.expected?.index ?? []);
    expect(
      {
        merit: pairs.map((pair) => table[pair.expected.index][pair.call.index]).reduce(add, NOTHING),
        verdicts: [counts.right, counts.right + counts["wrong-arguments"], pairs.length],
        calls: results.flatMap((result) => result.call?.index ?? []),
        due: order === "any" ? due.toSorted() : due,
        pass,
      },
      `seed ${seed}`,
    ).toEqual({
      merit: best,
      verdicts: best.slice(0, 3),
      calls: [...calls.keys()],
      due: [...expected.keys()],
      pass: best[0] === expected.length && (order === "subsequence" || calls.length === expected.length),
    });
    passes += pass;
  }
  expect(passes).toBeGreaterThan(10);
});
