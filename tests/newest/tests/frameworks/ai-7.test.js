// What AI SDK 7 added.

import { experimental_toolCaller as toolCaller, generateText, tool } from "ai";
import { createMocks } from "toolmock";
import { mockTools, observeCalls } from "toolmock/ai";
import { expect, test, vi } from "vitest";
import { calling, generators, loop, told, weather } from "./ai-support.js";
import { city, hostedMcp, schema, weatherMocks } from "./shared.js";

const experimental_refineToolInput = { weather: (input) => ({ ...input, city: input.city.trim() }) };

test.each(generators)("%s: refined calls are journalled as they were sent", async (_name, generate) => {
  const mocks = createMocks([], { policy: {} });
  const tools = mockTools(mocks, { weather: weather(vi.fn()) });
  // As validating saved messages does, with no call to follow.
  await tools.weather.inputSchema.validate({ city: "Bern" });
  const sent = [" Oslo", "Rome "].map(city);
  await generate({ ...loop, model: calling("weather", ...sent), tools, experimental_refineToolInput });
  expect(mocks.calls.map((call) => call.rawArgs)).toEqual(sent);
});

test("an approved call is journalled as it was sent, also by tools that were mocked anew", async () => {
  const mocks = weatherMocks();
  const tools = () => mockTools(mocks, { weather: weather(vi.fn(), { needsApproval: true }) });
  const model = calling("weather", city("Oslo"));
  const { content, response } = await generateText({ ...loop, model, tools: tools() });
  const approval = { type: "tool-approval-response", approvalId: content.at(-1).approvalId, approved: true };
  await generateText({
    model,
    tools: tools(),
    messages: [...response.messages, { role: "tool", content: [approval] }],
  });
  expect(mocks.calls).toMatchObject([{ rawArgs: city("Oslo") }]);
});

test("the observer works as onStepEnd, and as an integration beside the agent's own callback", async () => {
  for (const settings of [
    (onStepEnd) => ({ onStepEnd }),
    (onStepEnd) => ({ onStepEnd() {}, telemetry: { integrations: [{ onStepEnd }] } }),
    (onStepEnd) => ({ onStepEnd, telemetry: { integrations: [{ onStepEnd }] } }),
  ]) {
    const mocks = weatherMocks();
    await told({ weather: weather(vi.fn()) }, '{"city":5}', settings(observeCalls(mocks)));
    expect(mocks.calls).toMatchObject([{ rawArgs: '{"city":5}', rejected: expect.stringContaining("city") }]);
  }
});

test("a tool that calls others is refused, mocked, or live on the mocked tools", async () => {
  const real = vi.fn();
  const plan = toolCaller(weather(real), {
    type: "local",
    bind: (tools) =>
      tool({
        inputSchema: schema,
        execute: (_, options) => tools.weather.execute({ city: "Oslo" }, options),
      }),
  });
  const ask = (policies) =>
    told(mockTools(weatherMocks({ policies }), { plan, weather: weather(real) }), city("Rome"), {
      name: "plan",
      experimental_toolCallers: { weather: ["plan"] },
    });
  expect(() => ask({})).toThrow('"plan" calls other tools');
  expect((await ask({ plan: { text: "planned" } })).value).toBe("planned");
  expect((await ask({ plan: "live" })).value).toEqual({ sky: "rain" });
  expect(real).not.toHaveBeenCalled();
});

test.each(generators)(
  "%s: an observer that the SDK drops still journals what was refused",
  async (_, generate) => {
    const [mocks, unobserved] = [weatherMocks(), weatherMocks()];
    const callbacks = { onStepEnd() {}, onStepFinish: observeCalls(mocks) };
    for (const [name, input] of [
      ["wether", "{}"],
      ["weather", "{"],
      ["weather", city("Oslo")],
    ]) {
      for (const owner of [mocks, unobserved]) {
        const tools = mockTools(owner, { weather: weather(vi.fn()) });
        await generate({ prompt: "Weather?", model: calling(name, input), tools, ...callbacks });
      }
    }
    expect(mocks.calls.map(({ tool, rejected }) => [tool, rejected !== undefined])).toEqual([
      ["wether", true],
      ["weather", true],
      ["weather", false],
    ]);
    expect(() => mocks.verify()).toThrow("wether");
    expect(unobserved.calls).toHaveLength(1);
  },
);

test.each([{ integrations: [] }, { recordInputs: false }, { recordOutputs: false }])(
  "with the telemetry %j, a dropped observer fails verify()",
  async (telemetry) => {
    const mocks = weatherMocks();
    const settings = { onStepEnd() {}, onStepFinish: observeCalls(mocks), telemetry };
    await told(mockTools(mocks, { weather: weather(vi.fn()) }), city("Oslo"), settings);
    expect(() => mocks.verify()).toThrow("was never called");
  },
);

test.each(generators)(
  "%s: with no observer, an unwrapped tool is stopped, also in an inner run",
  async (_, generate) => {
    const real = vi.fn();
    const inner = () =>
      generate({ ...loop, model: calling("weather", city("Oslo")), tools: { weather: weather(real) } });
    for (const name of ["weather", "delegate"]) {
      const mocks = weatherMocks();
      const tools = {
        ...mockTools(mocks, { other: weather(real) }),
        weather: weather(real),
        delegate: weather(inner),
      };
      await generate({ ...loop, model: calling(name, city("Oslo")), tools });
      expect(() => mocks.verify({ allowNoCalls: true })).toThrow(
        /found 1 problem.*"weather" is mocked.*was stopped/s,
      );
    }
    expect(real).not.toHaveBeenCalled();
    await inner();
    expect(real).toHaveBeenCalledOnce();
  },
);

test.each(generators)(
  "%s: an unwrapped hosted server stops the run before the model is asked",
  async (_, generate) => {
    const mocks = weatherMocks();
    const model = calling("weather");
    const tools = { ...mockTools(mocks, { other: weather(vi.fn()) }), mcp: hostedMcp() };
    await generate({ ...loop, model, tools, onError() {} }).catch(() => {});
    expect([...model.doGenerateCalls, ...model.doStreamCalls]).toEqual([]);
    expect(() => mocks.verify()).toThrow('could run the mocked tool "weather"');
  },
);

test("the mocks answer an unwrapped tool that a live caller calls", async () => {
  const real = vi.fn();
  const mocks = weatherMocks({ policies: { plan: "live" } });
  const bind = (tools) => weather((_, options) => tools.weather.execute({ city: "Oslo" }, options));
  const tools = {
    ...mockTools(mocks, { plan: toolCaller(weather(real), { type: "local", bind }) }),
    weather: weather(real),
  };
  const settings = { name: "plan", experimental_toolCallers: { weather: ["plan"] } };
  expect((await told(tools, city("Rome"), settings)).value).toEqual({ sky: "rain" });
  expect(real).not.toHaveBeenCalled();
});
