import { Agent } from "@mastra/core/agent";
import { createTool } from "@mastra/core/tools";
import { createStep, createWorkflow } from "@mastra/core/workflows";
import { createMocks } from "toolmock";
import { mockTools as mockAiTools } from "toolmock/ai";
import { mockTools, observeCalls } from "toolmock/mastra";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { calling, weather as aiWeather } from "./ai-support.js";
import { city, hostedMcp, schema, weatherMocks } from "./shared.js";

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

describe.each(["generate", "stream"])("%s: a tool that mockTools did not wrap", (method) => {
  const agent = (id, settings) => new Agent({ id, name: id, instructions: "Answer.", ...settings });
  const expert = (real) =>
    agent("expert", { model: calling("weather", city("Oslo")), tools: { weather: weather(real) } });
  const asking = (name) => calling(name, '{"prompt":"Weather?"}');
  const shapes = { inputSchema: schema, outputSchema: z.any() };
  const flow = (id, step) =>
    createWorkflow({ id, ...shapes })
      .then(step)
      .commit();
  const starting = () => calling("workflow-report", `{"inputData":${city("Oslo")}}`);

  async function run(mocks, settings, options) {
    const tools = { ...mockTools(mocks, { other: weather(vi.fn()) }), ...settings.tools };
    await (await agent("a", { ...settings, tools })[method]("Weather?", options)).consumeStream?.();
  }

  test.each(
    Object.entries({
      "beside the mocked ones": (real) => [
        { model: calling("weather", city("Oslo")), tools: { weather: weather(real) } },
      ],
      "in a toolset": (real) => [
        { model: calling("weather", city("Oslo")) },
        { toolsets: { sky: { weather: weather(real) } } },
      ],
      "two sub-agents down": (real) => [
        {
          model: asking("agent-middle"),
          agents: {
            middle: agent("middle", { model: asking("agent-expert"), agents: { expert: expert(real) } }),
          },
        },
      ],
      "as a step of a nested workflow": (real) => [
        {
          model: starting(),
          workflows: {
            report: flow("report", flow("inner", createStep(weather(real, { id: "weather", ...shapes })))),
          },
        },
      ],
      "in an agent that a workflow runs": (real) => [
        {
          model: starting(),
          workflows: {
            report: flow(
              "report",
              createStep({
                id: "ask",
                ...shapes,
                execute: async () => (await expert(real).generate("Go.")).text,
              }),
            ),
          },
        },
      ],
    }),
  )("is stopped %s", async (_name, settings) => {
    const mocks = weatherMocks();
    const real = vi.fn();
    await run(mocks, ...settings(real));
    expect(real).not.toHaveBeenCalled();
    expect(() => mocks.verify()).toThrow(/"weather" is mocked.*was stopped/);
  });

  test("runs in an agent that has no mocked tool, where only the observer fails verify()", async () => {
    const mocks = weatherMocks();
    const real = vi.fn(() => "real");
    await (await expert(real)[method]("Weather?", { onStepFinish: observeCalls(mocks) })).consumeStream?.();
    expect(real).toHaveBeenCalledOnce();
    expect(() => mocks.verify()).toThrow("never reached the mocks");
  });

  test("is answered by a stub, if it is a whole sub-agent", async () => {
    const mocks = createMocks().on("agent-expert").reply({ text: "It rains." });
    const real = vi.fn();
    const model = asking("agent-expert");
    await run(mocks, { model, agents: { expert: expert(real) } }, { onStepFinish: observeCalls(mocks) });
    expect(JSON.stringify([...model.doGenerateCalls, ...model.doStreamCalls][1].prompt.at(-1))).toContain(
      "It rains.",
    );
    expect(real).not.toHaveBeenCalled();
    mocks.verify();
  });

  test("stops the run, if it is a hosted MCP server", async () => {
    const mocks = weatherMocks();
    await run(mocks, { model: calling("weather"), tools: { mcp: hostedMcp() } }).catch(() => {});
    expect(() => mocks.verify()).toThrow('could run the mocked tool "weather"');
  });

  test("is not mistaken for the wrapped tools of a sub-agent or a workflow", async () => {
    const mocks = weatherMocks();
    const tools = mockTools(mocks, {
      weather: weather(vi.fn(), {
        id: "weather",
        inputSchema: z.object({ city: z.string() }),
        outputSchema: z.any(),
      }),
    });
    const options = { onStepFinish: observeCalls(mocks) };
    await run(
      mocks,
      {
        model: asking("agent-expert"),
        agents: { expert: agent("expert", { model: calling("weather", city("Oslo")), tools }) },
      },
      options,
    );
    const report = createWorkflow({ id: "report", inputSchema: z.any(), outputSchema: z.any() })
      .then(createStep(tools.weather))
      .commit();
    await run(mocks, { model: starting(), workflows: { report } }, options);
    expect(mocks.calls).toHaveLength(2);
    mocks.verify();
  });
});
