import { fetchFailed } from "./network-errors.js";
import type { Received } from "./receive.js";

const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 20;
const BODY_HEADERS = /^content-(encoding|language|length|location|type)$/;
const CREDENTIALS = /^(authorization|cookie|host|proxy-authorization)$/;

/** The request that fetch makes next, by the Fetch standard's rules. Nothing when `response` is the answer. */
export function redirected(
  sent: Received,
  response: Response,
  mode: RequestRedirect,
  followed: number,
): Received | undefined {
  const { status } = response;
  if (!REDIRECT_STATUSES.includes(status) || mode === "manual") return undefined;
  if (mode === "error") throw fetchFailed("unexpected redirect");
  const location = response.headers.get("location");
  if (location === null) return undefined;
  if (!URL.canParse(location, sent.url)) throw fetchFailed("Invalid URL", { code: "ERR_INVALID_URL" });
  const next = new URL(location, sent.url);
  if (!/^https?:$/.test(next.protocol)) throw fetchFailed("URL scheme must be a HTTP(S) scheme");
  if (followed === MAX_REDIRECTS) throw fetchFailed("redirect count exceeded");

  const becomesGet = status === 303 ? sent.method !== "HEAD" : status < 303 && sent.method === "POST";
  const leavesOrigin = next.origin !== new URL(sent.url).origin;
  const headers = sent.headers.filter(
    ([name]) => !(becomesGet && BODY_HEADERS.test(name)) && !(leavesOrigin && CREDENTIALS.test(name)),
  );
  return { ...sent, url: next.href, headers, ...(becomesGet && { method: "GET", body: null }) };
}
