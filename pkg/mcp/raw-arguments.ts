// The SDK hands over parsed arguments, in which a big number is already rounded. Matching needs them as sent.

import { toJsonText } from "../core/json-text.js";
import { member, readSpans } from "../record/spans.js";

const texts = new WeakMap<object, string>();

/** Parses a JSON-RPC message, and remembers the text of its arguments. */
export function parseMessage(text: string): unknown {
  const message = JSON.parse(text) as { params?: { arguments?: unknown } } | null;
  const args = message?.params?.arguments;
  if (typeof args === "object" && args !== null) {
    const source = member(member(readSpans(text), "params"), "arguments")?.source;
    if (source !== undefined) texts.set(args, source);
  }
  return message;
}

export function argumentsAsSent(args: unknown): string {
  return texts.get(args as object) ?? toJsonText(args ?? {}, "The arguments");
}
