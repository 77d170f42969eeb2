import type { Mocks } from "../api/types.js";
import { ToolmockError } from "../base/errors.js";
import { hasRecording, recordingText } from "../features/recording/live.js";
import { checkRecordOptions, LEARN_OPTIONS, type LearnOptions } from "../features/recording/options.js";
import { sessionOf } from "../session/session.js";
import { writeAtomically } from "./atomic-write.js";

export interface SaveRecordingOptions extends LearnOptions {
  /** Replaces the file if it exists. Otherwise that throws, with the code `file-exists`. */
  overwrite?: boolean | undefined;
}

/** Writes the live calls of one `Mocks`, or of several as separate runs, as a set file. The file is written whole or not at all. */
export function saveRecording(
  file: string | URL,
  mocks: Mocks | readonly Mocks[],
  options: SaveRecordingOptions = {},
): void {
  checkRecordOptions("saveRecording", options, ["overwrite", ...LEARN_OPTIONS]);
  const sessions = [mocks].flat().map(sessionOf);
  if (!sessions.some(hasRecording)) {
    const message =
      'No real tool has answered, so nothing was written. Only calls under a "live" policy are recorded.';
    throw new ToolmockError("nothing-recorded", message);
  }
  writeAtomically(file, recordingText(sessions, options, false), { overwrite: options.overwrite });
}
