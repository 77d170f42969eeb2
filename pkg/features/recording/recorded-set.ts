// Turns calls and their real results into a set.

import { ToolmockError } from "../../base/errors.js";
import { Engine } from "../../engine/engine.js";
import type { MockResponse, MockTool } from "../../engine/generated/types.js";
import { callIdentity, formatJson } from "../../engine/json-editing.js";
import { MockSetError } from "../../engine/mock-set-error.js";
import { limits } from "../../engine/rules.js";
import { depthOf, readSpans, type Steps } from "../../engine/spans.js";
import { Redactor } from "../../redact/redactor.js";
import { bodyText, cleanResponse, type Place, placeOf } from "./clean.js";
import { type Matcher, matcherFor, type MatcherSettings, patternRoom } from "./matcher.js";
import { printRedaction, type RecordOptions, Redactions, warnOf } from "./options.js";
import { type RecordedCase, type RecordedTool, setText, utf8Length } from "./set-text.js";

export interface RecordedCall {
  tool: string;
  /** What the set should state about the tool. */
  about?: Pick<MockTool, "kind" | "request">;
  args: string;
  result: MockResponse;
  at: string;
  from: string;
  http?: SentRequest;
}

/** What the arguments do not tell of an HTTP request. */
export interface SentRequest {
  headers: [name: string, value: string][];
  /** The names in its query. */
  query: string[];
  /** How `drift` must send it again, where that is not the usual way. */
  layout?: { query?: string[]; form?: true };
  /** A body that gave no arguments, being a list or plain text. */
  body?: string;
}

/** How much of the engine's limit on nesting is kept for the levels of the set above a case's arguments. */
const SET_LEVELS = 8;

/** The set as formatted JSON text. With `plainNumbers` it can go through `JSON.parse` and lose nothing. */
export function recordedSetText(
  allCalls: readonly RecordedCall[],
  options: RecordOptions & { name: string },
  plainNumbers: boolean,
): string {
  const warn = warnOf(options);
  const calls = allCalls.filter((call) => {
    const reason = whyUnstorable(call);
    if (reason) warn(`left out a call of ${JSON.stringify(call.tool)}: ${reason}`);
    return !reason;
  });
  const redactor = informedRedactor(calls, options);
  const redactions = new Redactions();
  const volatile = volatilePaths(calls, options.ignore ?? [], warn);
  const byTool = new Map<string, RecordedCall[]>();
  for (const call of calls) if (!byTool.get(call.tool)?.push(call)) byTool.set(call.tool, [call]);
  const tools = new Map<string, RecordedTool>();
  for (const [tool, ofTool] of byTool) {
    const note = (places: Place[]) => redactions.add(tool, places);
    const work = { options, redactor, note, plainNumbers, volatile: volatile.get(tool) ?? [] };
    tools.set(tool, { about: ofTool[0]?.about, cases: casesOf(ofTool, work) });
  }

  const text = formatJson(setText(options, tools));
  refuseUnloadable(text);
  const report = options.onRedact ?? printRedaction;
  for (const redaction of redactions.list()) report(redaction);
  return `${text.trimEnd()}\n`;
}

interface ToolWork extends Omit<MatcherSettings, "room"> {
  options: RecordOptions;
  redactor: Redactor;
  /** Hears of the tool's removals. */
  note: (places: Place[]) => void;
}

