// Toolmock follows every redirect itself, so that each hop can be checked before it is sent.

import { fetchFailed } from "./network-errors.js";

export type HeaderLines = [name: string, value: string][];

/** A request that is held whole, so that it can be checked and then sent, again after a redirect. */
export interface HeldRequest {
  method: string;
  url: string;
  /** With names in lower case. */
  headers: HeaderLines;
  body: Uint8Array<ArrayBuffer> | string | null;
}

const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 20;
const BODY_HEADERS = /^content-(encoding|language|length|location|type)$/;
const CREDENTIALS = /^(authorization|cookie|host|proxy-authorization)$/;

/** The request that fetch makes next, by the Fetch standard's rules. Nothing when `response` is the answer. */
export function redirected(
  sent: HeldRequest,
  response: Response,
  mode: RequestRedirect,
  followed: number,
): HeldRequest | undefined {
  if (mode === "manual") return undefined;
  if (response.type === "opaqueredirect")
    throw fetchFailed("it redirects, and a browser does not say where to");
  const { status } = response;
  if (!REDIRECT_STATUSES.includes(status)) return undefined;
  if (mode === "error") throw fetchFailed("unexpected redirect");
  const location = response.headers.get("location");
  if (location === null) return undefined;
  const next = locationUrl(location, sent.url);
  if (!next) throw fetchFailed("Invalid URL", { code: "ERR_INVALID_URL" });
  if (!/^https?:$/.test(next.protocol)) throw fetchFailed("URL scheme must be a HTTP(S) scheme");
  if (next.username || next.password) throw fetchFailed("URL cannot contain credentials");
  if (followed === MAX_REDIRECTS) throw fetchFailed("redirect count exceeded");

  const becomesGet = status === 303 ? sent.method !== "HEAD" : status < 303 && sent.method === "POST";
  const kept = next.origin === new URL(sent.url).origin ? sent.headers : withoutCredentials(sent.headers);
  const url = withoutFragment(next.href);
  return becomesGet
    ? { method: "GET", url, headers: kept.filter(([name]) => !BODY_HEADERS.test(name)), body: null }
    : { method: sent.method, url, headers: kept, body: sent.body };
}

/** A header's letters are its bytes, so each past ASCII is encoded as one byte. */
export function locationUrl(location: string, base: string): URL | undefined {
  const encoded = location.replace(
    /[\x80-\xff]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return URL.canParse(encoded, base) ? new URL(encoded, base) : undefined;
}

/** What is left of a request's headers once a redirect has led to another origin. */
export function withoutCredentials(headers: HeaderLines): HeaderLines {
  return headers.filter(([name]) => !CREDENTIALS.test(name));
}

export function withoutFragment(url: string): string {
  return url.replace(/#.*/s, "");
}
