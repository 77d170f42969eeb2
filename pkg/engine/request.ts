import { isBytes, toJsonText } from "../base/json-text.js";
import type { MockRequest } from "./inputs.js";

/** `headers` holds names and values in turn. */
export type WireRequest = [method: string, url: string, headers: string[], body: string];

export function toWireRequest(request: MockRequest): WireRequest {
  if (typeof request?.method !== "string" || request.url === undefined) {
    throw new TypeError('A request needs a method and a URL, such as { method: "GET", url: "/users/7" }.');
  }
  const headers = flatHeaders(request.headers ?? {});
  const [body, contentType] = bodyText(request.body);
  const isLabelled = headers.some((name, index) => index % 2 === 0 && name.toLowerCase() === "content-type");
  if (contentType && !isLabelled) headers.push("content-type", contentType);
  return [request.method, String(request.url), headers, body];
}

function flatHeaders(headers: NonNullable<MockRequest["headers"]>): string[] {
  const pairs = Symbol.iterator in headers ? Array.from(headers) : Object.entries(headers);
  return pairs.flatMap(([name, values]) => [values ?? []].flat().flatMap((value) => [name, String(value)]));
}

/** The body as text, with the content type that its JavaScript type implies. */
function bodyText(body: unknown): [text: string, contentType?: string] {
  if (body === undefined || body === null) return [""];
  if (typeof body === "string") return [body];
  if (isBytes(body)) return [new TextDecoder().decode(body)];
  if (Object.prototype.toString.call(body) === "[object URLSearchParams]") {
    return [(body as URLSearchParams).toString(), "application/x-www-form-urlencoded"];
  }
  return [toJsonText(body, "The request's body"), "application/json"];
}
