// The body that a definition gives for a response: its own example if that fits, or else a sample of its schema.

import { parseJson } from "../../base/json-text.js";
import { isObject } from "../../base/objects.js";
import type { FullDefinition } from "../../engine/definitions.js";
import type { MockEvent, MockResponse, ToolDefinition } from "../../engine/generated/types.js";
import { outgoingRequest } from "../../engine/rules.js";
import { schemaParts } from "../../engine/shared-schemas.js";
import { sampleFromSchema } from "../../schema/sample.js";
import { knownMisfits } from "../../schema/validator.js";

const JSON_TYPE = /[/+]json\s*(;|$)/i;
const EVENT_FIELDS = new Set(["data", "event", "id", "retry"]);

export function fits(schema: object | undefined, value: unknown): boolean {
  return !schema || knownMisfits(schema, value).length === 0;
}

/** The response with each header that the definition requires, as its example or a sample gives it. */
export function withRequiredHeaders({ headersSchema }: ToolDefinition, response: MockResponse): MockResponse {
  const names = (headersSchema?.["required"] ?? []) as string[];
  if (names.length === 0) return response;
  const sample = Object(sampleFromSchema(headersSchema!)) as Record<string, unknown>;
  // A list or an object is sent in OpenAPI's simple style.
  const textOf = (value: unknown) => String(isObject(value) ? Object.entries(value) : (value ?? ""));
  const lines = names.map((name) => [
    name.toLowerCase(),
    textOf(sample[name])
      .replace(/[^ -~]+/g, " ")
      .trim(),
  ]);
  const headers = Object.fromEntries(lines);
  // A client would follow an example's link to the next page without end.
  if (headers.link) headers.link = headers.link.replace(/rel="?next"?/g, 'rel="first"');
  return { ...response, headers: { ...headers, ...response.headers } };
}

/** The response with this header, if the definition has it. `name` is in lower case. */
export function withHeader(
  { headersSchema }: ToolDefinition,
  response: MockResponse,
  name: string,
  value: string,
): MockResponse {
  const isDefined = Object.keys(headersSchema?.["properties"] ?? {}).some(
    (own) => own.toLowerCase() === name,
  );
  return isDefined ? { ...response, headers: { ...response.headers, [name]: value } } : response;
}

/** Undefined when the definition says nothing of the body. */
export function definedBody(definition: ToolDefinition): MockResponse | undefined {
  const { mediaType } = definition;
  if (mediaType === undefined) return jsonBody(definition);
  const body = JSON_TYPE.test(mediaType) ? jsonBody(definition) : otherBody(mediaType, definition);
  // A range such as image/* is no content type.
  return {
    ...(!mediaType.includes("*") && { headers: { "content-type": mediaType } }),
    ...(body ?? { json: { ok: true } }),
  };
}

function jsonBody({ outputSchema: schema, examples = [] }: ToolDefinition): MockResponse | undefined {
  const example = examples.flatMap(readings).find((value) => fits(schema, value));
  if (example !== undefined) return { json: example };
  // FastAPI writes {} for a response of which it knows nothing.
  const isTelling = schema && Object.keys(schema).some((keyword) => !/^(title|description)$/.test(keyword));
  return isTelling ? { json: sampleFromSchema(schema) } : undefined;
}

