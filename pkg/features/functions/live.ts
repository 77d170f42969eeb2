import { toJsonText } from "../../base/json-text.js";
import type { MockResponse } from "../../engine/generated/types.js";
import type { Call } from "../../session/call.js";
import type { Session } from "../../session/session.js";
import { failureIn, isFetchResponse } from "./returned.js";

/** Times one run of a real tool, and reports how it ended. */
export class LiveRun {
  readonly #session: Session;
  readonly #call: Call;
  readonly #signal: AbortSignal | undefined;
  readonly #started = performance.now();
  #scripted = (value: unknown): unknown => value;

  constructor(session: Session, call: Call, signal: AbortSignal | undefined) {
    this.#session = session;
    this.#call = call;
    this.#signal = signal;
  }

  returned(value: unknown): void {
    const response = asResponse(this.#scripted(value));
    const error = failureIn(value);
    this.#session.settleLive(this.#call, {
      ok: error === undefined,
      durationMs: this.#elapsed,
      ...(error !== undefined && { error }),
      ...(response && { response }),
    });
  }

  failed(thrown: unknown): void {
    const error = String((thrown as Error | undefined)?.message ?? thrown);
    // The caller's giving up is no answer of the tool's, so there is nothing to replay.
    const response = this.#signal?.aborted ? {} : { response: { text: error, isError: true } };
    this.#session.settleLive(this.#call, { ok: false, durationMs: this.#elapsed, error, ...response });
  }

  /** Runs the tool. One that streams still does, and has ended when its stream has. `scripted` reshapes what is noted. */
  watch(real: () => unknown, scripted = this.#scripted): Promise<unknown> | AsyncIterable<unknown> {
    this.#scripted = scripted;
    try {
      const result = real();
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
        const { done, value } = await parts.next();
        // LangChain takes what a generator returns, and the AI SDK what it yielded last.
        if (done) this.returned(value ?? last);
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

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.asyncIterator in value;
}

function isGenerator(value: unknown): value is AsyncGenerator {
  return isAsyncIterable(value) && "next" in value;
}

/** A value that JSON cannot hold, such as a `Response`, still reaches the caller. It only cannot be recorded. */
function asResponse(value: unknown): MockResponse | undefined {
  if (typeof value === "string") return { text: value };
  if (value === undefined) return {};
  if (isFetchResponse(value)) return undefined;
  try {
    return { text: toJsonText(value, "The result"), format: "json" };
  } catch {
    return undefined;
  }
}
