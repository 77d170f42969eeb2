import type { Mocks } from "../api/types.js";
import type { MockOptions } from "../engine/inputs.js";
import type { ToolsOf } from "../engine/tool-types.js";
import { isLeftToOthers } from "../features/authoring/files.js";
import { lint, type LintOptions } from "../features/authoring/lint.js";
import { type FileDiagnostic, loadError, placeInFile } from "./diagnostics.js";
import { readDocument, readMockFile } from "./documents.js";
import { lintMockFiles, MockFiles } from "./mock-files.js";
import { loadRecordingMissing, type RecordMissingOptions } from "./record-missing.js";

export interface LoadOptions extends MockOptions {
  /** A recording to replay. Calls that no set answers reach the real tools, and are added to it. */
  recordMissing?: string | URL | RecordMissingOptions | undefined;
}

type Files = string | URL | readonly (string | URL)[];

const readAll = (files: Files) => [files].flat().map(readMockFile);

/**
 * Loads set files and at most one scenario file. Sets are tried in the order given, and `options` win
 * over the scenario's. `tools` may be a file's path or URL. Throws `MockSetError`, whose diagnostics name the file, line and column.
 */
export function loadMocks<Tools = unknown>(
  files: Files,
  { recordMissing, ...options }: LoadOptions & { tools?: Tools } = {},
): Mocks<ToolsOf<Tools>> {
  if (recordMissing) return loadRecordingMissing(readAll(files), recordMissing, options);
  return new MockFiles(readAll(files), options).load();
}

/** Everything that is wrong with set and scenario files. Throws only for one of `files` that cannot be read. */
export function lintFiles(files: Files, options?: LintOptions): FileDiagnostic[] {
  return lintMockFiles(readAll(files), options);
}

/** A set file's bytes, as JSON, to give to `createMocks` or `fork` beside sets written in code. */
export function readSet(file: string | URL): Uint8Array {
  const document = readDocument(file);
  // A later error would point into the JSON that the YAML became, so a YAML file's errors are found now, while its
  // lines are known.
  const errors = document.origin.inSource
    ? lint(document.bytes).filter((found) => found.severity === "error" && !isLeftToOthers(found))
    : [];
  if (errors.length > 0) throw loadError(errors.map((found) => placeInFile(found, document.origin)));
  return document.bytes;
}
