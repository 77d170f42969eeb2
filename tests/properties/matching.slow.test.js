import { readFileSync } from "node:fs";
import { Validator } from "@cfworker/json-schema";
import { createMocks } from "toolmock";
import { expect, test } from "vitest";
import { seeded } from "../support/random.js";
import { allValuesOfX, args, condition, entry, setText, write } from "./generate.js";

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

const mocksOf = (whens) =>
  createMocks(write({ name: "set", tools: { t: { cases: whens.map((when) => ({ when, respond: {} })) } } }));

const explained = (mocks, call) =>
  JSON.stringify(mocks.explain("t", call), (key, value) => (key === "pointer" ? undefined : value));

test("the short form is the list form, in what it takes and in its report", () => {
  const random = seeded(1);
  for (let round = 0; round < 10; round++) {
    const conditions = Array.from({ length: 30 }, () => condition(random));
    const long = mocksOf(conditions.map((only, index) => [index % 3 ? only : { not: only }]));
    const short = mocksOf(
      conditions.map(({ arg, op, value = true, matchCase }, index) => ({
        [arg]: index % 3 ? { [op]: value, matchCase } : { not: { [op]: value }, matchCase },
      })),
    );
    for (const call of allValuesOfX.filter(() => random.chance(0.2)).map((it) => write(it)))
      expect(explained(short, call), call).toEqual(explained(long, call));
    expect(short.report()).toEqual(long.report());
  }
});

// RegExp is the judge, so this holds both ways of looking for a pattern's literal text before running it.
test("among many patterns the first that RegExp finds answers, in any letter case and encoding of accents", () => {
  const alike = [
    ["k", "K", "\u212a"],
    ["s", "S", "ſ"],
    ["é", "e\u0301", "É", "E\u0301"],
    ["σ", "ς", "Σ"],
    ["e"],
    ["\u0301"],
    ["-"],
  ];
  const random = seeded(1);
  const spell = (word) => word.map((letters) => random.pick(letters));
  let answered = 0;
  for (let round = 0; round < 40; round++) {
    const words = Array.from({ length: 30 }, () =>
      Array.from({ length: 3 + random.below(3) }, () => random.pick(alike)),
    );
    const tests = words.map((word) => ({
      matches:
        random.pick(["", "", "^"]) +
        spell(word)
          .map((letter) => letter + (random.chance(0.1) ? random.pick(["?", "+", ".", "|x"]) : ""))
          .join(""),
      matchCase: random.chance(0.3),
    }));
    const mocks = mocksOf(tests.map((x) => ({ x })));
    const judges = tests.map(
      ({ matches, matchCase }) => new RegExp(matches.normalize(), matchCase ? "u" : "iu"),
    );
    for (const word of words) {
      const x = random.pick(["", "", "e", "ſ "]) + spell(word).join("");
      const first = judges.findIndex((judge) => judge.test(x.normalize()));
      expect(mocks.match("t", { x }).case ?? -1, `round ${round}: ${x}`).toBe(first);
      if (first >= 0) answered++;
    }
  }
  expect(answered).toBeGreaterThan(600);
});

test("sameItems holds exactly when some order of the items is the same", () => {
  const pool = [5, "5", "5.0", "05", "a", "A", [5], "[5]", "[ 5 ]"];
  const orders = (items) =>
    items.length < 2
      ? [items]
      : items.flatMap((item, at) => orders(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));
  const random = seeded(1);
  const verdicts = [];
  for (let round = 0; round < 300; round++) {
    const choices = pool.slice(0, random.pick([4, 9]));
    const [expected, x] = [0, 1].map(() => Array.from({ length: 4 }, () => random.pick(choices)));
    const mocks = mocksOf([{ x: { sameItems: expected } }, { x: { isOneOf: orders(expected) } }]);
    const [paired, tried] = mocks.explain("t", { x }).trace[0].cases.map((it) => it.holds);
    expect(paired, JSON.stringify([expected, x])).toBe(tried);
    verdicts.push(paired);
  }
  expect(verdicts.filter(Boolean).length).toBeGreaterThan(30);
});

test("the JSON Schema takes both forms and every group, and refuses the short form's slips", () => {
  const schema = JSON.parse(readFileSync(new URL("../../schema/set.schema.json", import.meta.url), "utf8"));
  const validator = new Validator(schema, "2020-12");
  const isValid = (when) =>
    validator.validate(JSON.parse(write({ name: "set", tools: { t: { cases: [{ when, respond: {} }] } } })))
      .valid;
  const random = seeded(1);
  for (let round = 0; round < 100; round++) {
    const { arg, op, value = true, matchCase } = condition(random);
    const comparisons = { [op]: value, matchCase };
    for (const when of [
      [entry(random)],
      { [arg]: { ...comparisons, not: comparisons, some: { $item: comparisons } } },
    ])
      expect(isValid(when), write(when)).toBe(true);
  }
  const slips = [
    { x: null },
    { x: {} },
    { x: { k: 1 } },
    { x: { isMissing: false } },
    { not: 1 },
    { arg: "x", op: "isTrue" },
  ];
  expect([...slips, [{ anyOf: [] }]].filter(isValid)).toEqual([]);
});
