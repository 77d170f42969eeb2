// The items and events of OpenAI's Responses API, and the history of its Agents SDK.

import { compact, member, readSpans, type Span, spliced, stringAt, stringOf } from "../../../engine/spans.js";
import { jsonBody } from "../../../http/bodies.js";
import { call, failed, field, type Log, type Result, shown, type ToolEvent } from "../reader.js";

/** The logs whose current response has been streamed item by item. */
const streamed = new WeakSet<Log>();

export function openAiResponses(item: Span, log: Log): boolean {
  const id = stringOf(field(item, "call_id", "callId"));
  switch (stringAt(item, "type")) {
    case "function_call":
    case "custom_tool_call": {
      const tool = nameOf(item);
      return tool !== undefined && log.add(call(id, tool, field(item, "arguments", "input")));
    }
    case "function_call_output":
    case "custom_tool_call_output":
      return log.add({ id, tool: nameOf(item), result: shown(member(item, "output")) });
    case "function_call_result":
      return log.add({ id, tool: nameOf(item), result: agentsResult(member(item, "output")) });
    case "mcp_call":
      return log.add(mcpCall(item, member(item, "output")));
    case "hosted_tool_call": {
      // The Agents SDK keeps the provider's item in `providerData`, and moves its output out of there.
      const sent = member(item, "providerData");
      if (!sent || stringAt(sent, "type") !== "mcp_call") return log.add();
      return log.add(mcpCall(sent, member(item, "output")));
    }
    // A stream sends an item three times: empty, whole, and in the finished response.
    case "response.output_item.added":
      return true;
    case "response.output_item.done":
      streamed.add(log);
      return false;
    case "response.completed":
      return streamed.delete(log);
    default:
      return false;
  }
}

/** A tool in a namespace is `namespace.name`, as it is in a set. */
function nameOf(item: Span): string | undefined {
  const [namespace, name] = [stringAt(item, "namespace"), stringAt(item, "name")];
  return namespace && name && namespace !== name ? `${namespace}.${name}` : name;
}

function mcpCall(item: Span, output: Span | undefined): ToolEvent {
  const error = field(item, "error");
  return {
    ...call(stringAt(item, "id"), stringAt(item, "name"), member(item, "arguments")),
    server: stringAt(item, "server_label"),
    result: error ? failed(shown(error)) : output?.kind === "string" ? shown(output) : undefined,
  };
}

/** The SDK turns a tool's `image` into an `input_image` for the model. A replay must return what the tool did. */
function agentsResult(output: Span | undefined): Result {
  const result = shown(output);
  if (output?.kind !== "array" || result.format !== "json") return result;
  const text = compact(output);
  const types = readSpans(text)!.children.flatMap((block) => member(block, "type") ?? []);
  return jsonBody(
    spliced(
      text,
      types.map((type) => [type, type.source.replace(/^"input_/, '"')]),
    ),
  );
}
