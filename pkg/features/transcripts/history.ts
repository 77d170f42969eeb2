// Tells a request that goes on with a conversation from one that starts another.

import { member, scalars, type Span, stringAt } from "../../engine/spans.js";
import { langChainKind } from "./readers/langchain.js";

export function isHistory(items: Span[]): boolean {
  return items.some((item) => member(item, "role")?.source === '"user"' || langChainKind(item) === "human");
}

/** Whether `items` is `earlier` with more after it. */
export function continues(earlier: Span[], items: Span[]): boolean {
  return items.length > earlier.length && earlier.every((item, index) => isSameMessage(item, items[index]));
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
