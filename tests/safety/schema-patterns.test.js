import { createMocks } from "toolmock";
import { expect, test } from "vitest";

const LONG = `${"a".repeat(60)}!`;

function fits(schema, value) {
  const tools = [{ name: "save", parameters: { type: "object", properties: { value: schema } } }];
  const mocks = createMocks([], { tools, policy: { text: "saved" } });
  mocks.call("save", { value });
  return mocks.calls[0].schema.valid;
}

test.each([
  ["^([a-z]+ ?)*$", "two words", LONG],
  ["^(a|a)*$", "aa", LONG],
  ["^(?=.*[A-Z])(?=.*\\d).{8,}$", "Tr0ndheim", "trondheim"],
  ["^(?!b)(a+)+$", "aa", LONG],
  ["^(?!-)([a-z-]{1,63}\\.)+[a-z]{2,}$", "a-b.example", "-b.example"],
  ["^(?=.{1,9}$)(?=.*[(|])(\\S+ ?)+$", "a (b", "a (bcdefghi"],
  ["^(?!b)(a+)+$|^(b+)+$", "b", LONG],
  ["^(a+(?<!b))+$", "aa", LONG],
  ["^(a+)+\\1$", "aa", LONG],
  ["^\\p{L}+$", "Tromsø", "Troms0"],
])("the pattern %s takes %j, and refuses %j", (pattern, good, bad) => {
  expect([good, bad].map((value) => fits({ type: "string", pattern }, value))).toEqual([true, false]);
});

test("a pattern for property names does not backtrack either", () => {
  const schema = { type: "object", patternProperties: { "^(a+)+$": {} }, additionalProperties: false };
  expect([{ aa: 1 }, { [LONG]: 1 }].map((value) => fits(schema, value))).toEqual([true, false]);
});
