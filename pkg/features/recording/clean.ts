// Makes a real answer fit to store.

import { toJsonText } from "../../base/json-text.js";
import type { MockResponse } from "../../engine/generated/types.js";
import { spellPath } from "../../engine/rules.js";
import { depthOf, readSpans, type Steps } from "../../engine/spans.js";
import { Redactor, withoutCuts } from "../../redact/redactor.js";

/** Where a credential was. `path` is empty for a text that is not JSON, and has `[*]` for any list position. */
export interface Place {
  part: "arguments" | "result" | "headers";
  path: string;
}

/** They describe one transfer, and would be wrong in a replay. */
const TRANSFER_HEADERS =
  /^(connection|keep-alive|date|age|content-(length|encoding)|transfer-encoding|alt-svc)$/;
/** Leaves room for the levels of the set around it. */
const MAX_INLINE_DEPTH = 100;

export function placeOf(part: Place["part"], steps: Steps): Place {
  return { part, path: spellPath(steps.map((step) => (typeof step === "number" ? null : step))) };
}

export function bodyText(response: MockResponse): string {
  return "json" in response ? toJsonText(response.json, "The result") : (response.text ?? "");
}

/** The same response with its body as `text`. */
export function exactResponse(response: MockResponse): MockResponse {
  const { json: _json, ...rest } = response;
  return "json" in response ? { format: "json", ...rest, text: bodyText(response) } : rest;
}

/** The response without credentials. All else in its body stays byte for byte. */
export function cleanResponse(
  real: MockResponse,
  redactor: Redactor = new Redactor(),
): { response: MockResponse; removed: Place[] } {
  const removed: Place[] = [];
  function clean(text: string, place: (steps: Steps) => Place = (steps) => placeOf("result", steps)): string {
    const cuts = redactor.find(text);
    for (const { steps } of cuts) removed.push(place(steps));
    return withoutCuts(text, cuts);
  }

  const headers = Object.entries(real.headers ?? {}).flatMap(([name, value]) => {
    const place = { part: "headers", path: name.toLowerCase() } as const;
    if (TRANSFER_HEADERS.test(place.path)) return [];
    if (!redactor.isCredential(name, false, value)) return [[name, clean(value, () => place)]];
    redactor.learn(value);
    removed.push(place);
    return [];
  });
  const { json: _json, text: _text, format, status, headers: _headers, content, rpcError, ...rest } = real;
  const response: MockResponse = {
    ...(status !== undefined && status !== 200 && { status }),
    ...(!rpcError && storedBody(clean(bodyText(real)), (format ?? ("json" in real && "json")) === "json")),
    ...(content && {
      content: JSON.parse(clean(JSON.stringify(content), () => placeOf("result", ["content"]))),
    }),
    ...(rpcError && { rpcError: { code: rpcError.code, message: clean(rpcError.message) } }),
    ...rest,
    ...(headers.length > 0 && { headers: Object.fromEntries(headers) }),
  };
  // A status of 400 or more says so already.
  if (!response.isError || (status ?? 0) >= 400) delete response.isError;
  return { response, removed };
}

/** `json` is easier to edit, so it is used wherever it gives back the very same bytes. */
export function storedBody(text: string, isJson: boolean): MockResponse {
  const span = isJson ? readSpans(text) : undefined;
  if (!span) return { text };
  const json: unknown = JSON.parse(text);
  // The engine reads a lone surrogate as U+FFFD, but leaves its escape alone inside `text`.
  const isExact =
    depthOf(span) <= MAX_INLINE_DEPTH && JSON.stringify(json) === text && !text.includes("\\ud");
  return isExact ? { json } : { text, format: "json" };
}
