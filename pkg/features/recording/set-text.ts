// Writes recorded cases as a set, or into one. It builds text, since objects would round numbers and reorder keys.

import { pointerTo } from "../../base/pointer.js";
import { encodeUtf8, withoutBom } from "../../base/text.js";
import type { Limits, MockResponse, Recorded } from "../../engine/generated/types.js";
import { editJson, formatJson, type JsonEdit } from "../../engine/json-editing.js";
import type { MockTool } from "../../engine/mock-set.js";
import { limits } from "../../engine/rules.js";
import { compact, member, readSpans, scalars, type Span } from "../../engine/spans.js";
import type { RedactOptions } from "../../redact/redactor.js";
import { bodyText, inlineLayout } from "./clean.js";
import { fitsDouble, type Matcher, withoutRepeatedKeys } from "./matcher.js";
import type { Script } from "./order.js";
import { groupBy } from "./recorded-call.js";

export interface RecordedCase extends Script {
  tool: string;
  about: Pick<MockTool, "kind" | "request"> | undefined;
  matcher: Matcher;
  recorded: Recorded;
  /** How `drift` must send the request. */
  layout: object | undefined;
}

export interface SetHead extends RedactOptions {
  name: string;
  /** Other members of the set, with their JSON text. */
  extra: [name: string, json: string][];
  /** Whether the text must lose nothing in `JSON.parse`. */
  plainNumbers: boolean;
}

/** Past the fixed limit it gives any number that is too. */
export function utf8Length(text: string): number {
  return text.length > limits().payloadBytes ? text.length : encodeUtf8(text).length;
}

/** What `limits.bodyBytes` must be for the response. Each of its parts is counted by itself. */
export function bytesNeeded(response: MockResponse): number {
  const { base64 = "", events, content, mcp, rpcError } = response;
  // An event's JSON is no shorter than its text, once each line of it has its "data: ".
  const stream = JSON.stringify(events ?? []).replaceAll("\\n", "\ndata: ");
  const parts = [
    bodyText(response),
    stream,
    ...[content, mcp, rpcError?.data].map((part) => JSON.stringify(part) ?? ""),
  ];
  return Math.max(Math.floor((base64.replaceAll("=", "").length * 3) / 4), ...parts.map(utf8Length));
}

/** Each tool's cases, in the order that they are written: a stricter case first, or it would never be reached. */
export function casesByTool(cases: readonly RecordedCase[]): Map<string, RecordedCase[]> {
  const tools = groupBy(cases, ({ tool }) => tool);
  for (const ofTool of tools.values()) ofTool.sort((a, b) => a.matcher.looseness - b.matcher.looseness);
  return tools;
}

export function newSetText(head: SetHead, tools: Map<string, RecordedCase[]>): string {
  // `drift --update` goes by the same names. Patterns are left out, as one may spell a secret.
  const redact = listText(head.redact?.filter((entry) => typeof entry === "string") ?? []);
  const keep = listText(head.keep ?? []);
  const raised = raisedLimits(tools, undefined);
  const text = object({
    version: "1",
    name: JSON.stringify(head.name),
    meta: (redact ?? keep) && object({ redact, keep }),
    limits: raised.length > 0 ? JSON.stringify(Object.fromEntries(raised)) : undefined,
    ...Object.fromEntries(head.extra),
    tools: `{${Array.from(tools, ([tool, cases]) => `${JSON.stringify(tool)}:${toolText(cases, head)}`).join(",")}}`,
  });
  return `${formatJson(text).trimEnd()}\n`;
}

/** `text` with the cases after those that it has. All else stays byte for byte. `set` is `text` as read. */
export function extendedSetText(
  text: string,
  set: Span,
  head: SetHead,
  tools: Map<string, RecordedCase[]>,
): string {
  const edits = raisedLimits(tools, set).map(([name, most]): JsonEdit => ({
    op: "set",
    pointer: pointerTo("limits", name),
    json: String(most),
  }));
  for (const [name, json] of head.extra)
    if (!member(set, name)) edits.push({ op: "set", pointer: pointerTo(name), json });
  for (const [tool, cases] of tools) {
    if (!member(member(set, "tools"), tool))
      edits.push({ op: "set", pointer: pointerTo("tools", tool), json: toolText(cases, head) });
    else {
      const pointer = pointerTo("tools", tool, "cases", "-");
      for (const one of cases) edits.push({ op: "insert", pointer, json: caseText(one, head) });
    }
  }
  return editJson(text, edits);
}

