// Tells a request that goes on with a conversation from one that starts another.

import { member, scalars, type Span, stringAt } from "../../engine/spans.js";
import { langChainKind } from "./readers/langchain.js";

export function isHistory(items: Span[]): boolean {
  return items.some((item) => member(item, "role")?.source === '"user"' || langChainKind(item) === "human");
}

/** An id as long as those that providers issue, which two conversations do not share by chance. */
const UNIQUE_ID = /"(?:id|\w+_id|\w+Id)"\s*:\s*"[\w-]{16,}"/;
const NAMES_CALL = /"(tool_?calls?|tool[_-](use|call|result)|function_?call)/i;

/**
 * How many of `items` the request before them has shown already. It is 0 when they start another conversation.
 * A client may send a request again, add to it, and drop old messages or put a summary in their place.
 */
export function countRepeated(earlier: Span[], items: Span[]): number {
  let head = 0;
  while (head < earlier.length && isSameMessage(earlier[head] as Span, items[head])) head++;
  if (head === earlier.length) return head;

  // What a trimmed request kept ends with the last message of the request before.
  const end = items.findLastIndex((item) => isSameMessage(earlier.at(-1) as Span, item)) + 1;
  let start = end;
  while (start > head && isSameMessage(items[start - 1] as Span, earlier.at(start - 1 - end))) start--;
  const kept = items.slice(start, end).filter(({ source }) => NAMES_CALL.test(source));
  const summary = items.slice(head, start);
  if (kept.length === 0 || summary.some(({ source }) => NAMES_CALL.test(source))) return 0;
  return summary.length === 0 || kept.some(({ source }) => UNIQUE_ID.test(source)) ? end : 0;
}

/** From one request to the next, clients move cache marks, wrap text in blocks and rewrite the system prompt. */
function isSameMessage(a: Span, b: Span | undefined): boolean {
  return b !== undefined && (a.source === b.source || gist(a) === gist(b));
}

function gist(message: Span): string {
  if (/^(system|developer)$/.test(stringAt(message, "role") ?? "")) return "";
  const said = Array.from(scalars(message)).filter(
    ([{ name }, steps]) =>
      name !== "type" && !steps.some((step) => /^cache_?(control|point)$/i.test(String(step))),
  );
  return said.map(([{ source }]) => source).join();
}