function casesOf(
  calls: RecordedCall[],
  { options, redactor, note, ...settings }: ToolWork,
): Map<string, RecordedCase> {
  const withCuts = calls.map((call) => ({
    ...call,
    cuts: redactor.find(call.args, secretQueryNames(call, redactor)),
  }));
  const room = patternRoom(withCuts);
  const at = typeof options.at === "object" ? options.at.toISOString() : options.at;
  const cases = new Map<string, RecordedCase>();
  const firsts = new Map<string, { removedValues: string; body: string }>();
  let blurred: Steps | undefined;
  for (const { args, cuts, result, http, ...call } of withCuts) {
    const matcher = matcherFor(args, cuts, { ...settings, room });
    note(cuts.map(({ steps }) => placeOf("arguments", steps)));
    if (http?.body && redactor.find(http.body).length > 0) note([placeOf("arguments", ["$body"])]);
    else if (http?.body) matchBody(matcher, http.body);
    const { response, removed } = cleanResponse(result, redactor);
    note(removed);
    const removedValues = cuts
      .map(({ range }) => args.slice(...range))
      .sort()
      .join();
    const first = firsts.get(matcher.identity) ?? { removedValues, body: bodyText(response) };
    firsts.set(matcher.identity, first);
    if (first.removedValues !== removedValues && first.body !== bodyText(response))
      blurred ??= cuts[0]?.steps;
    if (cases.get(matcher.identity)?.responses.push(response)) continue;
    const from = options.from ?? call.from;
    const recorded = { at: at ?? call.at, from: redactor.clean(from) };
    cases.set(matcher.identity, { matcher, responses: [response], recorded, layout: http?.layout });
  }
  if (blurred) {
    warnOf(options)(
      `calls of ${JSON.stringify(calls[0]?.tool)} that differ only in ${JSON.stringify(placeOf("arguments", blurred).path)} ` +
        "got different results, and now replay as one sequence. If that is no credential, name it in keep (--keep).",
    );
  }
  return cases;
}

/** A bad `at` or `name`, or a set past a fixed limit. Lines would mean nothing, as the user never sees the text. */
function refuseUnloadable(text: string): void {
  try {
    Engine.load(text).free();
  } catch (cause) {
    const first = cause instanceof MockSetError && cause.diagnostics[0];
    if (!first) throw cause;
    const place = first.pointer === "" ? "" : ` at ${first.pointer}`;
    throw new ToolmockError(
      first.code,
      `The set would not load${place}: ${first.message}. ${first.help ?? ""}`.trim(),
      { cause },
    );
  }
}

function whyUnstorable({ args, result }: RecordedCall): string | undefined {
  const { payloadBytes, nesting } = limits();
  const mostLevels = nesting - SET_LEVELS;
  const texts = [args, bodyText(result), JSON.stringify(result.content ?? [])];
  if (
    texts.some(
      (text) =>
        text.length > payloadBytes || (text.length * 3 > payloadBytes && utf8Length(text) > payloadBytes),
    )
  ) {
    return `its arguments or result are larger than ${payloadBytes / 2 ** 20} MiB`;
  }
  const span = readSpans(args);
  if (span && depthOf(span) > mostLevels) return `its arguments nest more than ${mostLevels} deep`;
  try {
    callIdentity(args);
    return undefined;
  } catch (error) {
    if (error instanceof ToolmockError) return error.message;
    throw error;
  }
}

/** One that has seen every call, so that a credential is also removed from what came before it was named. */
function informedRedactor(calls: readonly RecordedCall[], options: RecordOptions): Redactor {
  const redactor = new Redactor(options);
  for (const call of calls) {
    redactor.learnHeaders(call.http?.headers ?? []);
    redactor.find(call.args, secretQueryNames(call, redactor));
    redactor.find(call.http?.body ?? "");
    cleanResponse(call.result, redactor);
  }
  return redactor;
}

function secretQueryNames({ http }: RecordedCall, redactor: Redactor): string[] {
  return http?.query.filter((name) => redactor.isCredential(name, true)) ?? [];
}

function matchBody(matcher: Matcher, body: string): void {
  if ("matches" in matcher.raw) return;
  matcher.when.push({ arg: "$body", op: "is", value: body, matchCase: true });
  matcher.identity += callIdentity(`{"":${readSpans(body) ? body : JSON.stringify(body)}}`);
  matcher.looseness -= 1;
}

/** By tool: the paths to ignore that any of its calls has. */
function volatilePaths(
  calls: readonly RecordedCall[],
  ignore: readonly string[],
  warn: (message: string) => void,
): Map<string, string[]> {
  const byTool = new Map<string, string[]>();
  for (const entry of new Set(ignore)) {
    const users = new Set<string>();
    for (const { tool, args } of calls) {
      const path = entry.startsWith(`${tool}:`) ? entry.slice(tool.length + 1) : entry;
      if (users.has(tool) || callIdentity(args, [path]) === callIdentity(args)) continue;
      users.add(tool);
      byTool.set(tool, [...(byTool.get(tool) ?? []), path]);
    }
    if (users.size === 0) warn(`no call has the argument ${JSON.stringify(entry)} that was to be ignored`);
  }
  return byTool;
}
