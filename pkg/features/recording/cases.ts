// Turns calls into cases: one for each distinct call and state, and never one for two calls that differed.

import { plural } from "../../base/wording.js";
import { callIdentity } from "../../engine/json-editing.js";
import type { Redactor } from "../../redact/redactor.js";
import { cleanResponse, type Place, placeOf } from "./clean.js";
import { type Matcher, matcherFor, narrowed, patternRoom } from "./matcher.js";
import { type RecordOptions, type Redactions, warnOf } from "./options.js";
import { type OrderOptions, scriptsFor } from "./order.js";
import { groupBy, type RecordedCall } from "./recorded-call.js";
import { pathNames, queryNames, RequestConditions, requestLayout } from "./request-conditions.js";
import { roleOf } from "./roles.js";
import { outcomeOf, type RecordedCase } from "./set-text.js";
import type { Seen } from "./ties.js";
import { PATH_SECRET } from "./tool-names.js";

export interface CaseWork extends Omit<OrderOptions, "onLeftOut"> {
  options: RecordOptions;
  redactor: Redactor;
  redactions: Redactions;
  plainNumbers: boolean;
}

interface Matched extends Seen {
  call: RecordedCall;
  matcher: Matcher;
  /** The credentials that its case leaves open. */
  secrets: { place: Place; value: string }[];
}

export function casesOf(calls: readonly RecordedCall[], work: CaseWork): RecordedCase[] {
  const { options, redactor } = work;
  const warn = warnOf(options);
  const volatile = volatilePaths(calls, options.ignore ?? [], warn);
  const kept = new Map<RecordedCall, Matched>();
  for (const [tool, ofTool] of groupBy(calls, (call) => call.tool)) {
    const matched = matchAll(ofTool, volatile.get(tool) ?? [], work);
    for (const one of toldApart(matched, tool, warn)) kept.set(one.call, one);
  }
  const inOrder = calls.flatMap((call) => kept.get(call) ?? []);

  const leftOut: Seen[] = [];
  const scripts = scriptsFor(inOrder, { ...work, onLeftOut: (call) => leftOut.push(call) });
  for (const [tool, ofTool] of groupBy(leftOut, (call) => call.tool)) {
    const runs = [...new Set(ofTool.map(({ run }) => run + 1))].sort((a, b) => a - b);
    warn(
      `left out what ${JSON.stringify(tool)} answered in run ${runs.join(", ")}: an earlier run got other results ` +
        "from the same calls. To replay such a run, give it a set of its own: when importing, with run (--run).",
    );
  }

  const at = typeof options.at === "object" ? options.at.toISOString() : options.at;
  return [...groupBy(inOrder, ({ key }) => key)].flatMap(([key, [first]]) => {
    const { tool, call, matcher } = first as Matched;
    const recorded = { at: at ?? call.at, from: redactor.clean(options.from ?? call.from) };
    const layout = call.request && requestLayout(call.request, redactor);
    return (scripts.get(key) ?? []).map((script) => ({
      ...script,
      tool,
      about: call.about,
      matcher,
      recorded,
      layout,
    }));
  });
}

/** The arguments that are credentials only because of where in a URL they were. */
export function secretNames({ request, about }: RecordedCall, redactor: Redactor): string[] {
  const inPath = pathNames(about).filter((name) => PATH_SECRET.test(name));
  return [
    ...inPath,
    ...(request ? queryNames(request).filter((name) => redactor.isCredential(name, true)) : []),
  ];
}

/** For the calls of one tool. */
function matchAll(
  calls: RecordedCall[],
  ignored: string[],
  { redactor, redactions, plainNumbers }: CaseWork,
): Matched[] {
  const withCuts = calls.map((call) => ({
    call,
    args: call.args,
    cuts: redactor.find(call.args, secretNames(call, redactor)),
  }));
  const volatile = ignored.filter((path) => !isRequestPart(path));
  const settings = { volatile, plainNumbers, room: patternRoom(withCuts) };
  const conditions = new RequestConditions(calls, ignored, redactor);
  return withCuts.map(({ call, args, cuts }) => {
    const { tool, request, run = 0 } = call;
    let matcher = matcherFor(args, cuts, settings);
    const secrets = cuts.map(({ steps, range }) => ({
      place: placeOf("arguments", steps),
      value: args.slice(...range),
    }));
    if (request) {
      const { when, unmatched, removed } = conditions.of(request, args);
      matcher = narrowed(matcher, when, unmatched);
      secrets.push(...removed);
    }
    const { response, removed } = cleanResponse(call.result, redactor);
    // A request's headers are never written, so nothing was removed from them.
    const written = secrets.map(({ place }) => place).filter(({ path }) => !path.startsWith("$headers"));
    redactions.add(tool, [...written, ...removed]);
    const key = JSON.stringify(tool) + matcher.identity;
    return {
      key,
      tool,
      run,
      args: matcher.args,
      response,
      outcome: outcomeOf(response),
      role: roleOf(call),
      call,
      matcher,
      secrets,
    };
  });
}

/** Without the calls that differed and got different results, but that no case can tell apart. */
function toldApart(calls: Matched[], tool: string, warn: (message: string) => void): Matched[] {
  const differ = (same: Matched[], what: (one: Matched) => string) => new Set(same.map(what)).size > 1;
  const secretsOf = ({ secrets }: Matched) => String(secrets.map(({ value }) => value).sort());
  const blurred: Matched[] = [];
  const kept = [...groupBy(calls, ({ key }) => key).values()].flatMap((same) => {
    if (!differ(same, ({ outcome }) => outcome)) return same;
    if (differ(same, ({ matcher }) => matcher.exact)) return [];
    if (differ(same, secretsOf)) blurred.push(same.find(({ secrets }) => secrets.length > 0) as Matched);
    return same;
  });
  if (kept.length < calls.length) {
    warn(
      `left out ${plural(calls.length - kept.length, "call")} of ${JSON.stringify(tool)}: they got different results, ` +
        "but differ only in what no case can ask for, such as an upload's file name or the middle of malformed text",
    );
  }
  if (blurred[0]) {
    warn(
      `calls of ${JSON.stringify(tool)} that differ only in ${JSON.stringify(blurred[0].secrets[0]?.place.path)} ` +
        "got different results, and now replay as one sequence. If that is no credential, name it in keep (--keep).",
    );
  }
  return kept;
}

function isRequestPart(path: string): boolean {
  return /^\$(body|query|headers)\b/.test(path);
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
    for (const { tool, args, request } of calls) {
      const path = entry.startsWith(`${tool}:`) ? entry.slice(tool.length + 1) : entry;
      if (users.has(tool)) continue;
      if (isRequestPart(path) ? !request : callIdentity(args, [path]) === callIdentity(args)) continue;
      users.add(tool);
      byTool.set(tool, [...(byTool.get(tool) ?? []), path]);
    }
    if (users.size === 0) warn(`no call has the argument ${JSON.stringify(entry)} that was to be ignored`);
  }
  return byTool;
}
