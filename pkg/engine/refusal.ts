import { ToolmockError } from "../base/errors.js";
import type { EngineRefusal } from "./generated/types.js";
import { MockSetError, refusedValue } from "./mock-set-error.js";

/**
 * Runs a call into the wasm, and turns a refusal that it throws into the package's own error. A call that reads a
 * value other than a set, such as a stub, gives the `heading` of that error.
 */
export function callEngine<T>(call: () => T, heading?: string): T {
  try {
    return call();
  } catch (thrown) {
    if (!(thrown as EngineRefusal | undefined)?.isRefusal) throw thrown;
    const { code, message, diagnostics } = thrown as EngineRefusal;
    if (!diagnostics) throw new ToolmockError(code, message);
    throw heading === undefined ? new MockSetError(message, diagnostics) : refusedValue(heading, diagnostics);
  }
}
