import { Engine } from "../../engine/engine.js";
import type { MockResponse } from "../../engine/generated/types.js";
import { limits as engineLimits } from "../../engine/rules.js";
import { member, readSpans, type Span, spliced } from "../../engine/spans.js";
import { bodyText } from "./clean.js";

/**
 * Where `args` is a JSON-RPC request, gives its response as a template that answers with the id of whichever request
 * it replays for. A client pairs answers with requests by that id. Any other response is given back as it is.
 */
export function withRequestId(response: MockResponse, args: string): MockResponse {
  const request = readSpans(args);
  const id = member(request, "jsonrpc") && member(request, "id");
  if (!id) return response;
  const { json: _json, layout: _layout, format: _format, events, ...rest } = response;
  const template = (message: string) => {
    // Two opening braces can only be inside a JSON string, where an escape keeps them from starting a placeholder.
    const text = message.replaceAll("{{", "{\\u007b").replaceAll("{{", "\\u007b{");
    const answered = member(readSpans(text), "id");
    if (answered?.source !== id.source) return text;
    return spliced(text, [[answered, placeholderFor(id)]]);
  };
  // The events of a stream are never filled in, so the stream is stored as the text that it was sent as.
  const text = events
    ? sentText(response).replace(/(?<=^data: ?)\{.*/gm, template)
    : template(bodyText(response));
  return text.includes(placeholderFor(id)) ? { ...rest, text, template: true } : response;
}

function sentText(response: MockResponse): string {
  const { events } = response;
  const limits = { bodyBytes: engineLimits().payloadBytes };
  const engine = Engine.load({ name: "Stream", limits, tools: { stream: { otherwise: { events } } } });
  try {
    return engine.decide("stream", "{}").response?.body ?? "";
  } finally {
    engine.free();
  }
}

function placeholderFor(id: Span): string {
  return id.kind === "string" ? '"{{id}}"' : "{{id}}";
}
