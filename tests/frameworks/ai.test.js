import { asSchema, generateText, jsonSchema, streamText, tool } from "ai";
import { createMocks } from "toolmock";
import { mockTools, observeCalls } from "toolmock/ai";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { calling, generators, giving, loop, told, weather } from "./ai-support.js";
import { behavesLikeTheRealTool, city, hostedMcp, schema, weatherMocks } from "./shared.js";

describe.each(generators)("%s", (_name, generate) => {
  behavesLikeTheRealTool(async (mocks, real, name, args, { signal, options } = {}) => {
    const model = calling(name, args);
    const tools = { weather: weather(real) };
    const mocked = mocks && { tools: mockTools(mocks, tools, options), onStepFinish: observeCalls(mocks) };
    await generate({ ...loop, model, tools, abortSignal: signal, ...mocked });
    const { prompt, tools: offered } = [...model.doGenerateCalls, ...model.doStreamCalls][1];
    return { offered, output: prompt.at(-1).content[0].output };
  });
});

test("the user's tools are left as they were, and the copies keep the rest", async () => {
  const real = vi.fn(() => "real");
  const toModelOutput = ({ output }) => ({ type: "text", value: `sky: ${output.sky}` });
  const tools = Object.freeze({
    weather: weather(real, { toModelOutput }),
    ask: tool({ inputSchema: schema }),
  });
  const mocked = mockTools(weatherMocks(), tools);
  expect(tools.weather.execute).toBe(real);
  expect(mocked.ask).toBe(tools.ask);
  expect(await asSchema(mocked.weather.inputSchema).jsonSchema).toEqual(await asSchema(schema).jsonSchema);
  expect(await told(mocked, city("Oslo"))).toEqual({ type: "text", value: "sky: rain" });
});

test("a call that was repaired is no failure", async () => {
  const mocks = weatherMocks();
  await generateText({
    ...loop,
    model: calling("weather", "{oops"),
    tools: mockTools(mocks, { weather: weather(vi.fn()) }),
    onStepFinish: observeCalls(mocks),
    experimental_repairToolCall: ({ toolCall }) => ({ ...toolCall, input: city("Oslo") }),
  });
  expect(mocks.calls).toMatchObject([{ decision: { outcome: "case" } }]);
});

test("a live tool that streams still does", async () => {
  const mocks = weatherMocks({ policy: "live" });
  const tools = mockTools(mocks, {
    weather: weather(async function* () {
      yield "looking";
      yield "sun";
    }),
  });
  const outputs = [];
  for await (const part of streamText({ ...loop, model: calling("weather", city("Rome")), tools })
    .fullStream) {
    if (part.type === "tool-result") outputs.push(part.output);
  }
  expect(outputs).toEqual(["looking", "sun", "sun"]);
  expect(mocks.calls[0].live).toMatchObject({ ok: true, response: { text: "sun" } });
});

test("a list or a single tool, which has no name, is refused", () => {
  expect(() => mockTools(weatherMocks(), [weather(vi.fn())])).toThrow("an object of tools by name");
  expect(() => mockTools(weatherMocks(), weather(vi.fn()))).toThrow("an object of tools by name");
});

test.each(generators)(
  "%s: the journal has what was sent, whatever the schema makes of it",
  async (_name, generate) => {
    const inPlace = (value) => ({ success: true, value: Object.assign(value, { city: "changed" }) });
    for (const inputSchema of [
      schema.transform((input) => input.city),
      jsonSchema({}, { validate: inPlace }),
    ]) {
      const mocks = createMocks([], { policy: {} });
      const sent = ["oslo", "Rome", "Oslo"].map(city);
      const tools = mockTools(mocks, { weather: weather(vi.fn(), { inputSchema }) });
      await generate({ ...loop, model: calling("weather", ...sent), tools });
      expect(mocks.calls.map((call) => call.rawArgs)).toEqual(sent);
    }
  },
);

test("a call that waited for approval is journalled as it was sent", async () => {
  const mocks = weatherMocks();
  const tools = mockTools(mocks, { weather: weather(vi.fn(), { needsApproval: true }) });
  const model = calling("weather", city("Oslo"));
  const { content, response } = await generateText({ ...loop, model, tools });
  expect(mocks.calls).toEqual([]);
  const approval = { type: "tool-approval-response", approvalId: content.at(-1).approvalId, approved: true };
  const messages = structuredClone([...response.messages, { role: "tool", content: [approval] }]);
  await generateText({ model, tools, messages });
  expect(mocks.calls).toMatchObject([{ rawArgs: city("Oslo"), decision: { outcome: "case" } }]);
});

test("an instance of a class keeps its class, its methods and their private fields", async () => {
  class Weather {
    inputSchema = z.object({ city: z.string() });
    #label = "sky";
    get description() {
      return this.#label;
    }
    execute() {}
    toModelOutput({ output }) {
      return { type: "text", value: `${this.#label}: ${output.sky}` };
    }
  }
  const tools = mockTools(weatherMocks(), { weather: new Weather() });
  expect(tools.weather).toBeInstanceOf(Weather);
  expect(tools.weather.description).toBe("sky");
  expect((await told(tools, city("Oslo"))).value).toBe("sky: rain");
});

