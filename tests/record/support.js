import { createMocks, importTranscript } from "toolmock";

/** An OpenAI chat transcript with a turn for each `[tool, args, result]`. Values that are not text go as JSON. */
export function chat(...calls) {
  const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  return calls.flatMap(([name, args, result], index) => [
    {
      role: "assistant",
      tool_calls: [{ id: `c${index}`, type: "function", function: { name, arguments: asText(args) } }],
    },
    ...(result === undefined ? [] : [{ role: "tool", tool_call_id: `c${index}`, content: asText(result) }]),
  ]);
}

/** Imports, and loads the set as it would come back from a file. */
export function imported(messages, options) {
  const [removed, warnings] = [[], []];
  const listeners = { onRedact: (one) => removed.push(one), onWarning: (one) => warnings.push(one) };
  const set = importTranscript(messages, { ...listeners, ...options });
  const written = JSON.stringify(set);
  const mocks = createMocks(written);
  const body = (tool, args) => mocks.call(tool, args).response?.body;
  return { set, written, mocks, body, removed, warnings };
}
