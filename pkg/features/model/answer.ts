// Turns a model's HTTP response into the answer that a recording keeps, and that answer into a response again.

import { createParser } from "eventsource-parser";
import { base64Of, bytesOf } from "../../base/base64.js";
import { encodeUtf8, exactUtf8, withoutBom } from "../../base/text.js";
import type { ModelAnswer, ModelEvent } from "../../engine/generated/types.js";
import { readSpans } from "../../engine/spans.js";

/** Other headers hold request ids, limits, cookies and the name of the account, and no client needs them. */
const KEPT_HEADERS = ["content-type", "location"];

/** Server-sent events, a JSON value on each line, or one JSON list whose items come one by one. */
type Framing = "events" | "lines" | "list";

function framingOf(contentType: string | null | undefined): Framing {
  if (/^text\/event-stream/i.test(contentType ?? "")) return "events";
  return /ndjson|jsonl|json-?lines/i.test(contentType ?? "") ? "lines" : "list";
}

export function isStreamed(url: string, { ok, headers }: Response): boolean {
  // An error is one body, even where it has the content type of the stream that was asked for.
  if (!ok) return false;
  // Gemini streams a list when the request has no `alt=sse`. Bedrock has a binary format of its own.
  const type = headers.get("content-type");
  return (
    framingOf(type) !== "list" || url.includes(":streamGenerateContent") || /eventstream/i.test(type ?? "")
  );
}

/** `bytes` are the response's body. */
export function answerOf(url: string, response: Response, bytes: Uint8Array): ModelAnswer {
  const headers = [...response.headers].filter(([name]) => KEPT_HEADERS.includes(name));
  const head = { status: response.status, headers };
  const exact = exactUtf8(bytes);
  if (exact === undefined || exact.includes("\0")) return { ...head, base64: base64Of(bytes) };
  const text = withoutBom(exact);
  const events = isStreamed(url, response) && eventsIn(text, framingOf(response.headers.get("content-type")));
  if (!events) return { ...head, text };
  return { ...head, events, ...(text.includes("\r\n") && { newline: "\r\n" }) };
}

function eventsIn(text: string, framing: Framing): ModelEvent[] | undefined {
  if (framing === "lines") return text.split(/\r?\n/).flatMap((data) => (data === "" ? [] : { data }));
  if (framing === "list") {
    const list = readSpans(text);
    return list?.kind === "array" ? list.children.map(({ source }) => ({ data: source })) : undefined;
  }
  const events: ModelEvent[] = [];
  // Some servers leave out the blank line after the last event.
  createParser({ onEvent: (event) => events.push(event) }).feed(`${text}\n\n`);
  // Gemini writes an error into a stream as bare JSON, which the parser passes over.
  const bareError = /^\{\s*"error"[^]*/m.exec(text);
  return bareError ? [...events, { event: "error", data: bareError[0] }] : events;
}

/** A stream comes event by event, with no delays. Reading it fails once `signal` has aborted, as a real one does. */
export function responseOf(answer: ModelAnswer, signal: AbortSignal | undefined): Response {
  const { status, headers, text, base64 = "" } = answer;
  if (!answer.events) {
    const bytes = text === undefined ? bytesOf(base64) : encodeUtf8(text);
    return new Response(bytes.length > 0 ? bytes : null, { status, headers });
  }
  const chunks = chunksOf(answer.events, answer).values();
  // A byte stream would hang a client that cancels at the last event under MSW, which keeps an unread clone.
  const body = new ReadableStream<Uint8Array>({
    pull(stream) {
      signal?.throwIfAborted();
      const { done, value } = chunks.next();
      if (done) stream.close();
      else stream.enqueue(encodeUtf8(value));
    },
  });
  return new Response(body, { status, headers });
}

function chunksOf(events: readonly ModelEvent[], { headers, newline = "\n" }: ModelAnswer): string[] {
  const framing = framingOf(new Headers(headers).get("content-type"));
  if (framing === "lines") return events.map(({ data }) => data + newline);
  if (framing === "list")
    return ["[", ...events.map(({ data }, at) => (at > 0 ? `,${newline}` : "") + data), "]"];
  return events.map(({ event, id, data }) => {
    const fields = Object.entries({ event, id }).filter(([, value]) => value !== undefined);
    const lines = [...fields, ...data.split("\n").map((line) => ["data", line])];
    return lines.map(([name, value]) => `${name}: ${value}${newline}`).join("") + newline;
  });
}
