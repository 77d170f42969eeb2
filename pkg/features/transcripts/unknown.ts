// Looks at the items that no reader took, so that a call in an unknown form is reported and not silently missed.

import { type Span, stringAt, stringOf } from "../../engine/spans.js";
import { field } from "./reader.js";

const CALL_WORDS = /(tool|function)[-_ ]?(call|use|invocation|request)s?$/i;
/** OpenAI's built-in tools that the agent's own code carries out. */
const CLIENT_CALLS = /^(computer|shell|local_shell|apply_patch)_call$/;
const PROVIDERS_CALLS = /^(server|hosted)_/;
const MESSAGE_TYPES = /^(message|text|output_text|reasoning)\b|^(response|message|content_block)[._]/;
const MESSAGE_LISTS = /^(messages|contents|steps|history|input|output|traj|runs)$/;

/** Whether the item is a message, a model's answer or a piece of an answer. */
export function isMessage(item: Span): boolean {
  return (
    stringAt(item, "role") !== undefined ||
    MESSAGE_TYPES.test(stringAt(item, "type") ?? "") ||
    field(item, "choices", "candidates", "parts")?.kind === "array" ||
    field(item, "finishReason", "stopReason") !== undefined
  );
}

/** Whether the item is an empty list under a name that holds a run's messages. */
export function isEmptyRun({ name = "", kind, children }: Span): boolean {
  return kind === "array" && children.length === 0 && MESSAGE_LISTS.test(name);
}

/** Describes the item for a warning, if its type or its member's name says that it is a call. */
export function callInDisguise(item: Span): string | undefined {
  const type = stringOf(field(item, "type", "kind", "part_kind")) ?? "";
  if (PROVIDERS_CALLS.test(type)) return undefined;
  if (CALL_WORDS.test(type) || CLIENT_CALLS.test(type)) return `an item of the type ${JSON.stringify(type)}`;
  if (!CALL_WORDS.test(item.name ?? "")) return undefined;
  const namesTool = (entry: Span) =>
    stringOf(field(field(entry, "function") ?? entry, "name", "tool", "toolName", "tool_name"));
  return (item.kind === "array" ? item.children : [item]).some(namesTool)
    ? `the member ${JSON.stringify(item.name)}`
    : undefined;
}

/** Whether the item is a model's answer that ended in order to call a tool. */
export function stoppedForCall(item: Span): boolean {
  const reason = field(item, "finish_reason", "finishReason", "stop_reason", "stopReason");
  return CALL_WORDS.test(stringOf(reason) ?? "");
}
