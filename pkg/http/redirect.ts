// Toolmock follows every redirect itself, so that each hop can be checked before it is sent.

import { withoutCredentials } from "./headers.js";
import { fetchFailed } from "./network-errors.js";
import { type HttpRequest, withoutFragment } from "./request.js";

const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 20;
const BODY_HEADERS = /^content-(encoding|language|length|location|type)$/;

/** The request that fetch makes next, by the Fetch standard's rules. Nothing when `response` is the answer. */
export function redirected(
  sent: HttpRequest,
  response: Response,
  mode: RequestRedirect,
  followed: number,
): HttpRequest | undefined {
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
