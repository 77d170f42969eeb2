// The engine's own readers, held equal to JavaScript's.

import { createMocks, lint } from "toolmock";
import { expect, test } from "vitest";
import { seeded } from "../support/random.js";

const setFor = (condition) => ({
  name: "one",
  tools: { t: { cases: [{ when: [{ arg: "x", ...condition }], respond: { isError: true } }] } },
});
const holds = (mocks, x) => mocks.match("t", { x }).outcome === "case";

test("arguments are malformed exactly when JSON.parse gives no object", () => {
  const random = seeded(1);
  const mocks = createMocks({ name: "echo", tools: { t: { otherwise: { template: true, text: "{{a}}" } } } });
  const valid = [
    '{"a":"plain text of more than eight bytes","b":[1,-2.5e+3,true,null]}',
    '{ "b" : {"c":[[],{}]}, "a":"\\u00e9\\ud83d\\ude00\\n\\"\\\\ é😀" }',
    '{"a":"\\udc00\\ud83d","\\u0061":"last\\/","n":-0.0E-0}',
  ];
  const pieces = [
    ...'{}[]",:\\/ \t\n\r0129-+.eEu\0\x1f\x7f\u00a0\ufeffé',
    "true",
    "null",
    "\\u",
    "\\ud83d",
    "\ud83d",
  ];
  let accepted = 0;
  for (let round = 0; round < 20_000; round++) {
    let text = random.pick(valid);
    for (let edits = 1 + random.below(2); edits > 0; edits--) {
      const at = random.below(text.length + 1);
      text =
        text.slice(0, at) +
        (random.chance(0.8) ? random.pick(pieces) : "") +
        text.slice(at + random.below(3));
    }
    let parsed;
    try {
      parsed = JSON.parse(text.toWellFormed());
    } catch {
      parsed = null;
    }
    const { malformedArgs = false, response } = mocks.match("t", text);
    expect(malformedArgs, text).toBe(parsed?.constructor !== Object);
    if (typeof parsed?.a !== "string") continue;
    expect(response.body, text).toBe(parsed.a.toWellFormed());
    accepted++;
  }
  expect(accepted).toBeGreaterThan(2000);
});

test("letter case folds as in a /iu pattern, for every letter that has one", () => {
  const everything = Array.from({ length: 0x1f000 }, (_, code) => String.fromCodePoint(code));
  const letters = everything.filter((it) => /\p{Changes_When_Casemapped}/u.test(it) && it === it.normalize());
  const cases = letters.map((value) => ({ when: [{ arg: "x", op: "is", value }], respond: {} }));
  const mocks = createMocks({ name: "letters", limits: { cases: cases.length }, tools: { t: { cases } } });
  const all = letters.join("");
  const firstAlike = (letter) => new RegExp(letter, "iu").exec(all)[0];
  expect(letters.length).toBeGreaterThan(2500);
  expect(letters.filter((x) => letters[mocks.match("t", { x }).case] !== firstAlike(x))).toEqual([]);
});

test("patterns find what JavaScript's do", () => {
  const random = seeded(2);
  const atoms = [
    ..."abkKsSéÉσΣяЯ1 .",
    "\\d",
    "\\.",
    "\\u00e9",
    "[a-k]",
    "[^s]",
    "[А-Я\\d]",
    "[^σé-]",
    "[\\D]",
    "^",
    "$",
  ];
  const repeats = ["", "", "", "", "*", "+", "?", "{2}", "{1,2}", "+?", "{0}"];
  const term = (depth) => {
    const atom = depth > 0 && random.chance(0.2) ? `(${pattern(depth - 1)})` : random.pick(atoms);
    return "^$".includes(atom) ? atom : atom + random.pick(repeats);
  };
  const branch = (depth) => [term(depth), ...random.times(3, () => term(depth))].join("");
  const pattern = (depth) => [branch(depth), ...(random.chance(0.2) ? [branch(depth)] : [])].join("|");
  const letters = [..."aAbkKsSſéÉσςΣяЯ1 .-\n"];
  for (let round = 0; round < 1500; round++) {
    const [value, matchCase] = [pattern(2), random.chance(0.3)];
    const [mocks, reference] = [
      createMocks(setFor({ op: "matches", value, matchCase })),
      new RegExp(value, matchCase ? "u" : "iu"),
    ];
    const texts = Array.from({ length: 12 }, () => random.times(5, () => random.pick(letters)).join(""));
    expect(
      texts.filter((text) => holds(mocks, text) !== reference.test(text)),
      String(reference),
    ).toEqual([]);
    mocks.dispose();
  }
});

test("numbers compare as BigInt arithmetic says", () => {
  const random = seeded(3);
  const digits = () => [random.pick("0019"), ...random.times(20, () => random.pick("0019"))].join("");
  const number = () => {
    const [sign, whole, fraction, exponent] = [
      random.pick(["", "-"]),
      digits(),
      digits(),
      random.below(41) - 20,
    ];
    const scaled = BigInt(sign + whole + fraction) * 10n ** BigInt(50 + exponent - fraction.length);
    return [`${sign}${whole}.${fraction}e${exponent}`, scaled];
  };
  for (let round = 0; round < 300; round++) {
    const [value, exact] = number();
    const cases = ["lt", "eq", "gt"].map((op) => ({ when: [{ arg: "x", op, value }], respond: {} }));
    const mocks = createMocks({ name: "order", tools: { t: { cases } } });
    const neighbours = [-1n, 0n, 1n].map((step) => [`${exact + step}e-50`, exact + step]);
    for (const [x, other] of [...neighbours, number(), number()]) {
      expect(mocks.match("t", { x }).case, `${x} against ${value}`).toBe(
        1 + (other > exact) - (other < exact),
      );
    }
  }
});

test.each(["(?ii)a", "(?-)a", "(?)a", "(?i-i)a"])("the broken flags of %s are a bad pattern", (value) => {
  expect(lint(setFor({ op: "matches", value }))).toMatchObject([{ code: "bad-pattern" }]);
});