/** The values that an example may stand for. Many documents give a JSON example as text. */
function readings(example: unknown): unknown[] {
  const parsed = typeof example === "string" && /^\s*[[{]/.test(example) && parseJson(example);
  return parsed ? [parsed, example] : [example];
}

function otherBody(mediaType: string, { contentSchema, examples = [] }: ToolDefinition): MockResponse {
  const text = examples.find((example) => typeof example === "string");
  const whole = () =>
    examples.find((one) => fits(contentSchema, one)) ?? (contentSchema && sampleFromSchema(contentSchema));
  if (/^multipart\/\w/i.test(mediaType) && contentSchema && text === undefined)
    return asParts(whole(), contentSchema, mediaType);
  const isText = /^text\/|xml\b|json|yaml|javascript|urlencoded/i.test(mediaType);
  if (!isText) return { base64: btoa("sample") };
  if (text !== undefined) return { text };
  if (/xml\b/i.test(mediaType)) return { text: asXml(whole(), contentSchema) };
  const offered = examples
    .map((example) => [example].flat())
    .find((items) => items.length > 0 && items.every((item) => fits(contentSchema, item)));
  const items = offered ?? [contentSchema ? sampleFromSchema(contentSchema) : "sample text"];
  if (/^text\/event-stream/i.test(mediaType)) return { events: items.map(asEvent) };
  if (/json/i.test(mediaType)) {
    const start = /json-seq/i.test(mediaType) ? "\x1e" : "";
    return { text: items.map((item) => `${start}${JSON.stringify(item)}\n`).join("") };
  }
  const [value] = items;
  if (/urlencoded/i.test(mediaType) && isObject(value))
    return { text: String(new URLSearchParams(value as Record<string, string>)) };
  return { text: typeof value === "object" ? JSON.stringify(value) : String(value) };
}

/** The engine writes XML only for requests, and a response's XML has the same form, so a request is built for its body. */
function asXml(value: unknown, schema: object | undefined): string {
  if (typeof value !== "object") return String(value).startsWith("<") ? String(value) : "<sample/>";
  const { $defs, "x-xml": root = "body", ...$body } = Object(schema) as Record<string, unknown>;
  const inputSchema = { properties: { $body }, $defs, "x-xml": root };
  return outgoingRequest("POST /", JSON.stringify({ $body: value }), {
    inputSchema,
    mediaType: "application/xml",
  }).body!;
}

/** A multipart body. Its content type is set too, because that names the boundary between the parts. */
function asParts(value: unknown, schema: object, mediaType: string): MockResponse {
  const args = isObject(value) ? value : { $body: [value].flat() };
  const inputSchema = isObject(value) ? schema : { properties: { $body: {} } };
  const { body, contentType } = outgoingRequest("POST /", JSON.stringify(args), { inputSchema, mediaType });
  return { headers: { "content-type": contentType! }, text: body! };
}

/** OpenAPI 3.2 describes the whole event, and earlier documents its data. */
function asEvent(item: unknown): MockEvent {
  const isWhole =
    isObject(item) && "data" in item && Object.keys(item).every((name) => EVENT_FIELDS.has(name));
  if (!isWhole) return { data: item };
  return { ...(typeof item["event"] === "string" && { event: item["event"] }), data: item["data"] };
}

/**
 * Makes a function that gives an operation's error response, if it is JSON. Most operations share one, so the results
 * are cached.
 */
export function failureBodies(): (definition: FullDefinition) => MockResponse | undefined {
  const known = new Map<string, MockResponse | undefined>();
  return ({ failure }) => {
    if (!failure || !JSON_TYPE.test(failure.mediaType ?? "/json")) return undefined;
    const { outputSchema, headersSchema, ...rest } = failure;
    const key = JSON.stringify([
      outputSchema && schemaParts(outputSchema).text,
      headersSchema && schemaParts(headersSchema).text,
      rest.status,
      rest.mediaType,
      rest.examples,
    ]);
    if (!known.has(key)) known.set(key, failureBody(failure));
    return structuredClone(known.get(key));
  };
}

/** An error's schema may allow whole objects, such as the payment that failed. The sample leaves those out where it can. */
function failureBody(failure: ToolDefinition): MockResponse | undefined {
  const body = definedBody(failure);
  if (!body) return undefined;
  const inners = isObject(body.json) && !failure.examples ? Object.values(body.json).filter(isObject) : [];
  for (const inner of inners) {
    for (const [name, carried] of Object.entries(inner).filter(([, value]) => isObject(value))) {
      delete inner[name];
      if (!fits(failure.outputSchema, body.json)) inner[name] = carried;
    }
  }
  return { status: failure.status, ...withRequiredHeaders(failure, body) };
}
