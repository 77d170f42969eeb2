import type { HeaderLines } from "./headers.js";

/** A request that is held whole, so that it can be checked before it is sent, and sent again after a redirect. */
export interface HttpRequest {
  method: string;
  url: string;
  /** The names are in lower case. */
  headers: HeaderLines;
  body: Uint8Array<ArrayBuffer> | string | null;
}

export type RequestLine = Pick<HttpRequest, "method" | "url">;

/** How the journal names a request that reached no tool. The query is left out, as it may hold secrets. */
export function unroutedName({ method, url }: RequestLine): string {
  return `${method} ${url.split("?")[0]}`;
}

export function withoutFragment(url: string): string {
  return url.replace(/#.*/s, "");
}
