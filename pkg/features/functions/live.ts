import { errorFields } from "../../base/error-fields.js";
import type { Call } from "../../session/call.js";
import type { Session } from "../../session/session.js";
import { tallyOf } from "../evidence/tally.js";
import { asResponse, failureIn, isPause } from "./returned.js";

/** How a framework reads what a real tool did. */
export interface Reading {
  /** The value that a set would script for this result. */
  scripted?(result: unknown): unknown;
  /**
   * The value that a set would script for a pause, which a tool signals by throwing. Undefined if it cannot be
   * scripted.
   */
  scriptedPause?(thrown: unknown): unknown;
  /** Which value of a stream is its result. By default what it returned, or else what it yielded last. */
  ofStream?(returned: unknown, lastYielded: unknown): unknown;
}

export const lastYielded = (_returned: unknown, last: unknown): unknown => last;

/** Times one run of a real tool, and reports how it ended. */
export class LiveRun {
  readonly #session: Session;
  readonly #call: Call;
  readonly #signal: AbortSignal | undefined;
  readonly #started = performance.now();
  #reading: Reading = {};

  constructor(session: Session, call: Call, signal: AbortSignal | undefined) {
    this.#session = session;
    this.#call = call;
    this.#signal = signal;
  }

  returned(value: unknown, { scripted }: Reading = this.#reading): void {
    const response = asResponse(value, scripted);
    const error = failureIn(value);
    this.#session.settleLive(this.#call, {
      ok: error === undefined,
      durationMs: this.#elapsed,
      ...(error !== undefined && { error }),
      ...(response && { response }),
    });
  }

  failed(thrown: unknown): void {
    if (isPause(thrown)) return this.paused(this.#reading.scriptedPause?.(thrown));
    const error = String((thrown as Error | undefined)?.message ?? thrown);
    // When the caller aborted, the error did not come from the tool, so no response is kept to replay.
    const fields = errorFields(thrown);
    const js = Object.keys(fields).length > 0 && { js: { error: fields } };
    const response = this.#signal?.aborted ? {} : { response: { text: error, isError: true, ...js } };
    this.#session.settleLive(this.#call, { ok: false, durationMs: this.#elapsed, error, ...response });
  }

  /** A tool that paused has not failed, but neither has it shown that it works. */
  paused(scripted?: unknown): void {
    const response = scripted === undefined ? undefined : asResponse(scripted);
    this.#session.settleLive(this.#call, {
      ok: true,
      durationMs: this.#elapsed,
      ...(response && { response }),
    });
    const { journal } = this.#session;
    if (journal.calls.includes(this.#call)) tallyOf(journal).discount(this.#call, "pending");
  }

  /** Runs the real tool. A stream is passed on, and the run ends when the stream does. */
  watch(real: () => unknown, reading: Reading = {}): Promise<unknown> | AsyncIterable<unknown> {
    this.#reading = reading;
    try {
      const result = this.#session.runReal(this.#call, real);
      return isAsyncIterable(result) ? this.#follow(result) : this.#await(result);
    } catch (error) {
      return this.#await(Promise.reject(error));
    }
  }

  async #await(result: unknown): Promise<unknown> {
    try {
      const value = await result;
      if (isGenerator(value)) return this.#follow(value);
      this.returned(value);
      return value;
    } catch (error) {
      this.failed(error);
      throw error;
    }
  }

  async *#follow(stream: AsyncIterable<unknown>): AsyncGenerator<unknown, unknown> {
    const parts = stream[Symbol.asyncIterator]();
    try {
      for (let last: unknown; ; yield last) {
        const { done, value } = await this.#session.runReal(this.#call, () => parts.next());
        if (done)
          this.returned(this.#reading.ofStream ? this.#reading.ofStream(value, last) : (value ?? last));
        if (done) return value;
        last = value;
      }
    } catch (error) {
      this.failed(error);
      throw error;
    } finally {
      await parts.return?.();
    }
  }

  get #elapsed(): number {
    return performance.now() - this.#started;
  }
}

export function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.asyncIterator in value;
}

function isGenerator(value: unknown): value is AsyncGenerator {
  return isAsyncIterable(value) && "next" in value;
}
