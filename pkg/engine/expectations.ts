import { encodeUtf8 } from "../base/text.js";
import type { Engine, Mask } from "./engine.js";
import type { Check, TextRequest, TrialParts } from "./generated/types.js";
import type { Expectations as Handle } from "./generated/wasm/toolmock.js";
import { wasm } from "./module.js";
import { callEngine } from "./refusal.js";

/** How one call's arguments fit the expected calls. */
export interface Fit {
  /** For each expected call, how many of its conditions the arguments fail, up to `limits().mismatches`. */
  mismatches: Uint8Array;
  malformed: boolean;
}

/** Expected calls, compiled by the engine. Free them when done. */
export class Expectations {
  readonly tools: string[];
  readonly #handle: Handle;

  constructor(json: string) {
    this.#handle = callEngine(
      () => wasm().Expectations.read(encodeUtf8(json)),
      "The expected calls cannot be used",
    );
    this.tools = this.#handle.tools();
  }

  fit(args: string): Fit {
    return callEngine(() => this.#handle.fit(args));
  }

  failedChecks(index: number, args: string, mask?: Mask): Check[] {
    return callEngine(() => this.#handle.failed_checks(index, args, mask));
  }

  /** The failed checks, worded as an explanation words them. */
  failureText(index: number, args: string, mask: Mask): string[] {
    return callEngine(() => this.#handle.failure_text(index, args, mask));
  }

  /** What an expected call asks of the arguments. */
  words(index: number, mask: Mask): string {
    return this.#handle.words(index, mask) ?? "";
  }

  /** Whether an expected call reads a part of an HTTP request, such as `$headers`. */
  readsRequest(index: number): boolean {
    return this.#handle.reads_request(index);
  }

  /** Like `failureText`, for a request that `engine` took. It is empty exactly when the request fits. */
  requestFailureText(index: number, engine: Engine, request: TextRequest, mask?: Mask): string[] {
    return callEngine(() => this.#handle.request_failure_text(index, engine.handle, request, mask));
  }

  /** Finds a member of an expected call's subset that looks like comparisons, where none of the calls has an object. */
  misreadMember(index: number, calls: () => string[]): string | undefined {
    return this.#handle.has_lookalikes(index) ? this.#handle.misread_member(index, calls()) : undefined;
  }

  free(): void {
    this.#handle.free();
  }
}

/** Takes apart one trial of an evaluation file, or a list of them. Throws `MockSetError`. */
export function parseTrials(bytes: Uint8Array): TrialParts[] {
  return callEngine(() => wasm().read_trials(bytes));
}
