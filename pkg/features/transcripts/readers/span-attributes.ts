// A span's attributes by their dotted names, however an exporter wrote them.

import { member, readSpans, type Span, stringAt, stringOf } from "../../../engine/spans.js";
import { field, itemsAt } from "../reader.js";

export type Attributes = Map<string, Span>;

/** OTLP lists keys with typed values. Other exporters write an object, flat or nested, or one column for each. */
export function attributesOf(span: Span): Attributes {
  const attributes: Attributes = new Map();
  function add(name: string, value: Span | undefined): void {
    if (!value || value.kind === "null") return;
    attributes.set(name, value);
    value.children.forEach((child, index) => add(`${name}.${child.name ?? index}`, child));
  }
  for (const { name = "", kind, children } of span.children) {
    if (name.startsWith("attributes.")) add(name.slice("attributes.".length), member(span, name));
    if (name !== "attributes") continue;
    for (const entry of children) {
      if (kind === "object") add(entry.name ?? "", entry);
      else add(stringAt(entry, "key") ?? "", readSpans(plainJson(member(entry, "value"))));
    }
  }
  return attributes;
}

/** OTLP's `AnyValue` as the JSON that it stands for. It writes a whole number as text, to keep every digit. */
function plainJson(value: Span | undefined): string {
  const [held] = value?.children ?? [];
  if (!held) return "null";
  const entries = itemsAt(held, "values");
  if (held.name?.startsWith("array")) return `[${entries.map(plainJson).join(",")}]`;
  if (held.name?.startsWith("kvlist")) {
    const members = entries.map(
      (entry) => `${field(entry, "key")?.source}:${plainJson(member(entry, "value"))}`,
    );
    return `{${members.join(",")}}`;
  }
  return (held.name?.startsWith("int") && stringOf(held)) || held.source;
}

/** Turns OpenInference's attributes, such as `llm.input_messages.0.message.role`, into OpenAI chat messages. */
export function flattenedMessages(attributes: Attributes, side: string): Span | undefined {
  const text = (name: string) => stringOf(attributes.get(name));
  const numbered = (list: string, needed: string): string[] => {
    const prefixes = [];
    while (attributes.has(`${list}.${prefixes.length}.${needed}`))
      prefixes.push(`${list}.${prefixes.length}`);
    return prefixes;
  };
  const messages = numbered(`llm.${side}_messages`, "message.role").map((at) => ({
    role: text(`${at}.message.role`),
    name: text(`${at}.message.name`),
    content: text(`${at}.message.content`) ?? text(`${at}.message.contents.0.message_content.text`),
    tool_call_id: text(`${at}.message.tool_call_id`),
    tool_calls: numbered(`${at}.message.tool_calls`, "tool_call.function.name").map((entry) => ({
      id: text(`${entry}.tool_call.id`),
      name: text(`${entry}.tool_call.function.name`),
      arguments: text(`${entry}.tool_call.function.arguments`),
    })),
  }));
  return messages.length > 0 ? readSpans(JSON.stringify(messages)) : undefined;
}
