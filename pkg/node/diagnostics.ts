import type { Diagnostic } from "../engine/generated/types.js";
import { MockSetError } from "../engine/mock-set-error.js";

/** A diagnostic whose `pointer`, `line` and `column` are within `file`, even for a scenario's inline set. */
export interface FileDiagnostic extends Diagnostic {
  /** Absent when the fault is in the options, not in a file. */
  file?: string;
}

export interface Position {
  line: number;
  column: number;
}

/** Where a JSON document starts: at the top of a file, or inside a scenario. */
export interface Origin extends Position {
  file: string;
  pointer: string;
  /** For a file that was converted to JSON: where a line of the JSON stands in what was written. */
  inSource?: ((line: number) => Position) | undefined;
}

export const topOf = (file: string): Origin => ({ file, pointer: "", line: 1, column: 1 });

/** Moves a diagnostic's place from within its document to within the file. */
export function placeInFile(diagnostic: Diagnostic, origin: Origin): FileDiagnostic {
  const { pointer, line = 1, column = 1 } = diagnostic;
  const inJson = { line: origin.line + line - 1, column: line === 1 ? origin.column + column - 1 : column };
  const position = origin.inSource?.(inJson.line) ?? inJson;
  return { file: origin.file, ...diagnostic, pointer: origin.pointer + pointer, ...position };
}

/** Formats a diagnostic in the `file:line:column` form that terminals and editors turn into a link. */
export function formatDiagnostic(diagnostic: FileDiagnostic): string {
  const { file, line, column, pointer, severity, message, code, help } = diagnostic;
  const place = file === undefined ? `option ${pointer}` : `${file}:${line}:${column}`;
  return `${place}: ${severity}: ${message} [${code}]${help ? `\n    ${help}` : ""}`;
}

const MOST_LISTED = 20;

export function loadError(diagnostics: FileDiagnostic[]): MockSetError {
  const lines = diagnostics.slice(0, MOST_LISTED).map(formatDiagnostic);
  const rest = diagnostics.length - MOST_LISTED;
  if (rest > 0) lines.push(`\`toolmock lint\` lists these and the other ${rest}.`);
  return new MockSetError(["The mocks cannot be loaded.", ...lines].join("\n"), diagnostics);
}
