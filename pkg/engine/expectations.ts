import type { Mask } from "./engine.js";
import type { Check, TrialParts } from "./generated/types.js";
import type { Expectations as Handle } from "./generated/wasm/toolmock.js";
import { MockSetError, refusedValue } from "./mock-set-error.js";
import { wasm } from "./module.js";
import { callEngine } from "./refusal.js";

/** How one call's arguments fit. */
export interface Fit {
  /** For each expected call: how many of its demands they break, up to `limits().mismatches`. */
  mismatches: Uint8Array;
  malformed: boolean;
}

/** Expected calls, compiled by the engine. Free them when done. */
export class Expectations {
  readonly tools: string[];
  readonly #handle: Handle;

  constructor(json: string) {
    try {
      this.#handle = callEngine(() => wasm().Expectations.read(new TextEncoder().encode(json)));
    } catch (error) {
      throw error instanceof MockSetError
        ? refusedValue("The expected calls cannot be used", error.diagnostics)
        : error;
    }
    this.tools = this.#handle.tools();
  }

  fit(args: string): Fit {
    return callEngine(() => this.#handle.fit(args));
  }

  failedChecks(index: number, args: string, mask?: Mask): Check[] {
    return callEngine(() => this.#handle.failed_checks(index, args, mask));
  }

  free(): void {
    this.#handle.free();
  }
}

/** Takes apart one trial of an evaluation file, or a list of them. Throws `MockSetError`. */
export function parseTrials(bytes: Uint8Array): TrialParts[] {
  return callEngine(() => wasm().read_trials(bytes));
}
