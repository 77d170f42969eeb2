import { Tally } from "../evidence/tally.js";
import type { Call } from "./types.js";

const MAX_CALLS = 100_000;
const MAX_CHARACTERS = 128 * 2 ** 20;
const MAX_FAILURES = 100;

/** Whether `verify()` must report the call. */
export function isFailure(call: Call): boolean {
  const { decision, schema } = call;
  return decision.outcome === "blocked" || decision.malformedArgs === true || schema?.valid === false;
}

/** The calls so far. At its cap the older half goes, but failures are kept and counted apart. */
export class Journal {
  /** How many calls were made, dropped ones included. */
  total = 0;
  failureCount = 0;
  /** The first of the failures. */
  readonly failures: Call[] = [];
  /** Hears of each new call, and of each that is changed afterwards. */
  onChange: ((call: Call) => void) | undefined;
  #calls: Call[] = [];
  #characters = 0;
  #snapshot: readonly Call[] | undefined;
  readonly #tally = new Tally();
  #tallied = 0;

  get calls(): readonly Call[] {
    this.#snapshot ??= Object.freeze(this.#calls.slice());
    return this.#snapshot;
  }

  get dropped(): number {
    return this.total - this.#calls.length;
  }

  add(call: Call): void {
    if (this.#calls.length >= MAX_CALLS || this.#characters >= MAX_CHARACTERS) this.#dropOlderHalf();
    this.#calls.push(call);
    this.#characters += characters(call);
    this.#snapshot = undefined;
    this.total++;
    if (isFailure(call)) this.addFailure(call);
    this.onChange?.(call);
  }

  addFailure(call: Call): void {
    if (++this.failureCount <= MAX_FAILURES) this.failures.push(call);
  }

  /** The counts of every call so far, dropped ones included. */
  tally(): Tally {
    for (; this.#tallied < this.total; this.#tallied++)
      this.#tally.count(this.#calls[this.#tallied - this.dropped]!);
    return this.#tally;
  }

  #dropOlderHalf(): void {
    this.tally();
    this.#calls = this.#calls.slice(Math.ceil(this.#calls.length / 2));
    this.#characters = this.#calls.reduce((sum, call) => sum + characters(call), 0);
  }
}

function characters(call: Call): number {
  return call.rawArgs.length + (call.explanation?.length ?? 0);
}
