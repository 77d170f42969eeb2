// Turns calls and their real results into a set, or adds them to one.

import { printNote } from "../../base/terminal.js";
import type { CaseOptions, LearnedSet, RecordedSet } from "../../engine/generated/types.js";
import { addRuns, learnSet } from "../../engine/recording.js";
import { member, spanAt, stringAt } from "../../engine/spans.js";
import { CallCleaner, type RunCall } from "./clean-calls.js";
import { type LearnOptions, printRedaction, type RecordOptions, warnOf } from "./options.js";
import { type RecordedCall, storable } from "./recorded-call.js";
import { withToolNames } from "./tool-names.js";

/** The set as JSON text. With `plainNumbers` it can go through `JSON.parse` and lose nothing. */
export function recordedSetText(
  calls: readonly RecordedCall[],
  options: LearnOptions & { name: string },
  plainNumbers: boolean,
): string {
  const warn = warnOf(options);
  const cleaned = new CallCleaner(options, plainNumbers).cleanAll(calls.map((call) => storable(call, warn)));
  const ignore = [...(options.ignore ?? [])];
  const makeSet = options.learn ? learnedFrom : withCalls;
  const made: RecordedSet | LearnedSet = makeSet(emptySetText(options), cleaned.calls, {
    ignore,
    plainNumbers,
  });
  for (const message of made.warnings) warn(message);
  for (const redaction of cleaned.redactions.list()) (options.onRedact ?? printRedaction)(redaction);
  if ("summary" in made) (options.onLearned ?? (({ text }) => printNote(text)))(made.summary);
  return made.text;
}

function learnedFrom(set: string, calls: readonly RunCall[], options: CaseOptions): LearnedSet {
  const renamed: string[] = [];
  const named = withToolNames(calls, new Map(), (message) => renamed.push(message));
  const learned = learnSet(set, runsOf(named), options);
  return { ...learned, warnings: [...renamed, ...learned.warnings] };
}

/** A set with no tools yet. It notes the names to remove and to keep, because `drift --update` goes by them too. */
export function emptySetText({ name, redact = [], keep = [] }: RecordOptions & { name: string }): string {
  // Patterns are left out, as one may spell a secret.
  const names = Object.entries({ redact: redact.filter((entry) => typeof entry === "string"), keep });
  const stated = names.filter(([, list]) => list.length > 0);
  const meta = stated.length > 0 ? Object.fromEntries(stated) : undefined;
  return `${JSON.stringify({ version: 1, name, meta, tools: {} }, null, 2)}\n`;
}

/** The text of `set` with cases for the calls, which take the place of the cases whose ids are in `replaces`. */
export function withCalls(
  set: string,
  calls: readonly RunCall[],
  options: CaseOptions,
  replaces: readonly string[] = [],
): RecordedSet {
  const routes = new Map<string, string>();
  for (const tool of member(spanAt(set), "tools")?.children ?? []) {
    const route = stringAt(tool, "request");
    if (route) routes.set(tool.name ?? "", route);
  }
  const renamed: string[] = [];
  const named = withToolNames(calls, routes, (message) => renamed.push(message));
  const added = addRuns(set, runsOf(named), options, replaces);
  return { ...added, warnings: [...renamed, ...added.warnings] };
}

/** A run with no calls keeps its place, so that a warning counts the runs as the user does. */
function runsOf(calls: readonly RunCall[]): RunCall[][] {
  const runs: RunCall[][] = [];
  for (const call of calls) (runs[call.run] ??= []).push(call);
  return Array.from(runs, (run = []) => run);
}
