// What toolmock knows of the answers of OpenAI, Anthropic, Gemini and Ollama: whether one is whole, and what it says.

import type { ModelAnswer, ModelEvent } from "../../engine/generated/types.js";
import { Redactor } from "../../redact/redactor.js";
import { notAnAnswer } from "../real/not-an-answer.js";
import { passingFailure } from "../recording/passing-failure.js";
import { readTranscript } from "../transcripts/transcript.js";

// oxlint-disable-next-line typescript/no-explicit-any -- a provider's JSON, read only through optional chains
type Message = any;

interface Provider {
  /** Whether the message is one of this provider's events. */
  sends(message: Message): unknown;
  /** Whether the event says that the model has finished. */
  ends(message: Message): unknown;
  /** The words of a whole answer, or of one event. */
  text(message: Message): unknown;
}

const PROVIDERS: Record<string, Provider> = {
  openAiChat: {
    sends: (message) => message.choices,
    ends: (message) => message.choices?.[0]?.finish_reason,
    text: (message) => (message.choices?.[0]?.message ?? message.choices?.[0]?.delta)?.content,
  },
  openAiResponses: {
    sends: (message) => String(message.type).startsWith("response."),
    ends: (message) => message.type === "response.completed" || message.type === "response.incomplete",
    text: (message) =>
      message.type === "response.output_text.delta"
        ? message.delta
        : textOf(listed(message.output).flatMap((item) => (item?.type === "message" ? item.content : []))),
  },
  anthropic: {
    sends: (message) => message.type === "message_start",
    ends: (message) => message.type === "message_stop",
    text: (message) => message.delta?.text ?? textOf(message.content),
  },
  gemini: {
    sends: (message) => message.candidates,
    ends: (message) => message.candidates?.[0]?.finishReason,
    text: (message) => textOf(message.candidates?.[0]?.content?.parts),
  },
  ollama: {
    sends: (message) => message.done === false,
    ends: (message) => message.done,
    text: (message) => message.message?.content,
  },
};

/** Some providers refuse a key, or an account without credit, with status 400. */
const ABOUT_THE_ACCOUNT = /api[ _-]?key|credit|billing|quota|location is not supported/i;

/** A client may stop reading at such an event, before the stream has closed. */
export function isLastEvent({ event = "", data }: ModelEvent): boolean {
  return data === "[DONE]" || ["message_stop", "response.completed", "response.incomplete"].includes(event);
}

function listed(value: unknown): Message[] {
  return Array.isArray(value) ? value : [];
}

function textOf(blocks: unknown): string {
  return listed(blocks)
    .map((block) => (block?.thought ? "" : (block?.text ?? "")))
    .join("");
}

/** Undefined for text that starts as JSON and is none, and an empty object for any other text that is no JSON. */
function parsed(text: string): Message {
  try {
    return Object(JSON.parse(text));
  } catch {
    return /^\s*(\{|\[\s*\{)/.test(text) ? undefined : {};
  }
}

/** Names what the answer is, if asking again might give a better one. A recording must not keep it then. */
export function reasonNotToKeep({ status, headers, text, events }: ModelAnswer): string | undefined {
  const failure = passingFailure({ status });
  if (failure) return failure;
  if (status >= 400) {
    const isAboutRequest = [400, 413, 422].includes(status) && !ABOUT_THE_ACCOUNT.test(text ?? "");
    return isAboutRequest ? undefined : `a refusal (status ${status})`;
  }
  if (events) return streamFailure(events.map(({ data }) => data));
  if (text === undefined) return undefined;
  const message = parsed(text);
  const isJson = headers.some(([name, value]) => name === "content-type" && value.includes("json"));
  if (isJson && status === 200 && (!message || text === "")) return "an answer that was cut short";
  return message?.error
    ? "an error body"
    : notAnAnswer({ status, headers: Object.fromEntries(headers), text });
}

function streamFailure(events: readonly string[]): string | undefined {
  const messages = events.map(parsed).filter((message) => message !== undefined);
  if (
    messages.some(
      (message) => message.error || message.type === "error" || message.type === "response.failed",
    )
  )
    return "a stream that ended in an error";
  const provider = Object.values(PROVIDERS).find(({ sends }) => messages.some(sends));
  const last = events.at(-1);
  const hasEnded = provider ? messages.some(provider.ends) : last !== undefined;
  return last === "[DONE]" || (hasEnded && parsed(last!)) ? undefined : "a stream that was cut short";
}

/** What a timeline shows of an answer: the tools that it calls, or else its words without `secrets`. */
export function summaryOf({ status, text = "", events }: ModelAnswer, secrets: readonly string[]): string {
  if (status >= 300) return `status ${status}`;
  const texts = events?.map(({ data }) => data) ?? [text];
  const tools = toolsCalledIn(texts);
  if (tools.length > 0) return `calls ${tools.join(", ")}`;
  const messages = texts.map(parsed).filter(Boolean);
  for (const provider of Object.values(PROVIDERS)) {
    const pieces = messages.map(provider.text).filter((piece) => typeof piece === "string");
    if (pieces.some(Boolean)) return JSON.stringify(new Redactor({ secrets }).withoutKnown(pieces.join("")));
  }
  return "answers";
}

function toolsCalledIn(texts: readonly string[]): string[] {
  // Most of a stream's events are only words, and the transcript readers would take long over them.
  const messages = texts.filter((text) => /call|tool_?use/i.test(text)).map(parsed);
  try {
    return readTranscript(messages).calls.map(({ tool }) => tool);
  } catch {
    // The provider is none that the transcript readers know.
    return [];
  }
}

/** Whether a request that names no host, as one to `serveMocks` does, is surely meant for a model. */
export function asksAModel(path: string, body: string): boolean {
  const message = parsed(body);
  if (/\/(models|deployments)\//.test(path) && (message?.contents || message?.messages)) return true;
  return (
    typeof message?.model === "string" && ["messages", "input", "prompt"].some((name) => name in message)
  );
}
