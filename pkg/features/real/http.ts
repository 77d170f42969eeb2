// One real HTTP call for a tool. It runs in browsers too. The caller decides whether the tool may be called.

import { ToolmockError } from "../../base/errors.js";
import type { MockResponse } from "../../engine/generated/types.js";
import { limits, mayWrite } from "../../engine/rules.js";
import { jsonBody } from "./bodies.js";
import { buildRequest, type RequestOptions } from "./http-request.js";

export interface HttpCallOptions extends RequestOptions {
  /** Sent to the request's own origin, and never on to another. */
  headers?: Readonly<Record<string, string>> | undefined;
  /** For the whole call, body included. 10 seconds by default. */
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
  /** True by default. Only redirects that lead to a GET or HEAD are ever followed. */
  followRedirects?: boolean | undefined;
}

export const DEFAULT_TIMEOUT_MS = 10_000;
const MAX_REDIRECTS = 10;
// Taken now, so that a mocked `fetch` installed later cannot pass for the real service.
const realFetch = globalThis.fetch;

/**
 * Calls `route` ("GET https://api.example/users/{id}") with arguments as JSON text. Gives the answer of any
 * status as a set would script it: exact `text`, `format`, `status` and all `headers`, credentials included.
 * Throws a `ToolmockError`: `bad-value` before anything is sent, or `timeout`, `unreachable`, `limit` or `not-text`.
 */
export async function callHttp(
  route: string,
  args: string,
  options: HttpCallOptions = {},
): Promise<MockResponse> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, followRedirects = true } = options;
  const { method, url, body, contentType } = buildRequest(route, args, options);
  const headers = checkedHeaders(options.headers ?? {});
  if (contentType && !headers.has("content-type")) headers.set("content-type", contentType);
  const timeout = AbortSignal.timeout(timeoutMs);
  const signal = options.signal ? AbortSignal.any([timeout, options.signal]) : timeout;
  try {
    return await scripted(await send(url, { method, headers, body, signal }, followRedirects));
  } catch (cause) {
    if (cause instanceof ToolmockError || options.signal?.aborted) throw cause;
    if (timeout.aborted)
      throw new ToolmockError("timeout", `${url.origin} gave no answer in ${timeoutMs} ms`);
    const { message, cause: inner } = cause as Error & { cause?: { code?: string; message?: string } };
    const reason = inner?.code ?? inner?.message ?? message;
    throw new ToolmockError("unreachable", `the request to ${url.origin} failed: ${reason}`, { cause });
  }
}

export function checkedHeaders(given: Readonly<Record<string, string>>): Headers {
  const headers = new Headers();
  for (const [name, value] of Object.entries(given)) {
    try {
      headers.set(name, value);
    } catch {
      // The runtime's own message would show the value.
      throw new ToolmockError(
        "bad-value",
        `the header ${JSON.stringify(name)} has a character that HTTP forbids`,
      );
    }
  }
  return headers;
}

/** `fetch` would carry a header such as X-Api-Key through a redirect to any host, so they are followed here. */
async function send(url: URL, init: RequestInit, follow: boolean, hops = 0): Promise<Response> {
  const response = await realFetch(url, { ...init, redirect: "manual" });
  const reads = !mayWrite({ method: init.method });
  if (response.type === "opaqueredirect") {
    // A browser hides where a redirect leads, so it is left to follow only those with nothing to give away.
    if (follow && reads && [...new Headers(init.headers)].length === 0) return realFetch(url, init);
    throw new Error("it redirects, and a browser does not say where to");
  }
  const location = response.headers.get("location");
  const leadsToRead = response.status === 303 || (reads && [301, 302, 307, 308].includes(response.status));
  if (!follow || !leadsToRead || location === null) return response;
  await response.body?.cancel();
  const next = new URL(location, url);
  if (hops === MAX_REDIRECTS) throw new Error(`more than ${MAX_REDIRECTS} redirects`);
  if (!/^https?:$/.test(next.protocol)) throw new Error(`it redirects to a ${next.protocol} address`);
  const headers = next.origin === url.origin ? init.headers : {};
  return send(next, { method: reads ? init.method : "GET", headers, signal: init.signal }, follow, hops + 1);
}

async function scripted(response: Response): Promise<MockResponse> {
  // The most that a set can hold.
  const { payloadBytes } = limits();
  let size = 0;
  const capped = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > payloadBytes)
        throw new ToolmockError("limit", `the answer is larger than ${payloadBytes / 2 ** 20} MiB`);
      stream.enqueue(chunk);
    },
  });
  const text = utf8(await new Response(response.body?.pipeThrough(capped)).arrayBuffer());
  const isJson = /[/+]json\s*(;|$)/i.test(response.headers.get("content-type") ?? "");
  const headers = Object.fromEntries(response.headers);
  return { ...(isJson ? jsonBody(text) : { text }), status: response.status, headers };
}

function utf8(bytes: ArrayBuffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new ToolmockError("not-text", "the answer is not UTF-8 text, so no set can hold it", { cause });
  }
}
