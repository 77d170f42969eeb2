import { Agent } from "@mastra/core/agent";
import { createTool } from "@mastra/core/tools";
import { createMocks } from "toolmock";
import { mockTools as mockAiTools } from "toolmock/ai";
import { mockTools, observeCalls } from "toolmock/mastra";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { calling, weather as aiWeather } from "./ai-support.js";
import { city, schema, weatherMocks } from "./shared.js";

vi.stubEnv("MASTRA_TELEMETRY_DISABLED", "1");

const weather = (execute, more) =>
  createTool({ id: "get-weather", description: "The sky", inputSchema: schema, execute, ...more });

/** What the model is offered, and told of its one call. */
async function told(tools, input, { name = "weather", stream = false, ...settings } = {}) {
  const model = calling(name, input);
  const agent = new Agent({ id: "a", name: "a", instructions: "Answer.", model, tools });
  if (stream) await (await agent.stream("Weather?", settings)).consumeStream();
  else await agent.generate("Weather?", settings);
  const { prompt, tools: offered } = [...model.doGenerateCalls, ...model.doStreamCalls][1];
  return { offered, output: prompt.at(-1).content[0].output };
}

describe.each([
  ["generate", weather, false],
  ["stream", weather, true],
  ["an AI SDK tool", aiWeather, false],
])("%s", (_name, make, stream) => {
  const mocked = (mocks, real, input, name) =>
    told(mockTools(mocks, { weather: make(real) }), input, {
      name,
      stream,
      onStepFinish: observeCalls(mocks),
    });
  const plain = (real, input, name) => told({ weather: make(real) }, input, { name, stream });

  test.each([
    ["Oslo", () => ({ sky: "rain" })],
    ["Error", () => Promise.reject(new Error("station down"))],
  ])("%s: the model is told what the real tool would have told it", async (name, same) => {
    const [mocks, real] = [weatherMocks(), vi.fn()];
    expect(await mocked(mocks, real, city(name))).toEqual(await plain(same, city(name)));
    expect(mocks.calls).toMatchObject([{ tool: "weather", rawArgs: city(name) }]);
    expect(real).not.toHaveBeenCalled();
    mocks.verify();
  });

  test.each([
    ["a wrong type", "weather", '{"city":5}', /city/],
    ["broken JSON", "weather", '{"city":', /JSON/],
    ["an unknown tool", "wether", city("Oslo"), /weather/],
  ])("%s is refused as without mocks, and caught by verify", async (_kind, name, input, reason) => {
    const mocks = weatherMocks();
    expect(await mocked(mocks, vi.fn(), input, name)).toEqual(await plain(vi.fn(), input, name));
    expect(mocks.calls).toMatchObject([{ tool: name, rejected: expect.stringMatching(reason) }]);
    expect(() => mocks.verify()).toThrow("was refused");
  });

  test("live: the real tool gets parsed arguments, and its recording replays", async () => {
    const [live, real] = [createMocks([], { policy: "live" }), vi.fn(() => ({ sky: "sun" }))];
    const first = await mocked(live, real, city("Rome"));
    expect(await mocked(createMocks(live.recording()), real, city("Rome"))).toEqual(first);
    expect(real.mock.calls.map(([input]) => input)).toEqual([{ city: "ROME", days: 1 }]);
  });
});

test("called directly, a copy checks its input and its output as the tool does", async () => {
  const mocks = weatherMocks();
  const original = weather(vi.fn(), { outputSchema: z.object({ sky: z.number() }) });
  const tool = mockTools(mocks, { weather: original }).weather;
  expect(tool).toBeInstanceOf(original.constructor);
  expect((await tool.execute({ city: "Oslo" })).message).toContain("output validation failed");
  expect(await tool.execute({ city: 5 })).toEqual(await original.execute({ city: 5 }));
  expect(mocks.calls.map((call) => call.decision.outcome)).toEqual(["case", "blocked"]);
});

test("a live tool that suspends has neither failed nor answered", async () => {
  const mocks = createMocks([], { policy: "live" });
  const tools = mockTools(mocks, {
    weather: weather((_input, { agent }) => agent.suspend({ ask: "Sure?" })),
  });
  await tools.weather.execute({ city: "Oslo" }, { agent: { toolCallId: "1", suspend() {} } });
  expect(mocks.report().tools.weather.outcomes).toMatchObject({ executed: 0, failed: 0 });
  expect(mocks.calls[0].live.response).toBeUndefined();
});

test("mockTools from toolmock/ai keeps a Mastra tool's validation too", async () => {
  const tools = mockAiTools(createMocks([], { policy: {} }), { weather: weather(vi.fn()) });
  expect((await told(tools, '{"city":5}')).output.value.message).toContain("validation failed");
});

test("the tools option reads Mastra's tools, under their keys", () => {
  const tools = { weather: weather(vi.fn()) };
  const mocks = createMocks([], { tools, policy: {} });
  mocks.call("weather", { city: "Oslo" });
  mocks.call("weather", { city: 5 });
  expect(mocks.calls.map((call) => call.schema.valid)).toEqual([true, false]);
});

test("a stub's function changes records, with the agent's tools as definitions", async () => {
  const tools = { weather: weather(vi.fn(), { outputSchema: z.object({ asked: z.number() }) }) };
  const mocks = createMocks([], { tools, records: { cities: {} } });
  mocks.on("weather").reply(async ({ city: name }, { records }) => {
    records.set("cities", name, {});
    return { asked: records.keys("cities").length };
  });
  expect((await told(mockTools(mocks, tools), city("Oslo"))).output.value).toEqual({ asked: 1 });
  expect(mocks.changes()).toMatchObject([{ table: "cities", key: "Oslo" }]);
  mocks.verify();
});
