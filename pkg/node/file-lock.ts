// A lock is a folder beside the file. Each process that wants the lock puts an entry with its own name there, and
// holds the lock if it then finds no entry of another process that still runs.

import { randomInt } from "node:crypto";
import { closeSync, mkdirSync, openSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { threadId } from "node:worker_threads";
import { ToolmockError } from "../base/errors.js";
import { printNote } from "../base/terminal.js";
import { writeError } from "./atomic-write.js";

const RETRY_MS = 5;
const NOTE_AFTER_MS = 2_000;
const GIVE_UP_AFTER_MS = 60_000;

/** Names this thread in a way that is fit for a file's name, and that `isGone` can check. */
export function ownerName(): string {
  return `${process.pid}-${threadId}@${encodeURIComponent(hostname())}`;
}

/** True only when that is certain, so never for a process on another machine. */
export function isGone(owner: string): boolean {
  const [, pid, host] = /^(\d+)-\d+@(.*)$/.exec(owner) ?? [];
  if (host !== encodeURIComponent(hostname())) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/**
 * Runs `work` while no other process does so for this file. It blocks, because a call's answer waits for its save.
 * It throws with the code `unwritable-file` if a process that still runs keeps the lock for a minute.
 */
export function withLock<Result>(file: string, work: () => Result): Result {
  const lock = join(dirname(file), `.${basename(file)}.lock`);
  let hasNoted = false;
  // The waits are added up, because a test may have faked the clock.
  for (let waitedMs = 0; ;) {
    const holder = enter(lock, file);
    if (holder === undefined) break;
    leave(lock);
    const waiting = `${file} is locked by process ${holder.replace(/-\d+@/, " on ")}`;
    if (waitedMs >= GIVE_UP_AFTER_MS)
      throw new ToolmockError("unwritable-file", `${waiting}. If that process has ended, delete ${lock}.`);
    if (waitedMs >= NOTE_AFTER_MS && !hasNoted) {
      printNote(`toolmock: ${waiting}. Waiting for it.`);
      hasNoted = true;
    }
    // Two processes that entered together have both left, and must not come back together.
    const pauseMs = randomInt(1, 2 * RETRY_MS);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
    waitedMs += pauseMs;
  }
  try {
    return work();
  } finally {
    leave(lock);
  }
}

/** Adds this process's entry, and gives the name of another process that wants the lock, if there is one. */
function enter(lock: string, file: string): string | undefined {
  const own = ownerName();
  try {
    while (!addEntry(lock, own));
    const others = readdirSync(lock).filter((owner) => owner !== own && owner.includes("@"));
    const gone = others.filter(isGone);
    for (const owner of gone) rmSync(join(lock, owner), { force: true });
    return others.find((owner) => !gone.includes(owner));
  } catch (cause) {
    throw writeError(file, cause);
  }
}

/** False when another process removed the empty folder before the entry was in it. */
function addEntry(lock: string, owner: string): boolean {
  ignoring(["EEXIST"], () => mkdirSync(lock));
  return ignoring(["ENOENT"], () => closeSync(openSync(join(lock, owner), "w")));
}

function leave(lock: string): void {
  rmSync(join(lock, ownerName()), { force: true });
  ignoring(["ENOTEMPTY", "EEXIST", "ENOENT"], () => rmdirSync(lock));
}

/** Whether `step` succeeded. An error with any other code than these is thrown. */
function ignoring(codes: string[], step: () => void): boolean {
  try {
    step();
    return true;
  } catch (error) {
    if (codes.includes((error as NodeJS.ErrnoException).code ?? "")) return false;
    throw error;
  }
}
