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
