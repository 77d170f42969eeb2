// What LangChain adds to OpenAI's chat messages: chunks, invalid calls, artifacts and the events of a run.

import { compact, member, type Span, stringAt, stringOf } from "../../../engine/spans.js";
import { jsonBody } from "../../../http/bodies.js";
import { failed, field, itemsAt, type Log, type Result, shown } from "../reader.js";
import { chatCall } from "./openai-chat.js";

export function langChain(item: Span, log: Log): boolean {
  const event = stringAt(item, "event");
  if (event?.startsWith("on_") && member(item, "run_id")) return runEvent(event, member(item, "data"), log);
  if (langChainKind(item)) log.add();
  // A stream in several modes sends each message once for each mode. As a new turn, it repeats the calls that still wait.
  if (
    langChainKind(item) === "ai" &&
    itemsAt(field(item, "kwargs", "data") ?? item, "tool_call_chunks").length === 0
  )
    log.nextTurn();

  // A chunk's `tool_calls` are only guesses at its unfinished arguments.
  const pieces = itemsAt(item, "tool_call_chunks");
  for (const piece of pieces) {
    const [id, tool, args] = ["id", "name", "args"].map((name) => stringAt(piece, name));
    log.streams.add(member(piece, "index")?.source, { id, tool, args });
  }
  if (pieces.length > 0) return true;

  const invalid = itemsAt(item, "invalid_tool_calls");
  if (invalid.length > 0) return log.add(...[...itemsAt(item, "tool_calls"), ...invalid].map(chatCall));
  const message = field(item, "artifact") && toolMessageIn(item);
  return message ? log.add({ ...message, tool: stringAt(item, "name") }) : false;
}

/** `streamEvents` repeats each message in the events of every chain around it. */
function runEvent(event: string, data: Span | undefined, log: Log): true {
  if (event === "on_chat_model_stream") return log.visit(member(data, "chunk"));
  if (event !== "on_chat_model_end" && event !== "on_tool_end") return true;
  log.streams.end();
  log.nextTurn();
  return log.visit(member(data, "output"));
}

/** A message's kind, such as "human" or "ai". LangChain serialises it as a class name or as `type`. */
export function langChainKind(item: Span): string | undefined {
  const named = member(item, "lc") ? stringOf(itemsAt(item, "id").at(-1)) : stringAt(item, "type");
  return /^(human|ai|system)(message(chunk)?)?$/i.exec(named ?? "")?.[1]?.toLowerCase();
}

/** A `ToolMessage`, in any of the ways that one is serialised. Its artifact is stored as `mockTools` takes it. */
export function toolMessageIn(value: Span | undefined): { id: string; result: Result } | undefined {
  const message = field(value, "kwargs", "data") ?? value;
  const [id, content] = [stringAt(message, "tool_call_id"), member(message, "content")];
  if (id === undefined || !content) return undefined;
  const artifact = field(message, "artifact");
  const result = artifact
    ? jsonBody(`{"content":${compact(content)},"artifact":${compact(artifact)}}`)
    : shown(content);
  return { id, result: failed(result, stringAt(message, "status") === "error") };
}
