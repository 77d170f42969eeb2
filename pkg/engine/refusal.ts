import { ToolmockError } from "../base/errors.js";
import type { EngineRefusal } from "./generated/types.js";
import { MockSetError } from "./mock-set-error.js";

/** Runs a call into the wasm, and turns a refusal that it throws into the package's own error. */
export function callEngine<T>(call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    if (!(thrown as EngineRefusal | undefined)?.isRefusal) throw thrown;
    const { code, message, diagnostics } = thrown as EngineRefusal;
    throw diagnostics ? new MockSetError(message, diagnostics) : new ToolmockError(code, message);
  }
}
