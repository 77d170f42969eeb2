import {
  Agent,
  RunContext,
  Runner,
  RunState,
  setTracingDisabled,
  shellTool,
  tool,
  toolNamespace,
  toolSearchTool,
  webSearchTool,
} from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { createMocks } from "toolmock";
import { mockTools, observeCalls } from "toolmock/openai-agents";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { behavesLikeTheRealTool, city, schema, weatherMocks } from "./shared.js";

setTracingDisabled(true);

const weather = (execute, more) =>
  Object.freeze(tool({ name: "weather", description: "The sky", parameters: schema, execute, ...more }));
const calling = (name, args, more) =>
  new ScriptedModel([[functionCall(name, args, { callId: "1", ...more })], [assistantMessage("Done")]]);
const run = (model, tools, options) =>
  new Runner().run(new Agent({ name: "a", model, tools }), "Weather?", options);

/** What the model is told of its one call. */
async function told(tools, args, name = "weather") {
  const model = calling(name, args);
  await run(model, tools);
  return model.lastCall.request.input.at(-1).output.text;
}

describe.each([
  ["run", false, {}],
  ["a streamed run", true, {}],
  [
    "a tool with its own errorFunction",
    false,
    { errorFunction: (_context, error) => `Sorry: ${error.message}` },
  ],
])("%s", (_name, stream, more) => {
  behavesLikeTheRealTool(async (mocks, real, name, args, { signal, options } = {}) => {
    const model = calling(name, args);
    const tools = [weather(real, more)];
    const used = mocks
      ? [observeCalls(mocks, model, tools), mockTools(mocks, tools, options)]
      : [model, tools];
    await (
      await run(...used, { signal, stream })
    ).completed;
    signal?.throwIfAborted();
    return { offered: model.lastCall.request.tools, output: model.lastCall.request.input.at(-1).output };
  });
});

describe("the tool's own settings hold", () => {
  test("errorFunction runs once for a failure, and never for a success", async () => {
    const errorFunction = vi.fn(() => "Sorry");
    const tools = mockTools(weatherMocks(), [weather(vi.fn(), { errorFunction })]);
    for (const [args, calls] of [
      [city("Oslo"), 0],
      [city("Error"), 1],
      ['{"city":5}', 2],
    ]) {
      await told(tools, args);
      expect(errorFunction).toHaveBeenCalledTimes(calls);
    }
  });

  test("errorFunction: null rejects the run", async () => {
    const tools = mockTools(weatherMocks(), [weather(vi.fn(), { errorFunction: null })]);
    await expect(told(tools, city("Error"))).rejects.toThrow("station down");
  });

  test("timeoutMs ends a timeout fault, in a run and when invoked directly", async () => {
    const real = vi.fn();
    const tools = mockTools(weatherMocks(), [weather(real, { timeoutMs: 20 })]);
    expect(await told(tools, city("Timeout"))).toBe("Tool 'weather' timed out after 20ms.");
    expect(await tools[0].invoke(new RunContext(), city("Timeout"))).toBe(
      "Tool 'weather' timed out after 20ms.",
    );
    expect(real).not.toHaveBeenCalled();
  });

  test("outputSchema judges the scripted response", async () => {
    const withSky = (sky) =>
      mockTools(weatherMocks(), [weather(vi.fn(), { outputSchema: z.object({ sky }) })]);
    expect(await told(withSky(z.string()), city("Oslo"))).toBe('{"sky":"rain"}');
    await expect(told(withSky(z.number()), city("Oslo"))).rejects.toThrow("Invalid output");
  });

  test("guardrails see the scripted response", async () => {
    const refuse = async ({ output }) => ({
      behavior: { type: "rejectContent", message: `No ${output.sky}` },
    });
    const outputGuardrails = [{ name: "dry", run: refuse }];
    expect(
      await told(mockTools(weatherMocks(), [weather(vi.fn(), { outputGuardrails })]), city("Oslo")),
    ).toBe("No rain");
  });

  test("needsApproval gets parsed arguments, and the mocks are asked only once it is given", async () => {
    const mocks = weatherMocks();
    const needsApproval = async (_context, input) => input.city === "OSLO" && input.days === 1;
    const model = calling("weather", city("Oslo"));
    const agent = new Agent({
      name: "a",
      model,
      tools: mockTools(mocks, [weather(vi.fn(), { needsApproval })]),
    });
    const { state, interruptions } = await new Runner().run(agent, "Weather?");
    expect([interruptions.length, mocks.calls.length]).toEqual([1, 0]);
    state.approve(interruptions[0]);
    await new Runner().run(agent, state);
    expect(mocks.calls).toMatchObject([{ decision: { outcome: "case" } }]);
  });
});

