import { generateText, simulateReadableStream, stepCountIs, streamText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { schema } from "./shared.js";

const usage = { inputTokens: {}, outputTokens: {} };

/** Makes a call for each input, and then ends its turn. Like a real provider, it fails once the run is aborted. */
export function calling(toolName, ...inputs) {
  return giving(
    inputs.map((input, index) => ({ type: "tool-call", toolCallId: `${index + 1}`, toolName, input })),
  );
}

/** Gives these parts in its first turn, and nothing in its second. */
export function giving(parts) {
  const turns = [parts, []];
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

export const loop = { prompt: "Weather?", stopWhen: stepCountIs(3) };
export const weather = (execute, more) =>
  Object.freeze(tool({ description: "The sky", inputSchema: schema, execute, ...more }));

/** Both ways to run the loop. */
export const generators = [
  ["generateText", generateText],
  [
    "streamText",
    (settings) =>
      streamText(settings)
        .consumeStream()
        .then(() => settings.abortSignal?.throwIfAborted()),
  ],
];

/** What the model is told of its one call. */
export async function told(tools, input, { name = "weather", ...settings } = {}) {
  const model = calling(name, input);
  await generateText({ ...loop, model, tools, ...settings });
  return model.doGenerateCalls[1].prompt.at(-1).content[0].output;
}
