// A server's client follows redirects by itself, so each one must lead back to the server.

import type { HeaderLines } from "../../http/headers.js";
import { locationUrl } from "../../http/redirect.js";

/** Another origin is served under this path, followed by that origin as one segment. */
const ELSEWHERE = "/__toolmock-origin/";

interface Place {
  /** As `requestedUrl` gave it. */
  url: string;
  /** That of the route of the tool that answered. */
  origin: string | undefined;
  /** The server's own. */
  served: string;
}

/** The path and query that were asked for or, after a redirect to another origin, the whole URL. */
export function requestedUrl(target: string): string {
  // Dot segments are resolved before routing, so that a live call goes to the route that was matched.
  const { pathname, search } = new URL(target.startsWith("/") ? `http://localhost${target}` : target);
  if (!pathname.startsWith(ELSEWHERE)) return pathname + search;
  const [origin = "", ...path] = pathname.slice(ELSEWHERE.length).split("/");
  return `${new URL(decodeURIComponent(origin)).origin}/${path.join("/")}${search}`;
}

export function withServedLocation(status: number, headers: HeaderLines, place: Place): HeaderLines {
  if (status < 300 || status >= 400) return headers;
  return headers.map(([name, value]) => [
    name,
    /^location$/i.test(name) ? servedLocation(value, place) : value,
  ]);
}

function servedLocation(location: string, { url, origin, served }: Place): string {
  const isElsewhere = !url.startsWith("/");
  const next = locationUrl(location, isElsewhere ? url : served + url);
  // An app's own scheme, such as that of an OAuth callback, names no host.
  if (next && next.origin === "null") return location;
  // Another client may read what this parser cannot, so it becomes a path that fits no route.
  if (!next) return `${served}/${encodeURIComponent(location)}`;
  // Only a plain path is read alike by every client.
  if (next.origin === new URL(served).origin)
    return /^(?!\/\/)[^:\\\s]*$/.test(location) ? location : next.href;
  const isSameOrigin = !isElsewhere && origin !== undefined && next.origin === new URL(origin).origin;
  const prefix = isSameOrigin ? "" : ELSEWHERE + encodeURIComponent(next.origin);
  return served + prefix + next.pathname + next.search + next.hash;
}
