import { brand, ToolmockError } from "../base/errors.js";
import type { Diagnostic } from "./generated/types.js";

/** Sets or options that cannot be loaded. `code` is that of the first diagnostic. */
export class MockSetError extends ToolmockError {
  /** All the errors, each with its place, cause and remedy. */
  readonly diagnostics: Diagnostic[];

  constructor(message: string, diagnostics: Diagnostic[]) {
    super(diagnostics[0]?.code ?? "bad-value", message);
    this.diagnostics = diagnostics;
  }
}
brand(MockSetError, "MockSetError");

/**
 * The error for a value other than a set, such as a stub. toolmock made the value's JSON text, so lines and columns
 * are left out.
 */
export function refusedValue(heading: string, found: readonly Diagnostic[]): MockSetError {
  const diagnostics = found.map(({ line: _line, column: _column, ...diagnostic }) => diagnostic);
  const lines = diagnostics.map(
    ({ pointer, message, code, help }) =>
      `  ${pointer && `at ${pointer}: `}${message} [${code}]\n    ${help}`,
  );
  return new MockSetError([`${heading}:`, ...lines].join("\n"), diagnostics);
}
