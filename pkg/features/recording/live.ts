// Records the calls that a "live" policy let through, whichever way they came in.

import { plural } from "../../base/wording.js";
import type { Engine } from "../../engine/engine.js";
import type { TextRequest } from "../../engine/generated/types.js";
import type { MockSet } from "../../engine/mock-set.js";
import { mayWrite } from "../../engine/rules.js";
import type { Session } from "../../session/session.js";
import { LIVE_LOG, type LiveEntry } from "./live-log.js";
import { checkRecordOptions, type RecordOptions, warnOf, warnOfUnanswered } from "./options.js";
import type { RecordedCall } from "./recorded-call.js";
import { recordedSetText, type SetOptions } from "./recorded-set.js";

const DEFAULT_NAME = "Recording";

/** `mocks.recording`. */
export function recording(session: Session, options: RecordOptions = {}): MockSet {
  checkRecordOptions("recording", options);
  return JSON.parse(recordingText([session], options, true));
}

/** Each session is one run. */
export function recordingText(
  sessions: readonly Session[],
  options: SetOptions,
  plainNumbers: boolean,
): string {
  const calls = sessions.flatMap((session, run) =>
    answeredCalls(session, warnOf(options)).map((call) => ({ ...call, run })),
  );
  return recordedSetText(
    calls,
    { ...options, name: options.name ?? DEFAULT_NAME, inTurn: true },
    plainNumbers,
  );
}

export function hasRecording({ journal }: Session): boolean {
  return journal.listener(LIVE_LOG).entries.some(({ call }) => call.live?.response);
}

function answeredCalls({ journal, engine }: Session, warn: (message: string) => void): RecordedCall[] {
  const { entries, missed } = journal.listener(LIVE_LOG);
  if (missed > 0)
    warn(`left out the last ${plural(missed, "live call")}: there were more than one recording holds`);
  warnOfUnanswered(
    entries.flatMap(({ call }) => (call.live?.response ? [] : call.tool)),
    warn,
  );
  return entries.flatMap((entry) => recordedCall(entry, engine) ?? []);
}

/** Nothing for a call that has no answer yet. */
export function recordedCall({ call, time, request }: LiveEntry, engine: Engine): RecordedCall | undefined {
  const result = call.live?.response;
  if (!result) return undefined;
  const url = request && new URL(request.url, "path:/");
  return {
    tool: call.tool,
    ...aboutTool(engine, call.tool, request, call.via === "mcp"),
    args: call.rawArgs,
    result,
    at: new Date(time).toISOString(),
    from: url?.host ? url.origin : `live ${call.via} call`,
    request,
  };
}

/** Enough for the set to answer by itself, and nothing that could conflict with the sets it was recorded beside. */
export function aboutTool(
  engine: Engine,
  tool: string,
  request: TextRequest | undefined,
  isMcp = false,
): Pick<RecordedCall, "about" | "writes"> {
  const known = engine.tool(tool);
  // A request that fits no route is named by its method and address, which is a route.
  if (!known && request) return { about: { request: tool }, writes: mayWrite({ method: request.method }) };
  const kind = known?.kind ?? (isMcp ? "mcp" : "function");
  const writes = known?.mayWrite;
  return { about: kind === "function" ? {} : { kind, request: known?.request }, writes };
}