test("sets name a tool as the model sees it", async () => {
  const mocks = createMocks([], { policy: {} });
  await told(
    mockTools(mocks, [weather(vi.fn(), { name: "get-weather.v1" })]),
    city("Oslo"),
    "get_weather_v1",
  );
  const spaced = toolNamespace({ name: "sky", description: "Above", tools: [weather(vi.fn())] });
  await run(
    observeCalls(mocks, calling("weather", city("Oslo"), { namespace: "sky" })),
    mockTools(mocks, spaced),
  );
  expect(mocks.calls.map((call) => call.tool)).toEqual(["get_weather_v1", "sky.weather"]);
  mocks.verify();
});

test("a tool with an invoke of its own, or an agent as a tool, does not run", async () => {
  const invoke = vi.fn();
  expect(await told(mockTools(weatherMocks(), [{ ...weather(vi.fn()), invoke }]), city("Oslo"))).toBe(
    '{"sky":"rain"}',
  );
  const model = new ScriptedModel();
  const expert = new Agent({ name: "weather", model }).asTool({
    toolName: "weather",
    toolDescription: "Knows",
  });
  expect(
    await told(mockTools(createMocks([], { policy: { text: "sun" } }), [expert]), '{"input":"Oslo?"}'),
  ).toBe("sun");
  expect([invoke.mock.calls, model.calls]).toEqual([[], []]);
});

test("a hosted tool is passed on, and one that would run here is refused", () => {
  const search = webSearchTool();
  expect(mockTools(weatherMocks(), [search])[0]).toBe(search);
  expect(() => mockTools(weatherMocks(), [shellTool({ shell: {} })])).toThrow('"shell" is a shell tool');
});

describe("a wrong type is journalled", () => {
  test("by a mocked tool alone", async () => {
    const mocks = weatherMocks();
    await told(mockTools(mocks, [weather(vi.fn())]), '{"city":5}');
    expect(() => mocks.verify()).toThrow('"weather" was refused');
  });

  test("by the observer alone, on a provider's models", async () => {
    const mocks = weatherMocks();
    const tools = [weather(vi.fn())];
    const model = calling("weather", '{"city":5}');
    const modelProvider = observeCalls(mocks, { getModel: () => model }, tools);
    await new Runner({ modelProvider }).run(new Agent({ name: "a", model: "any", tools }), "Weather?");
    expect(() => mocks.verify()).toThrow('"weather" was refused');
  });
});

test("a handoff is no unknown tool", async () => {
  const mocks = weatherMocks();
  const model = observeCalls(mocks, calling("transfer_to_b", "{}"));
  const agent = new Agent({ name: "a", model, handoffs: [new Agent({ name: "b", model })] });
  expect((await new Runner().run(agent, "Weather?")).lastAgent.name).toBe("b");
  expect(mocks.calls).toEqual([]);
  model.assertComplete();
});

test("a namespace may be put around tools that are mocked already", async () => {
  const mocks = createMocks([], { policy: {} });
  const tools = toolNamespace({
    name: "sky",
    description: "Above",
    tools: mockTools(mocks, [weather(vi.fn())]),
  });
  for (const args of [city("Oslo"), '{"city":5}'])
    await run(observeCalls(mocks, calling("weather", args, { namespace: "sky" }), tools), tools);
  expect(mocks.calls.map((call) => `${call.tool} ${call.decision.outcome}`)).toEqual([
    "sky.weather policy",
    "sky.weather blocked",
  ]);
});

