import { aligned } from "../../base/table.js";
import { printable } from "../../base/wording.js";
import { clipped, shortened } from "./shorten.js";
import type { ChangedField, ChangedFields, Timeline, TimelineEvent } from "./types.js";

const VALUE_WIDTH = 100;
const RESULT_WIDTH = 40;
const PROBLEM_WIDTH = 200;
/** A row's fields go on one line if they fit in this many characters. */
const ROW_WIDTH = 100;

export function timelineOf(events: TimelineEvent[]): Timeline {
  return {
    text: events.length === 0 ? "No tool was called." : textOf(shortened(events, VALUE_WIDTH)),
    events,
  };
}

function textOf(events: readonly TimelineEvent[]): string {
  const steps = events.filter((event) => event.kind !== "note");
  const lines = aligned(steps.map(cellsOf).map((cells) => cells.map(oneLine))).values();
  const digits = steps.reduce((most, { number }) => Math.max(most, String(number).length), 1);
  const margin = " ".repeat(digits + 2);
  return events
    .flatMap((event) => {
      if (event.kind === "note") return margin + oneLine(event.text);
      const details = [
        ...(event.problem === undefined ? [] : [`✗ ${clipped(firstSentence(event.problem), PROBLEM_WIDTH)}`]),
        ...(event.kind === "call" ? event.changes.flatMap(rowLines) : []),
      ];
      return [
        `${String(event.number).padStart(digits)}  ${lines.next().value}`,
        ...details.map((detail) => `${margin}  ${printable(detail)}`),
      ];
    })
    .join("\n");
}

function cellsOf(event: Exclude<TimelineEvent, { kind: "note" }>): string[] {
  if (event.kind === "model") return ["model", event.summary, "", event.source];
  return [event.tool, event.rawArgs, clipped(event.result, RESULT_WIDTH), event.answeredBy];
}

/** A first line that ends in a colon says nothing without the next. */
function firstSentence(problem: string): string {
  const [first = "", second = ""] = problem.trim().split(/\s*\n\s*/, 2);
  return first.endsWith(":") ? `${first} ${second}` : first;
}

function rowLines({ table, key, change, fields }: ChangedFields): string[] {
  const row = `${table} ${key}:`;
  if (change === "deleted" || fields.length === 0) return [`${row} ${change}`];
  if (change === "created") {
    const values = fields.map(({ path, after = "" }) => `${path} ${after}`.trim());
    return [`${row} created with ${clipped(values.join(", "), ROW_WIDTH)}`];
  }
  const changes = fields.map(fieldText);
  const together = changes.join(", ");
  if (changes.length === 1 || together.length <= ROW_WIDTH) return [`${row} ${together}`];
  return [row, ...changes.map((text) => `  ${text}`)];
}

function fieldText({ path, before, after }: ChangedField): string {
  if (before === undefined && after === undefined) return path;
  return `${path} ${before ?? "(none)"} → ${after ?? "(none)"}`;
}

function oneLine(text: string): string {
  return printable(text.replaceAll(/\s*[\r\n]\s*/g, " "));
}
