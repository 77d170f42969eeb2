// Records the calls that a "live" policy let through, whichever way they came in.

import { plural } from "../../base/wording.js";
import type { Engine } from "../../engine/engine.js";
import type { MockSet } from "../../engine/mock-set.js";
import type { Session } from "../../session/session.js";
import { LIVE_LOG, type LiveEntry } from "./live-log.js";
import { checkRecordOptions, LEARN_OPTIONS, type LearnOptions, warnOf, warnOfUnanswered } from "./options.js";
import { factsOf, type RecordedCall } from "./recorded-call.js";
import { recordedSetText } from "./recorded-set.js";

/** `mocks.recording`. */
export function recording(session: Session, options: LearnOptions = {}): MockSet {
  checkRecordOptions("recording", options, LEARN_OPTIONS);
  return JSON.parse(recordingText([session], options, true));
}

/** Each session is one run. */
export function recordingText(
  sessions: readonly Session[],
  options: LearnOptions,
  plainNumbers: boolean,
): string {
  const warn = warnOf(options);
  const calls = sessions.flatMap(({ journal, engine }, run) => {
    const { entries, missed } = journal.listener(LIVE_LOG);
    if (missed > 0)
      warn(`left out the last ${plural(missed, "live call")}: there were more than one recording holds`);
    return entries.map((entry) => recordedCall(entry, engine, run));
  });
  warnOfUnanswered(calls, warn);
  return recordedSetText(calls, { ...options, name: options.name ?? "Recording" }, plainNumbers);
}

export function hasRecording({ journal }: Session): boolean {
  return journal.listener(LIVE_LOG).entries.some(({ call }) => call.live?.response);
}

export function recordedCall({ call, time, request }: LiveEntry, engine: Engine, run: number): RecordedCall {
  const url = request && new URL(request.url, "path:/");
  return {
    tool: call.tool,
    ...factsOf(engine, call.tool, request, call.via === "mcp"),
    args: call.rawArgs,
    result: call.live?.response,
    at: new Date(time).toISOString(),
    from: url?.host ? url.origin : `live ${call.via} call`,
    request,
    run,
  };
}
