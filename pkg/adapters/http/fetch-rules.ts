// What fetch does with a request before and after the network, where the Request class does not do it.

import { sha256, sha384, sha512 } from "@noble/hashes/sha2";
import { base64Of } from "../../base/base64.js";
import { hasBom } from "../../base/text.js";
import { fetchFailed } from "../../http/network-errors.js";
import { type HttpRequest, withoutFragment } from "../../http/request.js";

const PLAIN_OPTIONS = ["method", "headers", "body", "signal"];
const PLAIN_METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"];
/** Strongest first. */
const HASHES = { sha512, sha384, sha256 };

/**
 * The usual request, read without making a `Request`, which would take most of a call's time.
 * Nothing for any other, valid or not, and in a browser, whose `Request` drops some headers.
 */
export function plainRequest(input: RequestInfo | URL, init: RequestInit = {}): HttpRequest | undefined {
  if (!globalThis.process?.versions?.node || init === null || typeof init !== "object") return undefined;
  if (typeof input !== "string" && !(input instanceof URL)) return undefined;
  for (const option in init) if (!PLAIN_OPTIONS.includes(option)) return undefined;
  const { method = "GET", body = null, signal } = init;
  const isPlainBody =
    body === null || (typeof body === "string" && method !== "GET" && method !== "HEAD" && !hasBom(body));
  if (!PLAIN_METHODS.includes(method) || !isPlainBody || (signal && !(signal instanceof AbortSignal)))
    return undefined;
  try {
    const { href, protocol, username, password } = new URL(input);
    if (!protocol.startsWith("http") || username || password) return undefined;
    const headers = init.headers === undefined ? [] : [...new Headers(init.headers)];
    if (body !== null && !headers.some(([name]) => name === "content-type"))
      headers.push(["content-type", "text/plain;charset=UTF-8"]);
    return { method, url: withoutFragment(href), headers, body };
  } catch {
    return undefined;
  }
}

/** The error with which Node's fetch refuses to send these headers, if it does. */
export function unsendable({ headers, body }: HttpRequest): TypeError | undefined {
  for (const [name, value] of headers) {
    if (name === "expect")
      return fetchFailed("expect header not supported", {
        name: "NotSupportedError",
        code: "UND_ERR_NOT_SUPPORTED",
      });
    const isInvalid =
      name === "connection"
        ? !/^(close|keep-alive)$/i.test(value)
        : /^(transfer-encoding|keep-alive|upgrade)$/.test(name);
    if (isInvalid)
      return fetchFailed(`invalid ${name} header`, {
        name: "InvalidArgumentError",
        code: "UND_ERR_INVALID_ARG",
      });
    if (name === "content-length" && body?.length && Number(value) !== new Blob([body]).size) {
      return fetchFailed("Request body length does not match content-length header", {
        name: "RequestContentLengthMismatchError",
        code: "UND_ERR_REQ_CONTENT_LENGTH_MISMATCH",
      });
    }
  }
  return undefined;
}

/** A stream can be sent only once, so fetch cannot follow a redirect with it. */
export function isStream(body: unknown): boolean {
  return typeof body === "object" && body !== null && (Symbol.asyncIterator in body || "getReader" in body);
}

/** Throws unless the body has one of the strongest digests that a request's `integrity` lists. */
export async function checkIntegrity(response: Response, integrity: string): Promise<void> {
  const listed = Array.from(integrity.matchAll(/(?:^|\s)(sha\d+)-([\w+/-]*)/gi));
  for (const [algorithm, hash] of Object.entries(HASHES)) {
    const wanted = listed.flatMap(([, name = "", digest = ""]) =>
      name.toLowerCase() === algorithm ? digest.replaceAll("-", "+").replaceAll("_", "/") : [],
    );
    if (wanted.length === 0) continue;
    const actual = base64Of(hash(new Uint8Array(await response.clone().arrayBuffer())));
    if (wanted.includes(actual.replace(/=+$/, ""))) return;
    throw fetchFailed("integrity mismatch");
  }
}

/** Sets what only a real fetch can set, on the response and on its clones. That makes its headers immutable. */
export function asFetched(
  response: Response,
  fields: Pick<Response, "url" | "type" | "redirected">,
): Response {
  Object.defineProperties(response.headers, IMMUTABLE);
  const { clone } = response;
  return Object.defineProperties(response, {
    url: { value: fields.url, configurable: true },
    type: { value: fields.type, configurable: true },
    redirected: { value: fields.redirected, configurable: true },
    clone: { value: () => asFetched(clone.call(response), fields), configurable: true },
  });
}

const refusal: PropertyDescriptor = {
  configurable: true,
  value() {
    throw new TypeError("immutable");
  },
};
const IMMUTABLE = { append: refusal, delete: refusal, set: refusal };
