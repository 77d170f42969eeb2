import type { Reply } from "../engine/generated/types.js";
import { holdFor, holdUntilIdle } from "./keep-alive.js";

/** How long a `timeout` fault hangs when nothing aborts it. */
const DEFAULT_TIMEOUT_CAP_MS = 30_000;

/** How long a released wait still holds the process open, in case something is still awaiting it. */
const GRACE_MS = 500;

/** Timers overflow past this, and fire at once. */
export const LONGEST_TIMER_MS: number = 2 ** 31 - 1;

/** Refuses a `timeoutCapMs` option that no timer can keep. */
export function checkTimeoutCap(capMs: unknown): void {
  if (capMs === undefined || (typeof capMs === "number" && capMs >= 0 && capMs <= LONGEST_TIMER_MS)) return;
  throw new TypeError(`timeoutCapMs must be a number of milliseconds from 0 to ${LONGEST_TIMER_MS}.`);
}

/**
 * The delays and hangs of one conversation. Nothing shows whether a promise is still awaited, and the timer of
 * `AbortSignal.timeout()` does not hold the process open, so each wait holds the process open until the test is over.
 */
export class Waits {
  readonly #releases = new Set<() => void>();

  /**
   * Resolves when the reply is due, or rejects with the signal's reason. A `timeout` fault is due at the cap, where
   * the transport gives up in its own way. Without a signal or a `capMs`, the hang also ends once the process is idle.
   */
  untilDue(
    reply: Pick<Reply, "delayMs" | "fault">,
    signal: AbortSignal | undefined,
    capMs: number | undefined,
  ): Promise<void> {
    if (reply.fault !== "timeout") return this.#wait(reply.delayMs, signal, false);
    const ms = Math.min(reply.delayMs + (capMs ?? DEFAULT_TIMEOUT_CAP_MS), LONGEST_TIMER_MS);
    return this.#wait(ms, signal, !signal && capMs === undefined);
  }

  /** Called when the test is over. Pending waits go on, but no longer keep the process from ending. */
  release(): void {
    for (const release of this.#releases) release();
    this.#releases.clear();
  }

  #wait(ms: number, signal: AbortSignal | undefined, endsWhenIdle: boolean): Promise<void> {
    if (signal?.aborted) return Promise.reject(signal.reason);
    // A reply without a delay sets no timer, so a test with fake timers need not advance them.
    if (ms === 0) return Promise.resolve();
    return new Promise((resolve, reject) => {
      const end = () => {
        clearTimeout(timer);
        stopHolding?.();
        this.#releases.delete(release);
        signal?.removeEventListener("abort", end);
        if (signal?.aborted) reject(signal.reason);
        else resolve();
      };
      const release = () => {
        timer.unref?.();
        stopHolding?.();
        stopHolding = holdFor(GRACE_MS);
      };
      const timer = setTimeout(end, ms);
      let stopHolding = endsWhenIdle ? holdUntilIdle(end) : undefined;
      if (stopHolding) timer.unref?.();
      this.#releases.add(release);
      signal?.addEventListener("abort", end);
    });
  }
}
