import { ToolmockError } from "../base/errors.js";
import type { Diagnostic } from "./generated/types.js";
import { MockSetError } from "./mock-set-error.js";

interface Refusal {
  code: string;
  message: string;
  diagnostics: Diagnostic[] | null;
}

/** Runs a call into the wasm, which throws its refusals as JSON text. */
export function crossing<T>(call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    if (typeof thrown !== "string") throw thrown;
    const { code, message, diagnostics } = JSON.parse(thrown) as Refusal;
    throw diagnostics ? new MockSetError(message, diagnostics) : new ToolmockError(code, message);
  }
}

/** The same, for a call whose result is JSON text. */
export function fromWasm<T>(call: () => string): T {
  return JSON.parse(crossing(call)) as T;
}
