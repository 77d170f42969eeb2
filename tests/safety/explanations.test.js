import { createMocks } from "toolmock";
import { expect, test } from "vitest";

const SECRET = "madeup7value4tests";
const login = {
  request: "POST /login",
  cases: [{ when: [{ arg: "password", op: "is", value: "scripted4tests" }], respond: { text: "in" } }],
};
const set = { name: "Shop", tools: { login, hello: { otherwise: { text: "hi" } } } };

function problems(mocks) {
  try {
    mocks.verify();
    return "";
  } catch (error) {
    return error.message;
  }
}

test.each([
  ["an argument", (mocks) => mocks.call("login", { user: "ann", password: SECRET })],
  ["one that is cut short", (mocks) => mocks.call("login", { user: "ann", password: SECRET.repeat(30) })],
  ["a query", (mocks) => mocks.callRequest({ method: "POST", url: `/login?user=ann&key=${SECRET}` })],
  [
    "an unrouted URL",
    (mocks) => mocks.callRequest({ method: "GET", url: `https://ann:${SECRET}@a.example/ann` }),
  ],
  [
    "a header that the body repeats",
    (mocks) =>
      mocks.callRequest({
        method: "POST",
        url: "/login",
        headers: { "x-shop-key": SECRET },
        body: { ann: SECRET },
      }),
  ],
  [
    "an earlier call",
    (mocks) => [mocks.call("hello", { token: SECRET }), mocks.call("login", { ann: SECRET })],
  ],
  ["a later call", (mocks) => [mocks.call("login", { ann: SECRET }), mocks.call("hello", { token: SECRET })]],
  ["arguments that break a schema", (mocks) => mocks.call("hello", { name: 5, ann: 1, apiKey: SECRET })],
])("verify() shows no credential from %s", (_source, act) => {
  const tools = [{ name: "hello", parameters: { type: "object", properties: { name: { type: "string" } } } }];
  const mocks = createMocks(set, { tools });
  act(mocks);
  expect(problems(mocks)).toContain("ann");
  expect(problems(mocks)).not.toMatch(/madeup7|scripted4tests/);
});

test("a blocked call's error shows none, and explain() shows what it was asked", async () => {
  const mocks = createMocks(set);
  await expect(mocks.fn("login")({ password: SECRET })).rejects.toThrow('Arguments: {"password":"REDACTED"}');
  expect(mocks.explain("login", { password: SECRET }).text).toContain(SECRET);
  expect(mocks.calls[0].args).toEqual({ password: SECRET });
});

test.each([
  ["3,000 calls earlier", 3_000, ""],
  ["megabytes earlier", 20, "word ".repeat(20_000)],
])("a credential that was sent %s is hidden where it has no name", (_when, count, text) => {
  const mocks = createMocks(set);
  mocks.call("hello", { password: SECRET, text });
  for (let number = 0; number < count; number++) mocks.call("hello", { number, text });
  mocks.call("unknown", { note: SECRET });
  expect(problems(mocks)).toContain('{"note":"REDACTED"}');
  expect(problems(mocks)).not.toContain(SECRET);
});