describe("a client-side tool search", () => {
  const searching = () => {
    const providerData = { call_id: "s1", execution: "client" };
    const search = {
      type: "tool_search_call",
      id: "s1",
      status: "completed",
      arguments: { paths: ["weather"] },
      providerData,
    };
    return new ScriptedModel([
      [search],
      [functionCall("weather", city("Oslo"), { callId: "1" })],
      [assistantMessage("Done")],
    ]);
  };
  const finding = (execute) => toolSearchTool({ execution: "client", execute });

  test.each([
    ["a new tool", (real) => [finding(() => weather(real))]],
    [
      "a deferred tool",
      (real) => [
        finding(({ loadDefault }) => loadDefault(["weather"])),
        weather(real, { deferLoading: true }),
      ],
    ],
    [
      "the original of a deferred tool",
      (real, found = weather(real, { deferLoading: true })) => [finding(() => [found]), found],
    ],
  ])("loads %s as a mocked one", async (_name, tools) => {
    const [mocks, real] = [weatherMocks(), vi.fn()];
    await run(observeCalls(mocks, searching()), mockTools(mocks, tools(real)));
    expect(mocks.calls).toMatchObject([{ decision: { outcome: "case" } }]);
    expect(real).not.toHaveBeenCalled();
  });

  test("cannot load a tool that would run here", async () => {
    const tools = mockTools(weatherMocks(), [finding(() => shellTool({ shell: {} }))]);
    await expect(run(searching(), tools)).rejects.toThrow('"shell" is a shell tool');
  });
});

describe("an agent as a tool", () => {
  test("resumes from a saved state when it is live", async () => {
    const real = vi.fn(() => "sun");
    const tools = [weather(real, { needsApproval: true })];
    const expert = new Agent({
      name: "Expert",
      model: calling("weather", city("Oslo"), { callId: "2" }),
      tools,
    });
    const live = createMocks([], { policy: "live" });
    const mocked = mockTools(live, [expert.asTool({ toolName: "ask", toolDescription: "Knows" })]);
    const agent = new Agent({ name: "a", model: calling("ask", '{"input":"Oslo?"}'), tools: mocked });
    const state = await RunState.fromString(
      agent,
      (await new Runner().run(agent, "Weather?")).state.toString(),
    );
    state.approve(state.getInterruptions()[0]);
    expect((await new Runner().run(agent, state)).interruptions).toEqual([]);
    expect(real).toHaveBeenCalledOnce();
    expect(live.calls.map((call) => call.live.response)).toEqual([undefined, { text: "Done" }]);
  });

  test("stays mocked when on() is chained", () => {
    const [mocked] = mockTools(weatherMocks(), [
      new Agent({ name: "b" }).asTool({ toolDescription: "Knows" }),
    ]);
    expect(mocked.on("*", () => {})).toBe(mocked);
  });
});

test("the bytes of a live tool's image and file replay as the model saw them", async () => {
  const data = new Uint8Array([1, 2, 3]);
  const real = () => [
    { type: "image", image: { data, mediaType: "image/png" } },
    { type: "file", file: { data: Buffer.from(data), mediaType: "application/pdf", filename: "a.pdf" } },
  ];
  async function shown(mocks) {
    const model = calling("weather", city("Oslo"));
    await run(model, mockTools(mocks, [weather(real)]));
    return model.lastCall.request.input.at(-1).output;
  }
  const live = createMocks([], { policy: "live" });
  const first = await shown(live);
  expect(first.map(({ type }) => type)).toEqual(["input_image", "input_file"]);
  expect(await shown(createMocks(live.recording()))).toEqual(first);
});

test.each(['{"city":5}', '{"city":'])(
  "%s is journalled once, by two observers and a mocked tool",
  async (args) => {
    const mocks = weatherMocks();
    const tools = [weather(vi.fn(), { outputSchema: z.object({}), errorFunction: () => ({}) })];
    await run(
      observeCalls(mocks, observeCalls(mocks, calling("weather", args), tools), tools),
      mockTools(mocks, tools),
    );
    expect(mocks.calls).toMatchObject([{ rawArgs: args }]);
  },
);
