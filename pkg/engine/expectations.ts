import { crossing, fromWasm } from "./crossing.js";
import type { Check, Diagnostic, TrialParts } from "./generated/types.js";
import type { Expectations as Handle } from "./generated/wasm/toolmock.js";
import { MockSetError } from "./mock-set-error.js";
import { wasm } from "./module.js";

/** How one call's arguments fit. */
export interface Fit {
  /** By expectation: how many of its demands they break, up to 15. */
  misfits: Uint8Array;
  malformed: boolean;
}

/** Expected calls, compiled by the Rust core. Free them when done. */
export class Expectations {
  readonly tools: string[];
  readonly #handle: Handle;

  constructor(json: string) {
    try {
      this.#handle = crossing(() => wasm().Expectations.read(new TextEncoder().encode(json)));
    } catch (error) {
      throw error instanceof MockSetError ? unusable(error.diagnostics) : error;
    }
    this.tools = fromWasm(() => this.#handle.tools());
  }

  fit(args: string): Fit {
    const misfits = crossing(() => this.#handle.misfits(args));
    return { misfits, malformed: misfits.at(-1) === 1 };
  }

  failedChecks(index: number, args: string): Check[] {
    return fromWasm(() => this.#handle.failed_checks(index, args));
  }

  free(): void {
    this.#handle.free();
  }
}

/** The text was made from a value, so its lines and columns would mean nothing to the caller. */
function unusable(found: Diagnostic[]): MockSetError {
  const diagnostics = found.map(({ line: _line, column: _column, ...diagnostic }) => diagnostic);
  const lines = diagnostics.map(
    ({ pointer, message, code, help }) => `  at ${pointer || "/"}: ${message} [${code}]\n    ${help}`,
  );
  return new MockSetError(["The expected calls cannot be used:", ...lines].join("\n"), diagnostics);
}

/** Takes apart one trial of an evaluation file, or a list of them. Throws `MockSetError`. */
export function parseTrials(bytes: Uint8Array): TrialParts[] {
  return fromWasm(() => wasm().read_trials(bytes));
}
