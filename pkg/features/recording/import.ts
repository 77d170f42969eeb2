import { unusable } from "../../base/errors.js";
import { plural } from "../../base/wording.js";
import { Engine } from "../../engine/engine.js";
import type { MockSet } from "../../engine/mock-set.js";
import { readTranscript } from "../transcripts/transcript.js";
import { aboutTool } from "./live.js";
import { checkRecordOptions, type ImportOptions, warnOf, warnOfUnanswered } from "./options.js";
import type { RecordedCall } from "./recorded-call.js";
import { recordedSetText } from "./recorded-set.js";

/**
 * A set that replays the tool calls of a transcript, a trace or a HAR file, without their credentials.
 * `messages` is a list of messages, anything that holds such lists, or a file's text or bytes.
 */
export function importTranscript(messages: unknown, options: ImportOptions = {}): MockSet {
  checkRecordOptions("importTranscript", options, ["keepText", "run", "tools"]);
  const calls = inRun(answeredCalls(messages, options), options.run);
  if (calls.length === 0)
    warnOf(options)("the transcript has no tool call with a result, so the set is empty");
  return JSON.parse(
    recordedSetText(calls, { ...options, name: options.name ?? "Imported transcript" }, true),
  );
}

/** The transcript's calls that have a result. It warns of the others. */
export function answeredCalls(input: unknown, options: ImportOptions): RecordedCall[] {
  const warn = warnOf(options);
  const { calls, unread, warnings } = readTranscript(input, options.keepText);
  warnOfUnanswered(
    calls.flatMap(({ tool, result }) => (result ? [] : tool)),
    warn,
  );
  for (const message of [...unread.map((what) => `left out ${what}`), ...warnings]) warn(message);
  const at = new Date().toISOString();
  const engine = Engine.load([], { tools: options.tools });
  try {
    return calls.flatMap(({ result, request, run, ...call }) => {
      if (!result) return [];
      const routed = request && engine.decideRequest(request);
      const [tool, args] = routed ? [routed.decision.tool, routed.rawArgs] : [call.tool, call.args];
      return {
        tool,
        args,
        result,
        request,
        run,
        at,
        from: "transcript",
        ...aboutTool(engine, tool, request),
      };
    });
  } finally {
    engine.free();
  }
}

/** The calls of one run, counted from 1, or all of them. */
export function inRun(calls: RecordedCall[], wanted: number | undefined): RecordedCall[] {
  if (wanted === undefined) return calls;
  const own = calls.filter(({ run = 0 }) => run + 1 === wanted);
  if (own.length > 0) return own;
  const count = (calls.at(-1)?.run ?? -1) + 1;
  throw unusable(
    `Run ${wanted} has no call with a result. The input has ${plural(count, "run")}, counted from 1.`,
  );
}
