// The timers are saved before a test can fake them.
const { setTimeout: realSetTimeout, clearTimeout: realClearTimeout } = globalThis;

const POLL_MS = 50;

/** Node lists the standard streams as active whether or not they hold the process open. */
const STREAMS = ["PipeWrap", "TTYWrap"];

const waiting = new Set<() => void>();
let poll: NodeJS.Timeout | undefined;

/** Holds a Node process open for a while. Gives the function that stops this. */
export function holdFor(ms: number): () => void {
  const timer = realSetTimeout(() => {}, ms);
  return () => realClearTimeout(timer);
}

/**
 * Holds a Node process open, and calls `then` once nothing else does. Gives the function that stops this.
 * It polls, since on `beforeExit` node:test has already cancelled every test that is left.
 */
export function holdUntilIdle(then: () => void): (() => void) | undefined {
  if (!globalThis.process?.getActiveResourcesInfo) return undefined;
  if (waiting.size === 0) poll = realSetTimeout(check, POLL_MS);
  waiting.add(then);
  return () => {
    waiting.delete(then);
    if (waiting.size > 0) return;
    realClearTimeout(poll);
    process.off("beforeExit", tellWaiting);
  };
}

function check(): void {
  const withPoll = activeCount();
  poll?.unref?.();
  const others = activeCount();
  // Bun does not list timers, so there the count cannot tell whether the process is idle.
  if (others === withPoll) return void process.once("beforeExit", tellWaiting);
  if (others === 0) tellWaiting();
  else poll = realSetTimeout(check, POLL_MS);
}

function tellWaiting(): void {
  for (const then of waiting) then();
}

function activeCount(): number {
  return process.getActiveResourcesInfo().filter((kind) => !STREAMS.includes(kind)).length;
}
