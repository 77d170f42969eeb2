import { createMocks } from "toolmock";
import { expect, test } from "vitest";
import { patternSearch } from "../../pkg/schema/pattern-search.ts";

function errorsOf(pattern, text) {
  const mocks = createMocks([], {
    tools: [{ name: "t", parameters: { properties: { text: { pattern } } } }],
    policy: {},
  });
  mocks.call("t", { text });
  return mocks.calls[0].schema.errors;
}

test.for([
  [String.raw`^\p{L}+( \p{L}+)*$`, "Åse Ødegård", "Åse 1"],
  [String.raw`^(?:\P{Script=Greek}|-)+$`, "a-😀", "aβ"],
  [String.raw`^([a-z]+(?<!x)\.?)+$`, "ab.cd", "ab.cx"],
  [String.raw`^(?:(["'])\w+\1,?)+$`, `"a",'b'`, `"a','b"`],
  [String.raw`(?i)\Aab\Z`, "AB", "ABC"],
  [String.raw`^(?P<x>\d)(?P=x){a}]$`, "11{a}]", "12{a}]"],
  [String.raw`^[.-\w]+$`, "a-.", "a/"],
])("%s is enforced", ([pattern, fitting, breaking]) => {
  expect(errorsOf(pattern, fitting)).toEqual([]);
  expect(errorsOf(pattern, breaking)).toEqual(["/text: String does not match pattern."]);
});

test("a pattern on which RegExp would not end gets its answer", () => {
  for (const pattern of [String.raw`^(\p{L}+ ?)*$`, "^(?:(?!b)a+)+$", "^(?=(a+)+$)"])
    expect(errorsOf(pattern, `${"a".repeat(20_000)}!`)).toEqual(["/text: String does not match pattern."]);
});

test.for([
  [String.raw`^\p{Print}++$`, "it is not a JavaScript regular expression"],
  [String.raw`^(a*)(a*)(a*)(a*)\1\2\3\4b`, "it takes too long on this text"],
  [String.raw`^(\p{L}{1000}){1000}`, "it is too large"],
])("%s cannot be checked, and the call fails with the reason", ([pattern, reason]) => {
  expect(errorsOf(pattern, "a".repeat(300))).toEqual([
    `The pattern ${JSON.stringify(pattern)} cannot be checked, because ${reason}.`,
  ]);
});

test("random patterns give the answers that RegExp gives", () => {
  let seed = 7;
  const pick = (items) => items[(seed = (seed * 48_271) % 2_147_483_647) % items.length];
  const some = (make) => Array.from({ length: pick([1, 2, 3]) }, make).join("");
  const atoms = ["a", "b", ".", "[^a]", "\\p{Lu}", "\\w", "😀", "\\u{1F600}", "\\1"];
  const quantifier = () => pick(["", "", "", "*", "+", "?", "*?", "{2}", "{0,2}", "{1,}"]);
  function term(depth) {
    const kind = depth === 0 ? "atom" : pick(["atom", "atom", "anchor", "group", "look"]);
    if (kind === "atom") return pick(atoms) + quantifier();
    if (kind === "anchor") return pick(["^", "$", "\\b"]);
    const inside = some(() => term(depth - 1)) + pick(["", "", `|${term(depth - 1)}`]);
    return kind === "group" ? `(?:${inside})${quantifier()}` : `(?${pick(["=", "!", "<=", "<!"])}${inside})`;
  }
  for (let round = 0; round < 1_500; round++) {
    const source = `${pick(["", "^"])}(a|b?)${some(() => term(2))}`;
    const search = patternSearch(source);
    for (let count = 0; count < 6; count++) {
      const text = some(() => pick(["a", "b", "ab", "B", " ", "é", "aa"]));
      expect([source, text, search(text)]).toEqual([source, text, new RegExp(source, "u").test(text)]);
    }
  }
});
