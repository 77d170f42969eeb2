import { unusable } from "../core/errors.js";
import { checkedHeaders } from "../real/http.js";

/** The message never repeats the entry, which holds a credential. */
export function pair(entry: string, separator: string, usage: string): [string, string] {
  const at = entry.indexOf(separator);
  if (at < 1) throw unusable(usage);
  return [entry.slice(0, at).trim(), entry.slice(at + 1).trim()];
}

/** Reads the values of `--header`. */
export function parseHeaders(lines: readonly string[] = []): Record<string, string> {
  const headers = Object.fromEntries(lines.map((line) => pair(line, ":", '--header takes "Name: value".')));
  checkedHeaders(headers);
  return headers;
}
