// Writes recorded cases as a set. It builds text, since objects would round numbers and reorder keys.

import type { Limits, MockResponse, MockTool, Recorded } from "../../engine/generated/types.js";
import { limits } from "../../engine/rules.js";
import type { RedactOptions } from "../../redact/redactor.js";
import { bodyText } from "./clean.js";
import type { Matcher } from "./matcher.js";

export interface RecordedCase {
  matcher: Matcher;
  /** One for each call, in order. */
  responses: MockResponse[];
  recorded: Recorded;
  layout: object | undefined;
}

export interface RecordedTool {
  about: Pick<MockTool, "kind" | "request"> | undefined;
  /** By identity. */
  cases: Map<string, RecordedCase>;
}

export function utf8Length(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** What `limits.bodyBytes` must be for the response. */
export function bytesNeeded(response: MockResponse): number {
  return Math.max(utf8Length(bodyText(response)), utf8Length(JSON.stringify(response.content ?? [])));
}

export function setText(options: RedactOptions & { name: string }, tools: Map<string, RecordedTool>): string {
  // `drift --update` goes by the same names. Patterns are left out, as one may spell a secret.
  const redact = listText(options.redact?.filter((entry) => typeof entry === "string") ?? []);
  const keep = listText(options.keep ?? []);
  return object([
    ["version", "1"],
    ["name", JSON.stringify(options.name)],
    [
      "meta",
      (redact ?? keep) &&
        object([
          ["redact", redact],
          ["keep", keep],
        ]),
    ],
    ["limits", JSON.stringify(raisedLimits([...tools.values()]))],
    ["tools", object(Array.from(tools, ([tool, recorded]) => [tool, toolText(recorded)]))],
  ]);
}

function toolText({ about, cases }: RecordedTool): string {
  const ordered = [...cases.values()].sort((a, b) => a.matcher.looseness - b.matcher.looseness);
  return object([
    ["kind", JSON.stringify(about?.kind)],
    ["request", JSON.stringify(about?.request)],
    ["cases", `[${ordered.map(caseText).join(",")}]`],
  ]);
}

function caseText({ matcher: { when, raw }, responses, recorded, layout }: RecordedCase): string {
  // The last response repeats by itself.
  const last = outcome(responses.at(-1) ?? {});
  const sequence = responses.slice(0, responses.findLastIndex((response) => outcome(response) !== last) + 2);
  const rawText =
    "matches" in raw
      ? JSON.stringify(raw)
      : object([
          ["equals", raw.equals],
          ["ignore", listText(raw.ignore)],
        ]);
  return object([
    ["when", listText(when)],
    ["raw", rawText],
    ["respond", JSON.stringify(sequence.length === 1 ? sequence[0] : sequence)],
    ["recorded", JSON.stringify(recorded)],
    ["meta", layout && JSON.stringify({ request: layout })],
  ]);
}

/** Most headers, such as a request id, differ every time and make no new result. */
function outcome({ headers, ...rest }: MockResponse): string {
  return JSON.stringify([rest, headers?.location, headers?.link]);
}

function raisedLimits(tools: RecordedTool[]): Limits | undefined {
  const { defaults } = limits();
  const needed = { ...defaults };
  for (const { cases } of tools) {
    needed.cases = Math.max(needed.cases, cases.size);
    for (const { matcher, responses } of cases.values()) {
      needed.conditions = Math.max(needed.conditions, matcher.when.length);
      for (const response of responses) needed.bodyBytes = Math.max(needed.bodyBytes, bytesNeeded(response));
    }
  }
  const raised = Object.entries(needed).filter(([name, most]) => most > defaults[name as keyof Limits]);
  return raised.length > 0 ? Object.fromEntries(raised) : undefined;
}

function listText(items: readonly unknown[]): string | undefined {
  return items.length > 0 ? JSON.stringify(items) : undefined;
}

/** Of members whose values are JSON text. Those without one are left out. */
function object(members: [name: string, json: string | undefined][]): string {
  const written = members.flatMap(([name, json]) =>
    json === undefined ? [] : `${JSON.stringify(name)}:${json}`,
  );
  return `{${written.join(",")}}`;
}
