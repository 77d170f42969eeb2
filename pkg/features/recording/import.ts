import type { MockSet } from "../../engine/generated/types.js";
import { readTranscript } from "../transcripts/transcript.js";
import { checkRecordOptions, type ImportOptions, warnOf, warnOfUnanswered } from "./options.js";
import { type RecordedCall, recordedSetText } from "./recorded-set.js";

/**
 * A set that replays the tool calls of OpenAI, Anthropic or AI SDK transcripts, without their credentials.
 * `messages` is a list of messages, anything that holds such lists, or a file's text or bytes.
 */
export function importTranscript(messages: unknown, options: ImportOptions = {}): MockSet {
  checkRecordOptions("importTranscript", options, ["keepText"]);
  const calls = answeredCalls(messages, options);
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
  return calls.flatMap(({ tool, args, result, request }) =>
    result
      ? { tool, args, result, at, from: "transcript", ...(request && { about: { request: tool } }) }
      : [],
  );
}
