// The turns of a recorded model. The engine decides which turn answers a request, and writes the file's text.

import type { AddedTurn, ModelAnswer, ModelLookup, ModelRequest } from "./generated/types.js";
import type { ModelRecording as WasmRecording } from "./generated/wasm/toolmock.js";
import { wasm } from "./module.js";
import { callEngine } from "./refusal.js";

/** Text that may differ from run to run: ISO dates and times, UUIDs, or whatever a pattern matches. */
export type Varying = "date" | "uuid" | RegExp;

/** Gives the credentials in a JSON text. */
export type FindSecrets = (json: string) => string[];

export class ModelRecording {
  readonly #recording: WasmRecording;
  /** What callbacks threw while the engine ran. An exception must not unwind through the wasm. */
  readonly #thrown: unknown[] = [];

  /** Throws a `ToolmockError` whose message is a clause that says what is wrong with `text`. */
  constructor(text: string | undefined, vary: readonly Varying[]) {
    const entries = vary.map((entry) =>
      typeof entry === "string" ? entry : caughtInto(this.#thrown, splitter(entry)),
    );
    this.#recording = this.#call(() => new (wasm().ModelRecording)(text, entries));
  }

  get turnCount(): number {
    return this.#recording.turn_count();
  }

  /** The text of the whole file. */
  text(): string {
    return this.#call(() => this.#recording.text());
  }

  keepOnly(turns: Iterable<number>): void {
    this.#call(() => this.#recording.keep_only(Uint32Array.from(turns)));
  }

  /** `used` are the turns that the conversation has had, which it does not get again. */
  find(request: ModelRequest, used: readonly number[]): ModelLookup {
    return this.#call(() => this.#recording.find(request, new Uint32Array(used)));
  }

  /** Why `find` found no turn. */
  explain(request: ModelRequest, used: readonly number[], findSecrets: FindSecrets): string {
    return this.#call(() =>
      this.#recording.explain(request, new Uint32Array(used), caughtInto(this.#thrown, findSecrets)),
    );
  }

  /** After an error, the recording must be read again. */
  add(request: ModelRequest, answer: ModelAnswer, recordedAt: string, findSecrets: FindSecrets): AddedTurn {
    return this.#call(() =>
      this.#recording.add(request, answer, recordedAt, caughtInto(this.#thrown, findSecrets)),
    );
  }

  free(): void {
    this.#recording.free();
  }

  #call<T>(work: () => T): T {
    const result = callEngine(work);
    if (this.#thrown.length > 0) throw this.#thrown.splice(0)[0];
    return result;
  }
}

function caughtInto(thrown: unknown[], callback: (text: string) => string[]): (text: string) => string[] {
  return (text) => {
    try {
      return callback(text);
    } catch (error) {
      thrown.push(error);
      return [];
    }
  };
}

/** Splits a text into what the pattern does not match and what it matches, in turn. */
function splitter({ source, flags }: RegExp): (text: string) => string[] {
  const pattern = new RegExp(source, `${flags.replace(/[gy]/g, "")}g`);
  return (text) => {
    const parts: string[] = [];
    let from = 0;
    for (const { 0: matched, index } of text.matchAll(pattern)) {
      if (matched === "") continue;
      parts.push(text.slice(from, index), matched);
      from = index + matched.length;
    }
    return parts;
  };
}
