// The SDK carries parsed values, in which a big number is already rounded. So the text of each is kept beside it.

import { randomUUID } from "node:crypto";
import { unlessItThrows } from "../../base/errors.js";
import { parseJson, toJsonText } from "../../base/json-text.js";
import { member, readSpans, type Span } from "../../engine/spans.js";
import { type Message, messagesIn } from "./rpc.js";

const texts = new WeakMap<object, string>();

/** Text that came in place of a message, and is not JSON. */
export class Unreadable {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** Parses a message or a batch, and remembers the text of arguments, results and errors. It may give `Unreadable`. */
export function parseMessage(text: string): unknown {
  const input = parseJson(text);
  if (input === undefined) return new Unreadable(text);
  // If the wasm has crashed, the message goes on without spans, so that its call is still journalled and answered.
  const root = unlessItThrows(() => readSpans(text));
  for (const [index, { params, result, error }] of messagesIn(input).entries()) {
    const span = Array.isArray(input) ? root?.children[index] : root;
    remember(params?.arguments, member(member(span, "params"), "arguments"));
    remember(error, member(span, "error"));
    remember(result, member(span, "result"));
    remember(result?.structuredContent, member(member(span, "result"), "structuredContent"));
  }
  return input;
}

function remember(value: unknown, span: Pick<Span, "source"> | undefined): void {
  if (typeof value === "object" && value !== null && span) texts.set(value, span.source);
}

/** The JSON that a value was parsed from, if it was parsed here. */
export function textAsSent(value: unknown): string | undefined {
  return texts.get(value as object);
}

export function argumentsAsSent(args: unknown): string {
  return textAsSent(args) ?? toJsonText(args ?? {}, "The arguments");
}

/** Parses JSON that `messageText` is to write as it is spelled here. */
export function parseExactly(source: string): unknown {
  const value: unknown = JSON.parse(source);
  remember(value, { source });
  return value;
}

/** Writes a message or a batch on one line, with each remembered value in its original text. */
export function messageText(message: Message | Message[]): string {
  const mark = randomUUID();
  const exact: string[] = [];
  const marked = JSON.stringify(message, (_key, value: unknown) => {
    const text = textAsSent(value);
    if (text === undefined) return value;
    exact.push(text.replaceAll(/[\r\n]/g, ""));
    return mark;
  });
  return marked.replaceAll(`"${mark}"`, () => exact.shift() ?? "");
}
