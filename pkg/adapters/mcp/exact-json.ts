// The SDK carries parsed values, in which a big number is already rounded. So the text of each is kept beside it.

import { randomUUID } from "node:crypto";
import { toJsonText } from "../../base/json-text.js";
import { member, readSpans } from "../../engine/spans.js";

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

/** Parses a JSON object that `messageText` is to write as it is spelled here. */
export function parseExactly(text: string): object {
  const value = JSON.parse(text) as object;
  texts.set(value, text);
  return value;
}

/** A JSON-RPC message on one line. */
export function messageText(message: object): string {
  const structured = (message as { result?: { structuredContent?: object } }).result?.structuredContent;
  const exact = structured && texts.get(structured);
  if (exact === undefined) return JSON.stringify(message);
  const mark = randomUUID();
  const marked = JSON.stringify(message, (_key, value: unknown) => (value === structured ? mark : value));
  return marked.replace(`"${mark}"`, () => exact.replaceAll(/[\r\n]/g, ""));
}
