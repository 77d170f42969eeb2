// Turns calls and their real results into a set, or adds them to one.

import { ToolmockError } from "../../base/errors.js";
import { keysOf } from "../../base/pointer.js";
import { Engine } from "../../engine/engine.js";
import type { Diagnostic } from "../../engine/generated/types.js";
import { callIdentity } from "../../engine/json-editing.js";
import { MockSetError } from "../../engine/mock-set-error.js";
import { limits } from "../../engine/rules.js";
import { depthOf, member, readSpans, type Span, stringAt } from "../../engine/spans.js";
import { Redactor } from "../../redact/redactor.js";
import { casesOf, secretNames } from "./cases.js";
import { cleanResponse } from "./clean.js";
import { printRedaction, type RecordOptions, Redactions, warnOf, withNamesOf } from "./options.js";
import type { RecordedCall } from "./recorded-call.js";
import {
  bytesNeeded,
  casesByTool,
  casesIn,
  extendedSetText,
  matchText,
  newSetText,
  type RecordedCase,
  setSpan,
  utf8Length,
} from "./set-text.js";
import { withToolNames } from "./tool-names.js";

export type { RecordedCall };

export interface SetOptions extends RecordOptions {
  /** The text of a set to add the cases to. All else in it stays byte for byte. */
  addTo?: string | undefined;
  /** Other members of the set, such as `mcp`, with their JSON text. Credentials are removed from them too. */
  extra?: [name: string, json: string][] | undefined;
  /** The runs took place one after another, on one service. */
  inTurn?: boolean | undefined;
}

type Fault = Pick<Diagnostic, "pointer" | "code" | "message"> & { help?: string | undefined };

/** How much of the engine's limit on nesting is kept for the levels of the set above a case's arguments. */
const SET_LEVELS = 8;

/** The set as formatted JSON text. With `plainNumbers` it can go through `JSON.parse` and lose nothing. */
export function recordedSetText(
  allCalls: readonly RecordedCall[],
  given: SetOptions & { name: string },
  plainNumbers: boolean,
): string {
  const { addTo, inTurn = false } = given;
  const set = addTo === undefined ? undefined : readSet(addTo);
  const options = withNamesOf(set, given);
  const warn = warnOf(options);
  const leaveOut = (tool: string, reason: string) =>
    warn(`left out a call of ${JSON.stringify(tool)}: ${reason}`);
  const storable = allCalls.filter((call) => {
    const reason = whyUnstorable(call);
    if (reason) leaveOut(call.tool, reason);
    return !reason;
  });
  const redactor = informedRedactor(storable, options);
  const existing = member(set, "tools")?.children.map(
    (tool) => [tool.name ?? "", { request: stringAt(tool, "request") }] as const,
  );
  const calls = withToolNames(storable, new Map(existing), redactor, warn);

  const redactions = new Redactions();
  const isTaken = (name: string) => addTo?.includes(`${JSON.stringify(name)}:`) ?? false;
  const isInSet = matchesOf(set);
  const cases = casesOf(calls, { options, redactor, redactions, plainNumbers, inTurn, isTaken }).filter(
    (one) => {
      if (!isInSet(one)) return true;
      leaveOut(one.tool, "the set has that call already. If it no longer answers it, record the set afresh");
      return false;
    },
  );

  const extra = (options.extra ?? []).map(([name, json]): [string, string] => [name, redactor.clean(json)]);
  const head = { ...options, plainNumbers, extra };
  const write = (tools: Map<string, RecordedCase[]>) =>
    set ? extendedSetText(addTo ?? "", set, head, tools) : newSetText(head, tools);
  const text = loadableText(cases, set, write, leaveOut);
  const report = options.onRedact ?? printRedaction;
  for (const redaction of redactions.list()) report(redaction);
  return text;
}

function readSet(text: string): Span {
  Engine.load(text).free();
  return setSpan(text) as Span;
}

/** A second case for a call that the set has would answer in every state that the first does not. */
function matchesOf(set: Span | undefined): (one: RecordedCase) => boolean {
  const identity = (tool: string, when = "[]", raw = "{}") =>
    tool + callIdentity(`{"when":${when},"raw":${raw}}`);
  const known = new Set(
    member(set, "tools")?.children.flatMap(({ name = "" }) =>
      casesIn(set, name).map((one) =>
        identity(name, member(one, "when")?.source, member(one, "raw")?.source),
      ),
    ),
  );
  return ({ tool, matcher }) => {
    const { when, raw } = matchText(matcher);
    return known.size > 0 && known.has(identity(tool, when, raw));
  };
}

/** Leaves out each case that the engine refuses, so that one odd call does not cost the others. */
function loadableText(
  cases: RecordedCase[],
  set: Span | undefined,
  write: (tools: Map<string, RecordedCase[]>) => string,
  leaveOut: (tool: string, reason: string) => void,
): string {
  const left = new Set(cases);
  for (;;) {
    const tools = casesByTool([...left]);
    try {
      const text = write(tools);
      Engine.load(text).free();
      return text;
    } catch (cause) {
      if (!(cause instanceof ToolmockError)) throw cause;
      const { code, message } = cause;
      const faults: Fault[] =
        cause instanceof MockSetError ? cause.diagnostics : [{ pointer: "", code, message }];
      const before = left.size;
      for (const fault of faults)
        for (const one of culprits(fault, tools, set))
          if (left.delete(one)) leaveOut(one.tool, fault.message);
      if (left.size === before) throw unloadable(faults[0] as Fault, cause);
    }
  }
}

/** For a bad `at` or `name`. Lines would mean nothing, as the user never sees the text. */
function unloadable({ pointer, code, message, help = "" }: Fault, cause: Error): ToolmockError {
  const place = pointer === "" ? "" : ` at ${pointer}`;
  return new ToolmockError(code, `The set would not load${place}: ${message}. ${help}`.trim(), { cause });
}

function culprits(
  { pointer, code }: Fault,
  tools: Map<string, RecordedCase[]>,
  set: Span | undefined,
): RecordedCase[] {
  const [top, tool = "", list, index, field] = keysOf(pointer);
  if (top === undefined && code === "limit") return largestTenth([...tools.values()].flat());
  const cases = (top === "tools" && field !== "recorded" && tools.get(tool)) || [];
  const at = Number(index) - casesIn(set, tool).length;
  return list === "cases" && index !== undefined ? cases.filter((_, position) => position === at) : cases;
}

/** For a set that is too large as a whole. */
function largestTenth(cases: RecordedCase[]): RecordedCase[] {
  const sizeOf = ({ responses, matcher }: RecordedCase) =>
    responses.reduce((sum, response) => sum + bytesNeeded(response), matcher.args.length);
  const sized = cases.map((one) => ({ one, size: sizeOf(one) })).sort((a, b) => b.size - a.size);
  return sized.slice(0, Math.ceil(sized.length / 10)).map(({ one }) => one);
}

function whyUnstorable({ args, result }: RecordedCall): string | undefined {
  const { payloadBytes, nesting } = limits();
  const mostLevels = nesting - SET_LEVELS;
  if (Math.max(utf8Length(args), bytesNeeded(result)) > payloadBytes) {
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
    const { headers = [], url = "", body = "" } = call.request ?? {};
    redactor.learnHeaders(headers.map(({ name, value }) => [name, value]));
    for (const text of [url, body]) redactor.find(text);
    redactor.find(call.args, secretNames(call, redactor));
    cleanResponse(call.result, redactor);
  }
  return redactor;
}