test.each([
  ["mockTools", (mocks, real) => mockTools(mocks, { weather: weather(real) })],
  ["fn", (mocks, real) => ({ weather: weather(mocks.fn("weather", real)) })],
])("%s records the last value that a live tool yielded, not the one it returned", async (_name, bind) => {
  async function* real() {
    yield "looking";
    yield "sun";
    return "finished";
  }
  const live = createMocks([], { policy: "live" });
  expect((await told(bind(live, real), city("Rome"))).value).toBe("sun");
  expect((await told(bind(createMocks(live.recording()), vi.fn()), city("Rome"))).value).toBe("sun");
});

test("a refusal that two observers see is journalled once", async () => {
  const mocks = weatherMocks();
  const onStepFinish = (step) =>
    [observeCalls(mocks), observeCalls(mocks)].forEach((observe) => observe(step));
  await generateText({ ...loop, model: calling("wether", "{}", "{}"), tools: {}, onStepFinish });
  expect(mocks.calls.map((call) => call.tool)).toEqual(["wether", "wether"]);
});

/** With this, SDK 7 has no other way to tell an observer of steps. */
const unheard = { telemetry: { isEnabled: false } };

test("an observer that is never called fails verify() once a model has called a tool", async () => {
  const mocks = weatherMocks();
  const tools = mockTools(mocks, { weather: weather(vi.fn()) });
  const observer = observeCalls(mocks);
  await tools.weather.execute({ city: "Oslo" }, {});
  mocks.verify();
  await told(tools, city("Oslo"), unheard);
  expect(() => mocks.verify()).toThrow("never called, so any call that the SDK refused went unseen");
  await told(tools, city(7), unheard);
  expect(() => mocks.verify()).toThrow('never called, and the schema of "weather" refused a call');

  mocks.reset();
  await told(tools, city("Oslo"), { ...unheard, onStepFinish: observer });
  mocks.verify();
});

test("a run that is aborted before its step ends is not blamed on the observer", async () => {
  const [mocks, controller] = [weatherMocks(), new AbortController()];
  const onInputAvailable = () => controller.abort();
  const tools = mockTools(mocks, { weather: weather(vi.fn(), { onInputAvailable }) });
  observeCalls(mocks);
  const run = told(tools, city("Oslo"), { ...unheard, abortSignal: controller.signal });
  await expect(run).rejects.toThrow("abort");
  mocks.verify({ allowNoCalls: true });
});

describe.each(generators)("%s: verify() fails for a mocked tool", (_name, generate) => {
  async function verdict(mocks, model, tools) {
    await generate({ ...loop, model, tools, onStepFinish: observeCalls(mocks) });
    return () => mocks.verify({ allowNoCalls: true });
  }

  test.each([
    ["returns", () => "real", {}],
    ["throws", () => Promise.reject(new Error("down")), {}],
    ["waits for approval", () => "real", { needsApproval: true }],
  ])("that was left unwrapped, and %s", async (_kind, execute, more) => {
    const mocks = weatherMocks();
    const run = (tools) => verdict(mocks, calling("weather", city("Oslo")), tools);
    const tools = { weather: weather(execute, more) };
    (await run(mockTools(mocks, tools)))();
    expect(await run(tools)).toThrow('"weather" is mocked, but');
  });

  test.each(["weather", "mcp.weather"])("that the provider ran as %s", async (toolName) => {
    const call = { toolCallId: "1", toolName, providerExecuted: true, dynamic: true };
    const model = giving([
      { type: "tool-call", input: "{}", ...call },
      { type: "tool-result", result: "sun", ...call },
    ]);
    expect(await verdict(weatherMocks(), model, {})).toThrow("provider ran the real tool");
  });
});

test("a tool that is built on mocks.fn, or that the mocks lack, needs no wrapping", async () => {
  const mocks = weatherMocks();
  const fn = mocks.fn("weather");
  const tools = {
    ...mockTools(mocks, { other: weather(vi.fn()) }),
    weather: weather(() => fn({ city: "Oslo" })),
    add: weather(() => 3),
  };
  const onStepFinish = observeCalls(mocks);
  expect((await told(tools, city("Oslo"), { onStepFinish })).value).toEqual({ sky: "rain" });
  expect((await told(tools, city("Oslo"), { onStepFinish, name: "add" })).value).toBe(3);
  mocks.verify();
});

test("mockTools refuses a hosted MCP server that is not live, and a provider's tool that is mocked", () => {
  const mocks = weatherMocks({ policies: { search: "live" } });
  for (const allowed of [undefined, ["weather"], { readOnly: true }])
    expect(() => mockTools(mocks, { mcp: hostedMcp(allowed) })).toThrow('"sky" is a hosted MCP server');
  const builtIn = { ...hostedMcp(), id: "openai.web_search" };
  expect(() => mockTools(mocks, { weather: builtIn })).toThrow("no mock can answer");
  const passed = { mcp: hostedMcp({ toolNames: ["search"] }), web: builtIn };
  expect(mockTools(mocks, passed)).toEqual(passed);
});
