// Finds the recorded cases of set files, and the call that each was recorded from.

import { unusable } from "../../base/errors.js";
import { pointerTo } from "../../base/pointer.js";
import { decodeUtf8 } from "../../base/text.js";
import { Engine } from "../../engine/engine.js";
import type { MockResponse } from "../../engine/generated/types.js";
import type { MockRequest } from "../../engine/inputs.js";
import { toTextRequest } from "../../engine/request.js";
import { spellPath } from "../../engine/rules.js";
import {
  compact,
  member,
  readSpans,
  scalars,
  type Span,
  spliced,
  stringAt,
  stringOf,
} from "../../engine/spans.js";
import type { RequestOptions } from "../../features/real/build-request.js";
import { BYTES_HEADER } from "../../http/request-body.js";
import { placeOf } from "../../features/recording/clean.js";
import { textsAt } from "../../features/recording/options.js";
import { REDACTED } from "../../redact/redactor.js";
import type { Document } from "../documents.js";

export interface RecordedSet {
  file: string;
  /** The set's place in its file. It is empty unless the set is inside a scenario. */
  pointer: string;
  span: Span;
}

export interface RecordedCase {
  set: RecordedSet;
  tool: string;
  index: number;
  /** The case's place in its file. */
  pointer: string;
  span: Span;
  /** Whether the set states the tool's kind, as one recorded from the service itself does. */
  statesKind: boolean;
  responses: StoredResponse[];
}

export interface StoredResponse {
  /** The response's place in its case. */
  pointer: string;
  span: Span;
  /** The response, with its body as exact `text` and never as `json`. */
  response: MockResponse;
}

/** The document must be one that loads. */
export function recordedCases({ bytes, origin }: Document): RecordedCase[] {
  const set = { ...origin, span: readSpans(decodeUtf8(bytes)) as Span };
  return (member(set.span, "tools")?.children ?? []).flatMap((mock) =>
    (member(mock, "cases")?.children ?? []).flatMap((span, index) => {
      if (member(span, "recorded")?.kind !== "object") return [];
      const tool = mock.name ?? "";
      const pointer = set.pointer + pointerTo("tools", tool, "cases", index);
      const statesKind = Boolean(member(mock, "kind") ?? member(mock, "request"));
      return { set, tool, index, pointer, span, statesKind, responses: storedResponses(span) };
    }),
  );
}

/** The case's responses, without faults and templates: those were written by hand, and did not come from the service. */
function storedResponses(recorded: Span): StoredResponse[] {
  const respond = member(recorded, "respond");
  if (respond === undefined) return [];
  const isList = respond.kind === "array";
  return (isList ? respond.children : [respond]).flatMap((span, index) => {
    const { json: _json, ...rest } = JSON.parse(span.source) as MockResponse;
    if (rest.fault || rest.template) return [];
    const json = member(span, "json");
    const response: MockResponse = json ? { format: "json", ...rest, text: compact(json) } : rest;
    return { pointer: `/respond${isList ? `/${index}` : ""}`, span, response };
  });
}

/** The arguments as they are stored, for a report. */
export function storedArguments({ span }: RecordedCase): string | undefined {
  const equals = member(member(span, "raw"), "equals");
  return equals && compact(equals);
}

/** The arguments to send, with `credentials` (by path) put back. Throws `bad-value` when they cannot be rebuilt. */
export function argumentsOf(recorded: RecordedCase, credentials: ReadonlyMap<string, string>): string {
  const stored = storedArguments(recorded);
  const conditions = member(recorded.span, "when")?.children ?? [];
  if (stored === undefined) throw unusable("the case has no raw.equals to take the arguments from");
  const isNumber = (path: string, text: string) =>
    /^-?\d/.test(text) &&
    readSpans(text) &&
    conditions.some(
      (one) =>
        [stringAt(one, "arg"), stringAt(one, "op"), stringAt(one, "value")].join() ===
        [path, "eq", text].join(),
    );
  const changes = [...scalars(readSpans(stored) as Span)].flatMap(([value, steps]): [Span, string][] => {
    const text = stringOf(value) ?? "";
    if (!text.includes(REDACTED)) return isNumber(spellPath(steps), text) ? [[value, text]] : [];
    const { path } = placeOf("arguments", steps);
    const credential = credentials.get(spellPath(steps)) ?? credentials.get(path);
    if (credential === undefined)
      throw unusable(`a credential was removed from it: give --arg ${path}=VALUE`);
    return [[value, JSON.stringify(text.replaceAll(REDACTED, () => credential))]];
  });
  return spliced(stored, changes);
}

/** The request headers that the case matches on. A case has such conditions if its recorded response had `Vary`. */
export function headersOf({ span }: RecordedCase): Record<string, string> {
  const conditions = member(span, "when")?.children ?? [];
  return Object.fromEntries(conditions.map(headerIn).filter((header) => header !== undefined));
}

function headerIn(condition: Span): [name: string, value: string] | undefined {
  const name = /^\$headers\.([\w-]+)$/.exec(stringAt(condition, "arg") ?? "")?.[1]?.toLowerCase();
  const value = stringAt(condition, "op") === "is" ? stringAt(condition, "value") : undefined;
  return name && name !== BYTES_HEADER && value !== undefined ? [name, value] : undefined;
}

/**
 * Asks the engine whether the case's `when` holds for this request. It does not if the case needs a part that drift
 * cannot send.
 */
export function takesRequest({ span }: RecordedCase, route: string, request: MockRequest): boolean {
  const when = member(span, "when")?.source;
  if (!when?.includes('"$')) return true;
  const tool = `{"request":${JSON.stringify(route)},"cases":[{"when":${when},"respond":{}}]}`;
  const engine = Engine.load(`{"name":"Case","tools":{"tool":${tool}}}`);
  try {
    return engine.decideRequest(toTextRequest(request)).decision.outcome === "case";
  } finally {
    engine.free();
  }
}

/** How the arguments are sent, as the recorder noted in the case's `meta`. */
export function layoutOf({ span }: RecordedCase): Pick<RequestOptions, "query" | "form" | "mediaType"> {
  const request = member(member(span, "meta"), "request");
  return {
    query: textsAt(request, "query"),
    form: member(request, "form")?.source === "true",
    mediaType: stringAt(request, "mediaType"),
  };
}
