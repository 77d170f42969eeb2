// Records the calls that a "live" policy let through, whichever way they came in.

import { plural } from "../../base/wording.js";
import type { MockSet, TextRequest } from "../../engine/generated/types.js";
import { methodHasBody } from "../../engine/rules.js";
import type { Call } from "../../session/call.js";
import type { Session } from "../../session/session.js";
import { LIVE_LOG } from "./live-log.js";
import { checkRecordOptions, type RecordOptions, warnOf, warnOfUnanswered } from "./options.js";
import { type RecordedCall, recordedSetText, type SentRequest } from "./recorded-set.js";

const DEFAULT_NAME = "Recording";

/** `mocks.recording`. */
export function recording(session: Session, options: RecordOptions = {}): MockSet {
  checkRecordOptions("recording", options);
  return JSON.parse(recordingText([session], options, true));
}

export function recordingText(
  sessions: readonly Session[],
  options: RecordOptions,
  plainNumbers: boolean,
): string {
  const calls = sessions.flatMap((session) => answeredCalls(session, warnOf(options)));
  return recordedSetText(calls, { ...options, name: options.name ?? DEFAULT_NAME }, plainNumbers);
}

export function hasRecording({ journal }: Session): boolean {
  return journal.listener(LIVE_LOG).entries.some(({ call }) => call.live?.response);
}

function answeredCalls(session: Session, warn: (message: string) => void): RecordedCall[] {
  const { entries, missed } = session.journal.listener(LIVE_LOG);
  if (missed > 0)
    warn(`left out the last ${plural(missed, "live call")}: there were more than one recording holds`);
  warnOfUnanswered(
    entries.flatMap(({ call }) => (call.live?.response ? [] : call.tool)),
    warn,
  );
  return entries.flatMap(({ call, time, request }) => {
    const result = call.live?.response;
    if (!result) return [];
    const url = request && new URL(request.url, "path:/");
    return {
      tool: call.tool,
      about: aboutTool(session, call),
      args: call.rawArgs,
      result,
      at: new Date(time).toISOString(),
      from: url?.host ? url.origin : `live ${call.via} call`,
      http: url && sentRequest(request, url),
    };
  });
}

/** Enough for the set to answer by itself, and nothing that could conflict with the sets it was recorded beside. */
function aboutTool({ engine }: Session, call: Call): RecordedCall["about"] {
  const known = engine.tool(call.tool);
  const kind = known?.kind ?? (call.via === "mcp" ? "mcp" : "function");
  return kind === "function" ? {} : { kind, request: known?.request };
}

export function headersOf({ headers }: TextRequest): [name: string, value: string][] {
  return headers.map(({ name, value }) => [name, value]);
}

function sentRequest(request: TextRequest, url: URL): SentRequest {
  const { method, body } = request;
  const headers = headersOf(request);
  const query = [...new Set(url.searchParams.keys())];
  const contentType = headers.find(([name]) => name === "content-type")?.[1] ?? "";
  const isForm = /form-(urlencoded|data)/i.test(contentType) && !/^\s*[[{]/.test(body);
  const layout = { ...(query.length > 0 && { query }), ...(isForm && { form: true as const }) };
  const isUsual = !methodHasBody(method) || Object.keys(layout).length === 0;
  return { headers, query, ...(!isUsual && { layout }), ...(!isForm && /^\s*[^\s{]/.test(body) && { body }) };
}
