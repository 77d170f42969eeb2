import { MockLanguageModelV3 } from "ai/test";

/** A model that makes the given `[tool, arguments]` calls, one a turn, and then stops. */
export function scriptedModel(...calls) {
  const turns = calls.map(([toolName, args], index) => ({
    type: "tool-call",
    toolCallId: `call-${index}`,
    toolName,
    input: JSON.stringify(args),
  }));
  return new MockLanguageModelV3({
    async doGenerate() {
      const call = turns.shift();
      return {
        content: [call ?? { type: "text", text: "Done." }],
        finishReason: { unified: call ? "tool-calls" : "stop" },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      };
    },
  });
}
