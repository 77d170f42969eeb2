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
  /** Whether a stream's events show that the model has finished, and that nothing is missing. */
  isWhole(messages: Message[]): boolean;
  /** The words of a whole answer, or of one event. */
  text(message: Message): unknown;
}

const LAST_EVENTS = ["message_stop", "response.completed", "response.incomplete"];

const PROVIDERS: Record<string, Provider> = {
  openAiChat: {
    sends: (message) => message.choices,
    // A null `usage` announces a last chunk that has the figures.
    isWhole: (messages) =>
      haveAllFinished(messages, "choices", "finish_reason") &&
      (messages.some(({ usage }) => usage) || messages.every(({ usage }) => usage !== null)),
    text: (message) => (message.choices?.[0]?.message ?? message.choices?.[0]?.delta)?.content,
  },
  openAiResponses: {
    sends: (message) => String(message.type).startsWith("response."),
    isWhole: (messages) => messages.some(({ type }) => LAST_EVENTS.includes(type)),
    text: (message) =>
      message.type === "response.output_text.delta"
        ? message.delta
        : textOf(listed(message.output).flatMap((item) => (item?.type === "message" ? item.content : []))),
  },
  anthropic: {
    sends: (message) => message.type === "message_start",
    isWhole: (messages) => messages.some(({ type }) => LAST_EVENTS.includes(type)),
    text: (message) => message.delta?.text ?? textOf(message.content),
  },
  gemini: {
    sends: (message) => message.candidates ?? message.usageMetadata,
    isWhole: (messages) =>
      haveAllFinished(messages, "candidates", "finishReason") ||
      messages.some(({ promptFeedback }) => promptFeedback?.blockReason),
    text: (message) => textOf(message.candidates?.[0]?.content?.parts),
  },
  geminiInteractions: {
    sends: (message) => message.event_type === "interaction.created",
    isWhole: (messages) => messages.some(({ event_type }) => event_type === "interaction.completed"),
    text: (message) => message.delta?.text,
  },
  ollama: {
    sends: (message) => message.done === false,
    isWhole: (messages) => messages.some(({ done }) => done),
    text: (message) => message.message?.content,
  },
};

/** Some providers refuse a key, or an account without credit, with status 400. */
const ABOUT_THE_ACCOUNT =
  /api[ _-]?key|credit|billing|quota|usage limit|must be verified|location is not supported/i;
/** A replayed turn hands on signed thinking or a response's id, which the real model may no longer accept. */
const ABOUT_A_REPLAYED_TURN =
  /signature\W+in\W+thinking|thinking\W+blocks.*cannot be modified|thought signature|invalid_encrypted_content|previous_response_not_found/i;

/** A client may stop reading at such an event, before the stream has closed. */
export function isLastEvent({ event = "", data }: ModelEvent): boolean {
  return data === "[DONE]" || LAST_EVENTS.includes(event);
}

/** A request may ask for several answers, whose pieces come mixed. Gemini leaves out an index of 0. */
function haveAllFinished(messages: Message[], listName: string, reasonName: string): boolean {
  const finished = new Map<unknown, unknown>();
  for (const piece of messages.flatMap((message) => listed(message[listName]))) {
    const index = piece?.index ?? 0;
    finished.set(index, finished.get(index) || piece?.[reasonName]);
  }
  return finished.size > 0 && [...finished.values()].every(Boolean);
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
    return /^\s*(\{|\[\s*(\{|$))/.test(text) ? undefined : {};
  }
}

/** Names what the answer is, if asking again might give a better one. A recording must not keep it then. */
export function reasonNotToKeep({ status, headers, text, base64, events }: ModelAnswer): string | undefined {
  const failure = passingFailure({ status });
  if (failure) return failure;
  if (status >= 400) {
    if (ABOUT_A_REPLAYED_TURN.test(text ?? ""))
      return "a refusal of what an earlier turn said. If that turn was replayed, run the test with TOOLMOCK_RECORD=all";
    const isAboutRequest = [400, 413, 422].includes(status) && !ABOUT_THE_ACCOUNT.test(text ?? "");
    return isAboutRequest ? undefined : `a refusal (status ${status})`;
  }
  if (events) return streamFailure(events);
  const type = new Headers(headers).get("content-type") ?? "";
  // Text is taken for bytes when it ends in the middle of a character.
  if (base64 && /json|event-stream/i.test(type)) return "an answer that was cut short";
  if (text === undefined) return undefined;
  const message = parsed(text);
  if (type.includes("json") && status === 200 && (!message || text === ""))
    return "an answer that was cut short";
  return message?.error
    ? "an error body"
    : notAnAnswer({ status, headers: Object.fromEntries(headers), text });
}

function streamFailure(events: readonly ModelEvent[]): string | undefined {
  const messages = messagesOf(events);
  const isError = (message: Message) => message.error || ["error", "response.failed"].includes(message.type);
  if (messages.some(isError) || events.some(({ event }) => event === "error"))
    return "a stream that ended in an error";
  const last = events.at(-1)?.data;
  const provider = providerOf(messages);
  // Some servers that imitate the chat API give no reason for finishing, and only close with this word.
  if (last === "[DONE]" && provider === PROVIDERS.openAiChat) return undefined;
  const isWhole = provider ? provider.isWhole(messages) : messages.some(({ type }) => type !== "ping");
  return isWhole && parsed(last!) ? undefined : "a stream that was cut short";
}

function messagesOf(events: readonly ModelEvent[]): Message[] {
  return events.map(({ data }) => parsed(data)).filter((message) => message !== undefined);
}

function providerOf(messages: Message[]): Provider | undefined {
  return Object.values(PROVIDERS).find(({ sends }) => messages.some(sends));
}

/** Whether the events are a known provider's whole answer, so that a client which leaves now has missed nothing. */
export function hasFinished(events: readonly ModelEvent[]): boolean {
  const messages = messagesOf(events);
  return providerOf(messages)?.isWhole(messages) ?? false;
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
