// HAR files, as browsers and proxies save them. Each request is a call of the tool that its address names.

import { bytesOf } from "../../../base/base64.js";
import { encodeUtf8 } from "../../../base/text.js";
import type { MockResponse, TextRequest } from "../../../engine/generated/types.js";
import { toTextRequest } from "../../../engine/request.js";
import { member, type Span, stringAt } from "../../../engine/spans.js";
import { scriptedHttpResponse } from "../../../http/response.js";
import { field, itemsAt, type Log } from "../reader.js";
import { unrouted } from "../unrouted.js";

type Pairs = [name: string, value: string][];

const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;

export function har(item: Span, log: Log): boolean {
  const entries = member(item, "entries");
  if (entries?.kind !== "array" || !(member(item, "creator") || entries.children.some(startOf))) return false;
  log.nextRun();
  for (const entry of entries.children.toSorted((a, b) => startOf(a) - startOf(b) || 0)) {
    const request = requestOf(member(entry, "request"));
    if (!request) continue;
    log.nextTurn();
    // Browsers leave out large bodies and uploads. The answer must not pass for that of an empty request.
    if (request.body === "" && Number(member(member(entry, "request"), "bodySize")?.source) > 0)
      log.unread("a request whose body was not saved");
    else log.add({ id: undefined, ...unrouted(request), request, result: responseOf(request.method, entry) });
  }
  return log.add();
}

function startOf(entry: Span): number {
  return Date.parse(stringAt(entry, "startedDateTime") ?? "");
}

/** Nothing for what a browser does by itself: CORS preflights, and URLs that are not HTTP. */
function requestOf(request: Span | undefined): TextRequest | undefined {
  const [method = "", url = ""] = ["method", "url"].map((name) => stringAt(request, name));
  const headers = headersOf(request);
  const has = (header: string) => headers.some(([name]) => name === header);
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url) || has("access-control-request-method"))
    return undefined;
  const sent = field(request, "postData");
  const type = stringAt(sent, "mimeType");
  if (type && !has("content-type")) headers.push(["content-type", type]);
  const body = stringAt(sent, "text") || new URLSearchParams(pairsAt(sent, "params")).toString();
  return toTextRequest({ method, url: new URL(url).href.replace(/#.*/s, ""), headers, body });
}

/** Nothing for a request that got no answer, or whose body was not saved. */
function responseOf(method: string, entry: Span): MockResponse | undefined {
  const response = member(entry, "response");
  const content = member(response, "content");
  const status = Number(member(response, "status")?.source);
  const hasNoBody = method === "HEAD" || [204, 205, 304].includes(status);
  const text = hasNoBody ? "" : (stringAt(content, "text") ?? "");
  const isLost = !hasNoBody && text === "" && Number(member(content, "size")?.source) > 0;
  if (isLost || Number.isNaN(status)) return undefined;
  const headers = headersOf(response);
  const type = stringAt(content, "mimeType");
  if (type?.includes("/") && !headers.some(([name]) => name === "content-type"))
    headers.push(["content-type", type]);
  if (stringAt(content, "encoding") === "base64") {
    return BASE64.test(text) && text.length % 4 === 0
      ? scriptedHttpResponse({ method, status, headers }, bytesOf(text))
      : undefined;
  }
  // Text was decoded when it was saved, so it is no longer in the character set that its header names.
  const bytes = encodeUtf8(text);
  for (const header of headers)
    if (header[0] === "content-type" && bytes.length > text.length)
      header[1] = header[1].replace(/charset=(?!"?utf-8)[^;]+/i, "charset=utf-8");
  return scriptedHttpResponse({ method, status, headers }, bytes);
}

/** Without HTTP/2's `:path` and its like. */
function headersOf(message: Span | undefined): Pairs {
  return pairsAt(message, "headers").flatMap<Pairs[0]>(([name, value]) =>
    name.startsWith(":") ? [] : [[name.toLowerCase(), value]],
  );
}

function pairsAt(owner: Span | undefined, list: string): Pairs {
  return itemsAt(owner, list).map((pair) => [stringAt(pair, "name") ?? "", stringAt(pair, "value") ?? ""]);
}
