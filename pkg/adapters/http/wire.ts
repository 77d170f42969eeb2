import statusTexts from "statuses/codes.json";
import type { Reply } from "../../engine/generated/types.js";
import { corrupt } from "../../session/reply-text.js";

/** A scripted reply as HTTP carries it. */
export interface WireResponse {
  status: number;
  statusText: string;
  headers: [string, string][];
  /** What arrives of the body. Null where HTTP allows none. */
  body: Uint8Array<ArrayBuffer> | null;
  /** Whether the connection drops after `body`, short of the stated length. */
  cut: boolean;
}

const NULL_BODY_STATUSES = [204, 205, 304];

/** These describe how some other server sent its bytes. Ours go whole and unencoded. */
const FRAMING = /^(connection|content-encoding|content-length|keep-alive|trailer|transfer-encoding)$/i;

export function withoutFraming(headers: Iterable<[string, string]>): [string, string][] {
  return Array.from(headers).filter(([name]) => !FRAMING.test(name));
}

/** A `reset` drops the connection before any response, unless there is a body for it to cut short. */
export function resetsBeforeResponse(reply: Reply, method: string): boolean {
  return reply.fault === "reset" && (reply.body === "" || method === "HEAD");
}

export function toWire(reply: Reply, method: string): WireResponse {
  const { status = 200, fault, format } = reply;
  const bytes = new TextEncoder().encode(fault === "malformed" ? corrupt(reply.body) : reply.body);
  const scripted = Object.entries(reply.headers ?? {});
  const stated = (name: string) => scripted.find((header) => header[0].toLowerCase() === name)?.[1];
  const headers = withoutFraming(scripted);
  const hasBody = !NULL_BODY_STATUSES.includes(status);
  if (hasBody && bytes.length > 0 && stated("content-type") === undefined) {
    headers.push(["content-type", format === "json" ? "application/json" : "text/plain; charset=utf-8"]);
  }
  if (hasBody)
    headers.push(["content-length", (method === "HEAD" && stated("content-length")) || `${bytes.length}`]);
  const cut = fault === "reset";
  const arriving = cut ? bytes.subarray(0, bytes.length >> 1) : bytes;
  const statusText = (statusTexts as Record<number, string>)[status] ?? "";
  return { status, statusText, headers, body: hasBody && method !== "HEAD" ? arriving : null, cut };
}

/** A request's headers for sending it on. Fetch sets these itself, and refuses some of them. */
export function withoutHopHeaders(headers: [string, string][]): [string, string][] {
  const hop =
    /^(accept-encoding|connection|content-length|expect|host|keep-alive|te|transfer-encoding|upgrade)$/i;
  return headers.filter(([name]) => !hop.test(name));
}
