/** How long a `timeout` fault hangs when nothing aborts it. */
export const DEFAULT_TIMEOUT_CAP_MS = 30_000;

/** Timers overflow past this, and fire at once. */
export const LONGEST_TIMER_MS: number = 2 ** 31 - 1;

/** Refuses a `timeoutCapMs` option that no timer can keep. */
export function checkTimeoutCap(capMs: unknown): void {
  if (capMs === undefined || (typeof capMs === "number" && capMs >= 0 && capMs <= LONGEST_TIMER_MS)) return;
  throw new TypeError(`timeoutCapMs must be a number of milliseconds from 0 to ${LONGEST_TIMER_MS}.`);
}

/** Resolves after `ms`, or rejects with the signal's reason. Zero uses no timer, so fake ones need no advancing. */
export function delay(ms: number, signal?: AbortSignal | null): Promise<void> {
  if (signal?.aborted) return Promise.reject(signal.reason);
  if (ms === 0) return Promise.resolve();
  return new Promise((resolve, reject) => {
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, ms);
    signal?.addEventListener("abort", abort, { once: true });
  });
}

/**
 * A `timeout` fault: rejects with the signal's reason, or resolves at the cap, where the transport gives up
 * in its own way. Pass `capMs` only if the user set it.
 */
export function hang(signal?: AbortSignal | null, capMs?: number): Promise<void> {
  // The timer of AbortSignal.timeout() does not hold the process open, so ours has to.
  if (signal || capMs !== undefined) return delay(capMs ?? DEFAULT_TIMEOUT_CAP_MS, signal);
  return hangInBackground();
}

const backgroundHangs = new Set<() => void>();

function endBackgroundHangs(): void {
  for (const end of backgroundHangs) end();
}

/**
 * A caller with no signal has usually raced the call and walked away, so this does not hold the process open.
 * In case it is still awaited, it ends early once the process has nothing else to do.
 */
function hangInBackground(): Promise<void> {
  const node = globalThis.process as NodeJS.Process | undefined;
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      backgroundHangs.delete(end);
      if (backgroundHangs.size === 0) node?.off?.("beforeExit", endBackgroundHangs);
      resolve();
    };
    const timer = setTimeout(end, DEFAULT_TIMEOUT_CAP_MS);
    timer.unref?.();
    if (backgroundHangs.size === 0) node?.on?.("beforeExit", endBackgroundHangs);
    backgroundHangs.add(end);
  });
}
