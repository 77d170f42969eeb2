import { ToolmockError } from "../base/errors.js";
import { toJsonText } from "../base/json-text.js";
import { asPlainData } from "./decision.js";
import type { Functions, ResponseFunction } from "./functions.js";
import type { Decision, FunctionRun } from "./generated/types.js";
import type { Engine as Handle } from "./generated/wasm/toolmock.js";
import { MockSetError, refusedValue } from "./mock-set-error.js";
import { parseRows, type Records, recordsOf, type Row } from "./records.js";
import { callEngine } from "./refusal.js";

interface Owner {
  readonly handle: Handle;
  readonly isFreed: boolean;
}

/** Stops a function that keeps changing, through the mocks, the rows that it has read, and so would be rerun for ever. */
const MOST_RUNS = 500;

/** Numbers the runs. The number wraps at 32 bits, and no function runs for long enough to see its number reused. */
let lastRun = 0;

/** A committed call whose response is a function. The engine holds the function's writes back until `finish`. */
export class Computation {
  fn!: ResponseFunction;
  /** The row that the case's `find` took. */
  record: Row | undefined;
  /** These records show this function's own writes, but not those of other functions that are still running. */
  readonly records: Records;
  readonly #run = (lastRun = (lastRun + 1) >>> 0);
  #runs = 0;
  readonly #owner: Owner;
  readonly #functions: () => Readonly<Functions>;

  constructor(owner: Owner, functions: () => Readonly<Functions>) {
    this.#owner = owner;
    this.#functions = functions;
    this.records = recordsOf(owner, this.#run);
    owner.handle.start_function(this.#run);
    this.#takeDueFunction();
  }

  /**
   * Checks what the function returned, and makes its writes. Gives undefined when `fn`, which may now be another,
   * must be run first: another call changed what it had read, or it left the writes to the next case.
   * If it throws, nothing is written.
   */
  finish(returned: unknown): Decision | undefined {
    try {
      const text = toJsonText(returned, "What the function returned");
      const decision = callEngine<Decision | undefined>(() =>
        this.#owner.handle.finish_function(this.#run, text),
      );
      if (decision) return asPlainData(decision);
    } catch (error) {
      this.abandon();
      throw error instanceof MockSetError
        ? refusedValue("The function returned no valid response", error.diagnostics)
        : error;
    }
    this.#takeDueFunction();
    return undefined;
  }

  /** Drops the function's writes. It does nothing once the computation is over. */
  abandon(): void {
    if (!this.#owner.isFreed) this.#owner.handle.abandon_function(this.#run);
  }

  #takeDueFunction(): void {
    if (++this.#runs > MOST_RUNS) {
      this.abandon();
      throw new ToolmockError(
        "conflict",
        `The function was run ${MOST_RUNS} times, and each time the records that it had read were changed before it returned. Inside it, write only through its own records.`,
      );
    }
    const due = callEngine<FunctionRun>(() => this.#owner.handle.function_run(this.#run));
    const fn = this.#functions()[due.function];
    if (!fn) {
      this.abandon();
      throw new ToolmockError("bad-value", "These mocks were loaded without the functions of their sets.");
    }
    this.fn = fn;
    this.record = due.record === undefined ? undefined : parseRows(due.record);
  }
}
