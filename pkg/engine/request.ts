import { isBytes, toJsonText } from "../base/json-text.js";
import { decodeUtf8 } from "../base/text.js";
import type { TextRequest } from "./generated/types.js";
import type { MockRequest } from "./inputs.js";

export function toTextRequest(request: MockRequest): TextRequest {
  if (typeof request?.method !== "string" || request.url === undefined) {
    throw new TypeError('A request needs a method and a URL, such as { method: "GET", url: "/users/7" }.');
  }
  const headers = headerList(request.headers ?? {});
  const { text, contentType } = bodyText(request.body);
  if (contentType && !headers.some(([name]) => name === "content-type"))
    headers.push(["content-type", contentType]);
  return { method: request.method.toUpperCase(), url: String(request.url), headers, body: text };
}

/** One entry for each value, with its name in lower case. */
function headerList(headers: NonNullable<MockRequest["headers"]>): TextRequest["headers"] {
  const pairs = Symbol.iterator in headers ? Array.from(headers) : Object.entries(headers);
  const list: TextRequest["headers"] = [];
  for (const [name, given] of pairs) {
    const values = given ?? [];
    for (const value of Array.isArray(values) ? values : [values])
      list.push([name.toLowerCase(), String(value)]);
  }
  return list;
}

/** The body as text, with the content type that its JavaScript type implies. */
function bodyText(body: unknown): { text: string; contentType?: string } {
  if (body === undefined || body === null) return { text: "" };
  if (typeof body === "string") return { text: body };
  if (isBytes(body)) return { text: decodeUtf8(body) };
  if (Object.prototype.toString.call(body) === "[object URLSearchParams]") {
    return { text: (body as URLSearchParams).toString(), contentType: "application/x-www-form-urlencoded" };
  }
  return { text: toJsonText(body, "The request's body"), contentType: "application/json" };
}
