// Writes a recorder's calls into its file, and keeps those that came too fast for that in a log beside the file.

import { appendFileSync, existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { decodeUtf8 } from "../base/text.js";
import type { RecordedSet } from "../engine/generated/types.js";
import { editJson } from "../engine/json-editing.js";
import type { RunCall } from "../features/recording/clean-calls.js";
import { withCalls } from "../features/recording/recorded-set.js";
import { writeAtomically, writeError } from "./atomic-write.js";
import { isGone, ownerName, withLock } from "./file-lock.js";
import { readExactText, readFile } from "./read-file.js";

/** All that a save needs besides the calls. It holds no credential. */
export interface SavePlan {
  /** The text of the set to start from when there is no file. */
  emptySet: string;
  ignore: string[];
  /** The cases that the last save of these calls wrote. They are written anew, since later calls may change them. */
  caseIds: string[];
  /** The JSON of the set's `mcp`. */
  mcp?: string | undefined;
}

/** With `startsAfresh`, what the file holds now is dropped. The caller holds the file's lock. */
export function writeCalls(
  file: string,
  plan: SavePlan,
  calls: readonly RunCall[],
  startsAfresh = false,
): RecordedSet {
  const onDisk = existsSync(file) ? readExactText(file) : undefined;
  let set = startsAfresh ? plan.emptySet : (onDisk ?? plan.emptySet);
  if (plan.mcp !== undefined) set = editJson(set, [{ op: "set", pointer: "/mcp", json: plan.mcp }]);
  const written = withCalls(set, calls, { ignore: plan.ignore, plainNumbers: false }, plan.caseIds);
  if (written.text !== onDisk) writeAtomically(file, written.text, { overwrite: true });
  return written;
}

/** The logs of this thread that are open, each with the function that saves its calls and removes it. */
const openLogs = new Map<UnsavedLog, () => void>();
let logCount = 0;

function logFolderOf(file: string): string {
  return join(dirname(file), `.${basename(file)}.unsaved`);
}

function saveOpenLogs(): void {
  for (const save of openLogs.values()) save();
}

/**
 * JSON Lines. The first line has the `SavePlan` and the calls so far, and each other line has one more call.
 * A call comes with its position in the order made, and replaces an earlier entry for that position.
 */
export class UnsavedLog {
  readonly file: string;
  readonly #path: string;

  /** `save` runs if the log is still open when the process ends, or when the process loads the file. */
  constructor(file: string, plan: SavePlan, calls: [position: number, call: RunCall][], save: () => void) {
    this.file = file;
    this.#path = join(logFolderOf(file), `${++logCount}+${ownerName()}`);
    // The lock keeps another process from removing the folder while it is still empty.
    withLock(file, () => {
      mkdirSync(dirname(this.#path), { recursive: true });
      this.#append({ plan, calls });
    });
    if (openLogs.size === 0) process.on("exit", saveOpenLogs);
    openLogs.set(this, save);
  }

  add(position: number, call: RunCall): void {
    this.#append([position, call]);
  }

  /** The caller holds the file's lock. */
  remove(): void {
    removeLog(this.#path);
    openLogs.delete(this);
    if (openLogs.size === 0) process.off("exit", saveOpenLogs);
  }

  #append(line: unknown): void {
    try {
      appendFileSync(this.#path, `${JSON.stringify(line)}\n`);
    } catch (cause) {
      throw writeError(this.#path, cause);
    }
  }
}

function removeLog(path: string): void {
  rmSync(path, { force: true });
  if (existsSync(dirname(path)) && readdirSync(dirname(path)).length === 0) rmdirSync(dirname(path));
}

/** Brings a file up to date before it is read: with this process's own calls, and with those of one that was killed. */
export function saveUnsavedCalls(path: string): void {
  const file = resolve(path);
  const folder = logFolderOf(file);
  if (!existsSync(folder)) return;
  for (const [log, save] of openLogs) if (log.file === file) save();
  withLock(file, () => {
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      if (!isGone(name.slice(name.indexOf("+") + 1))) continue;
      // A last line with no line break was cut off by the kill, before its answer was handed on.
      const lines = decodeUtf8(readFile(join(folder, name)))
        .split("\n")
        .slice(0, -1);
      const [first, ...later] = lines.map((line) => JSON.parse(line));
      const byPosition = new Map<number, RunCall>([...(first?.calls ?? []), ...later]);
      const calls = [...byPosition].sort(([a], [b]) => a - b).map(([, call]) => call);
      if (first) writeCalls(file, first.plan, calls);
      removeLog(join(folder, name));
    }
  });
}
