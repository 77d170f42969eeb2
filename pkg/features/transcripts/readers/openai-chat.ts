// OpenAI's chat messages and chunks, which many other APIs and frameworks also write.

import { member, type Span, stringAt, stringOf } from "../../../engine/spans.js";
import { call, failed, field, itemsAt, type Log, shown, type ToolEvent } from "../reader.js";

export function openAiChat(item: Span, log: Log): boolean {
  const pieces = entriesOf(member(item, "delta"));
  for (const piece of pieces) {
    const inner = innerOf(piece);
    log.streams.add(`${member(item, "index")?.source}/${member(piece, "index")?.source}`, {
      id: stringAt(piece, "id"),
      tool: stringAt(inner, "name"),
      args: stringOf(field(inner, "arguments", "input")),
    });
  }
  if (pieces.length > 0) return true;
  const events = resultsOf(item) ?? entriesOf(item).map(chatCall);
  return events.some(({ tool, result }) => tool || result) && log.add(...events);
}

/** An entry of `tool_calls`. */
export function chatCall(entry: Span): ToolEvent {
  const inner = innerOf(entry);
  return call(stringAt(entry, "id"), stringAt(inner, "name"), field(inner, "arguments", "input", "args"));
}

function entriesOf(message: Span | undefined): Span[] {
  const listed = itemsAt(message, "tool_calls");
  const legacy = member(message, "function_call");
  return listed.length === 0 && legacy?.kind === "object" ? [legacy] : listed;
}

function innerOf(entry: Span): Span {
  return field(entry, "function", "custom") ?? entry;
}

/** A tool message names its call by an id, by a list of ids, or only by its order. */
function resultsOf(message: Span): ToolEvent[] | undefined {
  const role = stringAt(message, "role");
  const content = member(message, "content");
  const single = field(message, "tool_call_id");
  const ids = single ? [single] : role === "tool" ? itemsAt(message, "tool_call_ids") : [];
  const isResult = ids.length > 0 || role === "function" || (role === "tool" && content?.kind === "string");
  if (!content || !isResult) return undefined;
  const tool = stringOf(field(message, "name", "tool_name"));
  const isError = stringAt(message, "status") === "error";
  const hasOneEach = ids.length > 1 && content.kind === "array" && content.children.length === ids.length;
  return (ids.length > 0 ? ids : [undefined]).map((id, index) => ({
    id: stringOf(id),
    tool,
    result: failed(shown(hasOneEach ? content.children[index] : content), isError),
  }));
}
