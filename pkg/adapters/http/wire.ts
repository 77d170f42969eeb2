// A scripted reply as HTTP carries it, whichever way in plays it.

import statusTexts from "statuses/codes.json";
import { bytesOf } from "../../base/base64.js";
import { encodeUtf8 } from "../../base/text.js";
import type { Reply } from "../../engine/generated/types.js";
import { type HeaderLines, headerOf, withoutFraming } from "../../http/headers.js";
import { statusOf } from "../../http/response.js";
import { corrupt } from "../../session/reply-text.js";

interface BodyPart {
  bytes: Uint8Array<ArrayBuffer>;
  /** Since the part before it. */
  delayMs: number;
}

export interface WireResponse {
  /** What happens in place of any response. */
  failure: "timeout" | "reset" | "throw" | undefined;
  status: number;
  statusText: string;
  headers: HeaderLines;
  /** What arrives of the body. Null where HTTP allows none. */
  parts: BodyPart[] | null;
  /** What happens after those, in place of the body's orderly end. */
  interruption: "timeout" | "reset" | undefined;
}

/** How a way in waits while it plays a body. */
export interface Playback {
  signal: AbortSignal | undefined;
  /** With `"timeout"`, it also waits out the cap. */
  pause(delayMs: number, signal: AbortSignal | undefined, fault?: "timeout"): Promise<void>;
}

const NULL_BODY_STATUSES = [204, 205, 304];

export function toWire(reply: Reply, method: string): WireResponse {
  const { fault, events } = reply;
  const status = statusOf(reply);
  const headers = withoutFraming(reply.headerLines ?? Object.entries(reply.headers ?? {}), method);
  const parts = partsOf(reply);
  const size = parts.reduce((sum, { bytes }) => sum + bytes.length, 0);
  const mayHaveBody = !NULL_BODY_STATUSES.includes(status);
  if (mayHaveBody && (size > 0 || events) && headerOf(headers, "content-type") === undefined)
    headers.push(["content-type", contentTypeOf(reply)]);
  const knowsLength = method !== "HEAD" || (size > 0 && headerOf(headers, "content-length") === undefined);
  if (mayHaveBody && !events && knowsLength) headers.push(["content-length", `${size}`]);

  const hasBody = mayHaveBody && method !== "HEAD";
  // Without framing, a stream that is cut would look like one that ended.
  if (hasBody && events) headers.push(["transfer-encoding", "chunked"]);
  const canInterrupt = hasBody && (fault === "reset" ? size > 0 || events : fault === "timeout" && events);
  const interruption = canInterrupt ? (fault as "reset" | "timeout") : undefined;
  const arriving = interruption && !events ? parts.map(firstHalf) : parts;
  return {
    failure: interruption || fault === "malformed" ? undefined : fault,
    status,
    statusText: (statusTexts as Record<number, string>)[status] ?? "",
    headers,
    parts: hasBody ? arriving : null,
    interruption,
  };
}

function partsOf({ body, base64, events, fault }: Reply): BodyPart[] {
  const isCorrupt = fault === "malformed";
  if (events) {
    return events.map(({ text, delayMs }, index) => ({
      bytes: encodeUtf8(isCorrupt && index === events.length - 1 ? corruptEvent(text) : text),
      delayMs,
    }));
  }
  if (base64 === undefined) return [{ bytes: encodeUtf8(isCorrupt ? corrupt(body) : body), delayMs: 0 }];
  const whole = { bytes: bytesOf(base64), delayMs: 0 };
  return [isCorrupt ? firstHalf(whole) : whole];
}

/** Only its last line's value is spoiled, so that a client still takes it for an event and tries to parse it. */
function corruptEvent(text: string): string {
  const lines = text.trimEnd();
  const lastLine = lines.lastIndexOf("\n") + 1;
  const valueAt = lastLine + (/^\w+: ?/.exec(lines.slice(lastLine))?.[0].length ?? 0);
  return lines.slice(0, valueAt) + corrupt(lines.slice(valueAt)) + text.slice(lines.length);
}

function firstHalf({ bytes, delayMs }: BodyPart): BodyPart {
  return { bytes: bytes.subarray(0, bytes.length >> 1), delayMs };
}

function contentTypeOf({ events, base64, format }: Reply): string {
  if (events) return "text/event-stream";
  if (base64 !== undefined) return "application/octet-stream";
  return format === "json" ? "application/json" : "text/plain; charset=utf-8";
}
