// Tells how a real answer differs from a recorded one.

import { hasBom } from "../../base/text.js";
import type { MockResponse } from "../../engine/generated/types.js";
import { callIdentity } from "../../engine/json-editing.js";
import { spellPath } from "../../engine/rules.js";
import { compact, isContainer, readSpans, type Span, type Steps } from "../../engine/spans.js";
import { readableText } from "../../http/response.js";
import { notAnAnswer } from "../../features/real/not-an-answer.js";
import { placeOf } from "../../features/recording/clean.js";

/** The most serious kind comes first. */
export const CHANGE_KINDS = ["status", "shape", "value"] as const;

export interface Change {
  kind: (typeof CHANGE_KINDS)[number];
  /** The path in the body. It is empty for the whole body. */
  path: string;
  /** A status, a JSON type or "absent", or a value as JSON. */
  was: string;
  now: string;
}

const ABSENT = "absent";

export function isFailing({ isError, status = 200, rpcError }: MockResponse): boolean {
  return Boolean(isError || rpcError) || status >= 400;
}

/**
 * Both responses must have their bodies as `text`. With `typed`, a body that turns from JSON to text, or back, has
 * changed shape.
 */
export function compare(was: MockResponse, now: MockResponse, typed: boolean): Change[] {
  // A transcript or a function tells of an error, but not of its status.
  const knowsStatus = typed && !(was.isError && was.status === undefined && now.status !== undefined);
  const isHttp = (was.status ?? now.status) !== undefined;
  const from = statusOf(was, isHttp);
  const to = statusOf(now, isHttp);
  const sameStatus = knowsStatus ? from === to : isFailing(was) === isFailing(now);
  // The bodies of two different outcomes have nothing to do with each other.
  if (!sameStatus) return [{ kind: "status", path: "", was: from, now: to }];
  const nonAnswer = isFailing(now) ? undefined : notAnAnswer(now);
  if (nonAnswer && nonAnswer !== notAnAnswer(was))
    return [{ kind: "status", path: "", was: from, now: nonAnswer }];
  const before = bodyOf(was);
  const after = bodyOf(now);
  const shapes = shapeChanges([before], [after], []);
  if (typed && shapes.length === 0 && formOf(was) !== formOf(now) && !hasBom(now.text ?? "")) {
    shapes.push({ kind: "shape", path: "", was: formOf(was), now: formOf(now) });
  }
  const reshaped = new Set(shapes.map(({ path }) => path));
  const values = [...valueChanges(before, after, [], reshaped)];
  const changes = [...shapes, ...values];
  return typed ? [...changes, ...contentChanges(was, now, changes.length > 0)] : changes;
}

function formOf({ base64, events, format = "text" }: MockResponse): string {
  return events ? "events" : base64 === undefined ? format : "bytes";
}

function statusOf({ status, isError, rpcError }: MockResponse, isHttp: boolean): string {
  if (rpcError) return `JSON-RPC error ${rpcError.code}`;
  return status !== undefined && status !== 200 ? String(status) : isError ? "error" : isHttp ? "200" : "ok";
}

/** Text that is not JSON is compared as one string, and so are bytes. A stream is the list of its events. */
export function bodyOf(response: MockResponse): Span {
  const events = response.events?.map(({ delayMs: _delayMs, ...event }) => event);
  const bytes = response.base64 && JSON.stringify(response.base64);
  const body =
    response.rpcError?.message ?? (events && JSON.stringify(events)) ?? bytes ?? readableText(response);
  return readSpans(body) ?? (readSpans(JSON.stringify(body)) as Span);
}

/** The items of a list are taken together, so that a longer or reordered list has the same shape. */
function shapeChanges(was: Span[], now: Span[], steps: Steps): Change[] {
  // Null and an empty list say nothing about what else may stand there.
  const before = was.filter(({ kind }) => kind !== "null");
  const after = now.filter(({ kind }) => kind !== "null");
  if (before.length === 0 || after.length === 0) return [];
  const change = (at: Steps, from: string, to: string): Change => ({
    kind: "shape",
    path: placeOf("result", at).path,
    was: from,
    now: to,
  });
  const known = new Set(before.map(({ kind }) => kind));
  if (after.some(({ kind }) => !known.has(kind))) return [change(steps, kindsOf(before), kindsOf(after))];

  const ofKind = (spans: Span[], kind: Span["kind"]) => spans.filter((span) => span.kind === kind);
  const items = (spans: Span[]) => ofKind(spans, "array").flatMap(({ children }) => children);
  const inItems = shapeChanges(items(before), items(after), [...steps, 0]);
  if (ofKind(after, "object").length === 0) return inItems;
  const oldFields = fieldsOf(ofKind(before, "object"));
  const newFields = fieldsOf(ofKind(after, "object"));
  const inFields = [...new Set([...oldFields.keys(), ...newFields.keys()])].flatMap((name) => {
    const from = oldFields.get(name);
    const to = newFields.get(name);
    return from && to
      ? shapeChanges(from, to, [...steps, name])
      : change([...steps, name], kindsOf(from), kindsOf(to));
  });
  return [...inFields, ...inItems];
}

function fieldsOf(objects: Span[]): Map<string, Span[]> {
  const fields = new Map<string, Span[]>();
  for (const child of objects.flatMap(({ children }) => children)) {
    const name = child.name ?? "";
    const known = fields.get(name);
    if (known) known.push(child);
    else fields.set(name, [child]);
  }
  return fields;
}

function kindsOf(spans: Span[] | undefined): string {
  return spans ? [...new Set(spans.map(({ kind }) => kind))].join(" or ") : ABSENT;
}

function* valueChanges(
  was: Span | undefined,
  now: Span | undefined,
  steps: Steps,
  reshaped: Set<string>,
): Generator<Change> {
  if (was?.source === now?.source || reshaped.has(placeOf("result", steps).path)) return;
  if (was && now && isContainer(was) && was.kind === now.kind) {
    const byStep = ({ children }: Span) =>
      new Map(children.map((child, index) => [child.name ?? index, child]));
    const before = byStep(was);
    const after = byStep(now);
    for (const step of new Set([...before.keys(), ...after.keys()])) {
      yield* valueChanges(before.get(step), after.get(step), [...steps, step], reshaped);
    }
  } else if (!was || !now || was.kind !== now.kind || !isSameScalar(was, now)) {
    yield {
      kind: "value",
      path: spellPath(steps),
      was: was ? compact(was) : ABSENT,
      now: now ? compact(now) : ABSENT,
    };
  }
}

function isSameScalar(was: Span, now: Span): boolean {
  if (was.kind !== "number") return JSON.parse(was.source) === JSON.parse(now.source);
  return callIdentity(`{"":${was.source}}`) === callIdentity(`{"":${now.source}}`);
}

/** Compares MCP content blocks. Their text is in the body too, so a change of text is not reported twice. */
function contentChanges(was: MockResponse, now: MockResponse, bodyChanged: boolean): Change[] {
  const types = ({ content }: MockResponse) =>
    [...new Set(content?.map(({ type }) => type) ?? ["text"])].join(" and ");
  if (types(was) !== types(now))
    return [{ kind: "shape", path: "(content)", was: types(was) || ABSENT, now: types(now) || ABSENT }];
  const before = JSON.stringify(was.content) ?? ABSENT;
  const after = JSON.stringify(now.content) ?? ABSENT;
  return before === after || bodyChanged
    ? []
    : [{ kind: "value", path: "(content)", was: before, now: after }];
}
