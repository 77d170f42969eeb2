import { mkdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { writeError } from "./atomic-write.js";

const RETRY_MS = 5;
/** A lock that stays the same for this long was left by a process that was killed. */
const ABANDONED_MS = 10_000;

/** Runs `work` while no other process does for this file. It blocks, since a call's answer waits for its save. */
export function withLock(file: string, work: () => void): void {
  const lock = join(dirname(file), `.${basename(file)}.lock`);
  const release = () => rmSync(lock, { recursive: true, force: true });
  // The waits are counted, because a test may have faked the clock.
  let held = { since: Number.NaN, waitedMs: 0 };
  while (!take(lock, file)) {
    const since = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Number.NaN;
    held = { since, waitedMs: since === held.since ? held.waitedMs + RETRY_MS : 0 };
    if (held.waitedMs > ABANDONED_MS) release();
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
  }
  try {
    work();
  } finally {
    release();
  }
}

function take(lock: string, file: string): boolean {
  try {
    mkdirSync(lock);
    return true;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw writeError(file, cause);
  }
}
