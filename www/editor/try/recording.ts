// What `toolmock import` makes of some calls. The editor has no way of its own from a call to a case.

import { createMocks, type Reply } from "toolmock";
import {
  compactJson,
  recordedSetText,
  type Redaction,
  type TranscriptCall,
} from "../../../pkg/entries/authoring.js";
import { attempt } from "../../base/attempt.js";
import { memoizeLast } from "../../base/memoize.js";
import { type Place, readJson } from "../state/place.js";

/** A call that was typed or pasted, with its result if the transcript has one. */
export type SeenCall = Pick<TranscriptCall, "tool" | "args" | "result" | "request">;

export interface Recording {
  set: Place;
  /** For each call that has a result: its case in `set`, and the reply that it gets there. */
  answers: Map<SeenCall, { mockCase: Place; reply: Reply }>;
  redactions: Redaction[];
  warnings: string[];
}

/** All calls are recorded together, so that a credential which one of them names is removed from the others too. */
export function record(calls: readonly SeenCall[]): Recording {
  const [redactions, warnings]: [Redaction[], string[]] = [[], []];
  const at = new Date().toISOString();
  // A case is lifted out of the recording by itself, so it must not depend on state that other cases set.
  const recorded = calls.flatMap(({ tool, args, result, request }) =>
    result
      ? {
          tool,
          args,
          result,
          ...(request && { request, about: { request: tool } }),
          at,
          from: "transcript",
          writes: false,
        }
      : [],
  );
  const text = recordedSetText(
    recorded,
    {
      name: "Recording",
      onRedact: (each) => redactions.push(each),
      onWarning: (each) => warnings.push(each),
    },
    false,
  );
  const [set, mocks] = [readJson(text), createMocks(text)];
  const answers: Recording["answers"] = new Map();
  for (const call of calls.filter(({ result }) => result)) {
    const { case: index, response: reply } = attempt(() => mocks.call(call.tool, call.args)).result ?? {};
    if (index === undefined || !reply) continue;
    answers.set(call, { mockCase: set.get("tools").get(call.tool).get("cases").get(index), reply });
  }
  mocks.dispose();
  return { set, answers, redactions, warnings };
}

const recordingOf = memoizeLast((calls: readonly SeenCall[]) => attempt(() => record(calls)).result);

const withoutLayout = ({ body }: Reply): string => attempt(() => compactJson(body)).result ?? body;

/** Whether `reply` is not what the transcript's call got, credentials and the layout of JSON apart. */
export function differsFromTranscript(calls: readonly SeenCall[], call: SeenCall, reply: Reply): boolean {
  const real = recordingOf(calls)?.answers.get(call)?.reply;
  if (!real) return false;
  const isAsGiven = reply.body === call.result?.text;
  return real.isError !== reply.isError || (!isAsGiven && withoutLayout(real) !== withoutLayout(reply));
}