/** `text` without the cases that `written` added to `base`. One that has been edited since stays. */
export function withoutAddedCases(text: string, written: string, base = ""): string {
  const [now, before] = [setSpan(text), setSpan(base)];
  const edits = member(setSpan(written), "tools")?.children.flatMap((tool) => {
    const name = tool.name ?? "";
    const added = member(tool, "cases")?.children.slice(casesIn(before, name).length);
    const own = new Set(added?.map(compact));
    return casesIn(now, name).flatMap((one, index): JsonEdit[] =>
      own.has(compact(one)) ? [{ op: "remove", pointer: pointerTo("tools", name, "cases", index) }] : [],
    );
  });
  return editJson(text, edits?.toReversed() ?? []);
}

export function setSpan(text: string): Span | undefined {
  return readSpans(withoutBom(text));
}

export function casesIn(set: Span | undefined, tool: string): Span[] {
  return member(member(member(set, "tools"), tool), "cases")?.children ?? [];
}

/** The JSON of a case's `when` and `raw`. */
export function matchText({ when, raw }: Matcher): Record<"when" | "raw", string | undefined> {
  return {
    when: listText(when),
    raw:
      "matches" in raw ? JSON.stringify(raw) : object({ equals: raw.equals, ignore: listText(raw.ignore) }),
  };
}

/** Most headers, such as a request id, and the timing of events differ every time and make no new result. */
export function outcomeOf({ headers, events, ...rest }: MockResponse): string {
  const untimed = events?.map(({ delayMs: _delayMs, ...event }) => event);
  return JSON.stringify([rest, untimed, headers?.location, headers?.link, headers?.["content-length"]]);
}

function toolText(cases: RecordedCase[], head: SetHead): string {
  return object({
    kind: JSON.stringify(cases[0]?.about?.kind),
    request: JSON.stringify(cases[0]?.about?.request),
    cases: `[${cases.map((one) => caseText(one, head)).join(",")}]`,
  });
}

function caseText({ matcher, responses, layout, ...rest }: RecordedCase, { plainNumbers }: SetHead): string {
  // The last response repeats by itself.
  const last = outcomeOf(responses.at(-1) ?? {});
  const sequence = responses
    .slice(0, responses.findLastIndex((response) => outcomeOf(response) !== last) + 2)
    .map((response) => (!plainNumbers && inlinedAsSpelled(response)) || JSON.stringify(response));
  const stateText = (state: object) => (Object.keys(state).length > 0 ? JSON.stringify(state) : undefined);
  return object({
    ...matchText(matcher),
    whenState: stateText(rest.whenState),
    respond: sequence.length === 1 ? sequence[0] : `[${sequence.join(",")}]`,
    setState: stateText(rest.setState),
    times: JSON.stringify(rest.times),
    recorded: JSON.stringify(rest.recorded),
    meta: layout && JSON.stringify({ request: layout }),
  });
}

/**
 * A file keeps spellings such as `1.50`, so there a body of several lines can be `json` even with those. One whose
 * values `JSON.parse` would change stays text, in case the file is loaded that way.
 */
function inlinedAsSpelled({ text = "", format, ...rest }: MockResponse): string | undefined {
  const span = format === "json" && text.trim().includes("\n") ? readSpans(text) : undefined;
  const layout = span && inlineLayout(text, span);
  if (!span || !layout || withoutRepeatedKeys(span) !== compact(span)) return undefined;
  for (const [{ kind, source }] of scalars(span))
    if (kind === "number" && !fitsDouble(source)) return undefined;
  return `{"json":${compact(span)},${JSON.stringify({ layout, ...rest }).slice(1)}`;
}

function raisedLimits(tools: Map<string, RecordedCase[]>, set: Span | undefined): [string, number][] {
  const needed: Required<Limits> = { conditions: 0, cases: 0, bodyBytes: 0 };
  for (const [tool, cases] of tools) {
    needed.cases = Math.max(needed.cases, casesIn(set, tool).length + cases.length);
    for (const { matcher, responses } of cases) {
      needed.conditions = Math.max(needed.conditions, matcher.when.length);
      for (const response of responses) needed.bodyBytes = Math.max(needed.bodyBytes, bytesNeeded(response));
    }
  }
  const allowed = (name: string) =>
    Number(member(member(set, "limits"), name)?.source ?? limits().defaults[name as keyof Limits]);
  return Object.entries(needed).filter(([name, most]) => most > allowed(name));
}

function listText(items: readonly unknown[]): string | undefined {
  return items.length > 0 ? JSON.stringify(items) : undefined;
}

/** Of members whose values are JSON text. Those without one are left out. */
function object(members: Record<string, string | undefined>): string {
  const written = Object.entries(members).flatMap(([name, json]) =>
    json === undefined ? [] : `"${name}":${json}`,
  );
  return `{${written.join(",")}}`;
}
