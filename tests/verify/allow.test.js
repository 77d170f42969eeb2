import { createMocks } from "toolmock";
import { observeCalls } from "toolmock/ai";
import { mockFetch } from "toolmock/fetch";
import { expect, test } from "vitest";

const inputSchema = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
const tools = [
  { name: "weather", inputSchema },
  { name: "clock", inputSchema },
];
const set = {
  name: "Usual",
  tools: {
    weather: { cases: [{ when: { city: "Oslo" }, respond: { text: "rain" } }] },
    clock: { otherwise: { text: "09:30" } },
  },
};
const refuse = (mocks, toolName) =>
  observeCalls(mocks)({ toolCalls: [{ toolName, input: {}, invalid: true, error: "Wrong type." }] });

/** For each slip: how to make it, and the kinds of `allow` that accept it. */
const slips = {
  "a call that no case took": [(mocks) => mocks.call("weather", { city: "Olso" }), "weather", ["blocked"]],
  "an answered call against its schema": [(mocks) => mocks.call("clock", { city: 1 }), "clock", ["rejected"]],
  "an answered call with broken JSON": [(mocks) => mocks.call("clock", "{"), "clock", ["rejected"]],
  "a framework's refusal": [(mocks) => refuse(mocks, "weather"), "weather", ["rejected"]],
  "a miss against its schema": [(mocks) => mocks.call("weather", {}), "weather", ["blocked", "rejected"]],
};

test.for(Object.entries(slips))("%s is accepted only as its own kind and tool", ([, [slip, tool, kinds]]) => {
  const mocks = createMocks(set, { tools });
  slip(mocks);
  const passes = (allow) => {
    try {
      mocks.verify({ allow });
      return true;
    } catch (error) {
      if (error.code !== "verify") throw error;
      return false;
    }
  };
  for (const kind of ["blocked", "rejected"]) {
    expect([true, [tool]].map((named) => passes({ [kind]: named }))).toEqual(
      Array(2).fill(kinds.includes(kind)),
    );
    expect([false, ["other"], []].some((named) => passes({ [kind]: named }))).toBe(false);
  }
  expect(mocks.report().tools[tool].calls).toBe(1);
});

test("other failures are still listed, without those that are accepted", () => {
  const mocks = createMocks(set);
  mocks.call("weather", { city: "Olso" });
  mocks.call("pay");
  expect(() => mocks.verify({ allow: { blocked: ["weather"] } })).toThrow(/found 1 problem:\s+1\) "pay"/);
  expect(mocks.report().tools.weather.outcomes.unanswered).toBe(1);
});

test.for([
  ["arguments that the engine never saw", (mocks) => mocks.fn("clock")({ toJSON: () => Symbol() + "" })],
  ["a live call with no real function", (mocks) => mocks.fn("pay")({})],
  ["a request that fetch refuses", (mocks) => mockFetch(mocks)("https://shop.example", { body: "x" })],
])("no option accepts %s", async ([, call]) => {
  const mocks = createMocks(set, { policies: { pay: "live" } });
  await expect(call(mocks)).rejects.toThrow(/./);
  expect(() => mocks.verify({ allow: { blocked: true, rejected: true } })).toThrow("found 1 problem");
});

test.for([[true], [{ missed: true }], [{ blocked: "weather" }], [{ rejected: [1] }]])(
  "allow: %j is refused",
  ([allow]) => {
    expect(() => createMocks(set).verify({ allow })).toThrow(TypeError);
  },
);
