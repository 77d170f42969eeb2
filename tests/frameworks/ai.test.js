import { asSchema, generateText, simulateReadableStream, stepCountIs, streamText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { mockTools, observeCalls } from "toolmock/ai";
import { describe, expect, test, vi } from "vitest";
import { behavesLikeTheRealTool, city, schema, weatherMocks } from "./shared.js";

const usage = { inputTokens: {}, outputTokens: {} };

/** Makes one call, and then ends its turn. Like a real provider, it fails once the run is aborted. */
function calling(toolName, input) {
  const turns = [[{ type: "tool-call", toolCallId: "1", toolName, input }], []];
  const turn = ({ abortSignal }) => {
    abortSignal?.throwIfAborted();
    const content = turns.shift();
    return {
      content,
      finishReason: { unified: content.length > 0 ? "tool-calls" : "stop" },
      usage,
      warnings: [],
    };
  };
  return new MockLanguageModelV3({
    doGenerate: async (options) => turn(options),
    doStream: async (options) => {
      const { content, finishReason } = turn(options);
      const chunks = [...content, { type: "finish", finishReason, usage }];
      return { stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) };
    },
  });
}

const loop = { prompt: "Weather?", stopWhen: stepCountIs(3) };
const weather = (execute, more) =>
  Object.freeze(tool({ description: "The sky", inputSchema: schema, execute, ...more }));

describe.each([
  ["generateText", generateText],
  [
    "streamText",
    (settings) =>
      streamText(settings)
        .consumeStream()
        .then(() => settings.abortSignal?.throwIfAborted()),
  ],
])("%s", (_name, generate) => {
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
  const { response } = await generateText({
    ...loop,
    model: calling("weather", city("Oslo")),
    tools: mocked,
  });
  expect(response.messages[1].content[0].output.value).toBe("sky: rain");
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
