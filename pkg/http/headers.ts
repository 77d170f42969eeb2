export type HeaderLines = [name: string, value: string][];

/** These headers describe how another server sent its bytes. toolmock sends a body whole and unencoded. */
const FRAMING = /^(connection|content-encoding|content-length|keep-alive|trailer|transfer-encoding)$/i;
/** Whoever sends a request sets these headers, and fetch refuses some of them from its caller. */
const HOP =
  /^(accept-encoding|connection|content-length|expect|host|keep-alive|te|transfer-encoding|upgrade)$/i;
const CREDENTIALS = /^(authorization|cookie|host|proxy-authorization)$/;

/** The first value of a header. `wanted` is its name in lower case. */
export function headerOf<Value>(
  headers: readonly (readonly [string, Value])[],
  wanted: string,
): Value | undefined {
  return headers.find(([name]) => name.toLowerCase() === wanted)?.[1];
}

/** A response's headers for sending it again. A HEAD response keeps its length, which is what was asked for. */
export function withoutFraming(headers: Iterable<[string, string]>, method: string): HeaderLines {
  return Array.from(headers).filter(
    ([name]) => !FRAMING.test(name) || (method === "HEAD" && name.toLowerCase() === "content-length"),
  );
}

/** A request's headers for sending it on. */
export function withoutHopHeaders(headers: HeaderLines): HeaderLines {
  return headers.filter(([name]) => !HOP.test(name));
}

/** What is left of a request's headers once a redirect has led to another origin. */
export function withoutCredentials(headers: HeaderLines): HeaderLines {
  return headers.filter(([name]) => !CREDENTIALS.test(name));
}
