// A real HTTP response as a set would script it, so that it replays as it came.

import { base64Of, bytesOf } from "../base/base64.js";
import { ToolmockError } from "../base/errors.js";
import { readBody } from "../base/read-body.js";
import { decodeUtf8, exactUtf8, withoutBom } from "../base/text.js";
import type { MockResponse, Reply } from "../engine/generated/types.js";
import { limits } from "../engine/rules.js";
import { jsonBody } from "./bodies.js";
import { eventsOf } from "./events.js";
import { type HeaderLines, headerOf, withoutFraming } from "./headers.js";
import { chunksOf } from "./streams.js";

export interface ResponseHead {
  /** That of the request. */
  method: string;
  status: number;
  headers: HeaderLines;
}

/** A stated status stands, since some services fail with 200. `isError` with no status is sent as 400. */
export function statusOf({ status, isError, fault, rpcError }: Reply): number {
  return status ?? (isError && !fault && !rpcError ? 400 : 200);
}

export function isEventStream({ method, status, headers }: ResponseHead): boolean {
  const hasBody = method !== "HEAD" && ![204, 205, 304].includes(status);
  return hasBody && /^text\/event-stream/i.test(headerOf(headers, "content-type") ?? "");
}

/** `bytes` are the body with any `content-encoding` undone. Nothing for a status that no set can hold. */
export function scriptedHttpResponse(head: ResponseHead, bytes: Uint8Array): MockResponse | undefined {
  // Text has no NUL, although UTF-8 allows one.
  const text = bytes.includes(0) ? undefined : exactUtf8(bytes);
  if (text === undefined) return withHead(head, { base64: base64Of(bytes) });
  if (isEventStream(head)) return withHead(head, { events: eventsOf([{ text, atMs: 0 }]) });
  const isJson = /[/+]json\s*(;|$)/i.test(headerOf(head.headers, "content-type") ?? "");
  return withHead(head, isJson ? jsonBody(text) : { text });
}

export function withHead(
  { method, status, headers }: ResponseHead,
  body: MockResponse,
): MockResponse | undefined {
  if (status < 200 || status > 599) return undefined;
  const byName = new Map<string, string[]>();
  for (const [name, value] of withoutFraming(headers, method)) {
    if (!byName.get(name.toLowerCase())?.push(value)) byName.set(name.toLowerCase(), [value]);
  }
  const values = Array.from(byName, ([name, all]) => [name, all.length > 1 ? all : all[0]]);
  return { ...body, status, headers: Object.fromEntries(values) };
}

/** The body as its client reads it: in the character set that it states, and without a byte order mark. */
export function readableText(response: MockResponse): string {
  const { base64, text = "" } = response;
  if (base64 === undefined) return withoutBom(text);
  const type = headerOf(Object.entries(response.headers ?? {}), "content-type");
  return decodeText(bytesOf(base64), String(type));
}

/** UTF-8, unless the content type names another character set that the runtime knows. */
export function decodeText(bytes: Uint8Array, contentType: string): string {
  try {
    return new TextDecoder(/;\s*charset="?([\w:.-]+)/i.exec(contentType)?.[1]).decode(bytes);
  } catch {
    return decodeUtf8(bytes);
  }
}

/** Nothing, and the rest is left unread, for a body that is larger than a set can hold. */
export async function responseBytes(
  body: ReadableStream<Uint8Array> | null,
): Promise<Uint8Array | undefined> {
  if (body === null) return new Uint8Array();
  const stop = new AbortController();
  try {
    return await readBody(chunksOf(body, stop.signal), limits().payloadBytes);
  } catch (error) {
    if (!(error instanceof ToolmockError) || error.code !== "limit") throw error;
    stop.abort();
    return undefined;
  }
}
