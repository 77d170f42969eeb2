// Shortens a timeline for a person. Every write, failure and injected fault stays visible.

import { plural } from "../../base/wording.js";
import type { CallEvent, ChangedField, ChangedFields, Timeline, TimelineEvent } from "./types.js";

/** So many events at each end of a run are always shown. */
const KEPT_AT_ENDS = 20;
const REPORT_WIDTH = 500;
const MAX_PROBLEM = 2_000;
const MAX_ROWS = 10;
const MAX_FIELDS = 20;
/** How much of what two long values share is shown before their first difference. */
const CONTEXT = 12;

/** `width` is the most characters of any one value. */
export function shortened(events: readonly TimelineEvent[], width: number): TimelineEvent[] {
  const distinct = withoutRepeats(events);
  const shown: TimelineEvent[] = [];
  let leftOut = 0;
  for (const [index, { event, repeats }] of distinct.entries()) {
    const isAtAnEnd = index < KEPT_AT_ENDS || index >= distinct.length - KEPT_AT_ENDS;
    if (!isAtAnEnd && !matters(event)) {
      leftOut += 1 + repeats;
      continue;
    }
    if (leftOut > 0) shown.push(note(`${plural(leftOut, "step")} with no write and no blocked call`));
    leftOut = 0;
    if (event.kind === "call") shown.push(...shortCall(event, width));
    else shown.push(event.kind === "model" ? { ...event, summary: clipped(event.summary, width) } : event);
    if (repeats > 0) shown.push(note(`the same, ${plural(repeats, "more time")}`));
  }
  return shown;
}

/** The events as a report keeps them. */
export function reportedEvents({ events }: Timeline): TimelineEvent[] {
  return shortened(events, REPORT_WIDTH);
}

export function clipped(text: string, width: number): string {
  return text.length > width ? `${text.slice(0, width - 1).replace(/[\uD800-\uDBFF]$/, "")}…` : text;
}

function note(text: string): TimelineEvent {
  return { kind: "note", text: `… ${text}` };
}

function matters(event: TimelineEvent): boolean {
  if (event.kind === "note" || event.problem !== undefined) return true;
  return event.kind === "call" && (event.changes.length > 0 || event.injected === true);
}

function withoutRepeats(events: readonly TimelineEvent[]): { event: TimelineEvent; repeats: number }[] {
  const distinct: ReturnType<typeof withoutRepeats> = [];
  let previous = "";
  for (const event of events) {
    const content = JSON.stringify({ ...event, number: 0 });
    if (content === previous) distinct.at(-1)!.repeats++;
    else distinct.push({ event, repeats: 0 });
    previous = content;
  }
  return distinct;
}

function shortCall(event: CallEvent, width: number): TimelineEvent[] {
  const call: CallEvent = {
    ...event,
    tool: clipped(event.tool, width),
    rawArgs: clipped(event.rawArgs, width),
    result: clipped(event.result, width),
    ...(event.problem !== undefined && { problem: clipped(event.problem, MAX_PROBLEM) }),
    changes: event.changes.slice(0, MAX_ROWS).map((row) => shortRow(row, width)),
  };
  const counts = new Map<string, number>();
  for (const { table, change } of event.changes.slice(MAX_ROWS)) {
    const kind = `of ${table} ${change}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  return [call, ...Array.from(counts, ([kind, count]) => note(`and ${plural(count, "more row")} ${kind}`))];
}

function shortRow(row: ChangedFields, width: number): ChangedFields {
  const fields = row.fields.slice(0, MAX_FIELDS).map((field) => shortField(field, width));
  const more = row.fields.length - fields.length;
  if (more > 0) fields.push({ path: `… and ${plural(more, "more field")}` });
  return { ...row, key: clipped(row.key, width), fields };
}

function shortField({ path, before, after }: ChangedField, width: number): ChangedField {
  let start = 0;
  if (before !== undefined && after !== undefined && Math.max(before.length, after.length) > width) {
    while (start < before.length && before[start] === after[start]) start++;
    start = Math.max(0, start - CONTEXT);
  }
  const cut = (value: string) =>
    clipped(start > 0 ? `…${value.slice(start).replace(/^[\uDC00-\uDFFF]/, "")}` : value, width);
  return {
    path: clipped(path, width),
    ...(before !== undefined && { before: cut(before) }),
    ...(after !== undefined && { after: cut(after) }),
  };
}
