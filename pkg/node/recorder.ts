// Keeps a recording's file in step with the live calls of some mocks.

import { existsSync } from "node:fs";
import { parse } from "node:path";
import { performance } from "node:perf_hooks";
import { clearTimeout, setTimeout } from "node:timers";
import type { Mocks } from "../api/types.js";
import { printNote } from "../base/terminal.js";
import type { TextRequest } from "../engine/generated/types.js";
import { member, spanAt } from "../engine/spans.js";
import { CallCleaner, type RunCall } from "../features/recording/clean-calls.js";
import {
  printRedaction,
  type RecordOptions,
  warnOf,
  warnOfUnanswered,
  withNamesOf,
} from "../features/recording/options.js";
import { type RecordedCall, storable } from "../features/recording/recorded-call.js";
import { emptySetText } from "../features/recording/recorded-set.js";
import type { LiveEntry } from "../features/recording/live-log.js";
import { recordedCall } from "../features/recording/live.js";
import type { Call } from "../session/call.js";
import type { JournalListener } from "../session/journal.js";
import { type Session, sessionOf } from "../session/session.js";
import { withLock } from "./file-lock.js";
import { readExactText } from "./read-file.js";
import { type SavePlan, saveUnsavedCalls, UnsavedLog, writeCalls } from "./recording-file.js";

export interface RecorderOptions extends RecordOptions {
  /** Makes the process's first save take the place of what the file holds now. */
  replace?: boolean | undefined;
  /** Gives the set's `mcp`, which is written unless the file already has one. */
  describeServer?: (() => object) | undefined;
}

/** Follows the runs of one session beside the recorder, and has a say in what is kept. */
export interface RunWatcher {
  started(run: number): void;
  added(call: Call, request: TextRequest | undefined): void;
  keeps(call: Call, recorded: RecordedCall): boolean;
}

/** The files that this process has replaced. A later recorder adds to such a file, or it would undo the earlier one. */
const replacedFiles = new Set<string>();

/** A save rewrites the whole file. That is quick for so few calls, so each of them is saved at once. */
const ALWAYS_SAVED_CALLS = 32;
/** After those, the time between two saves is at least this many times as long as the last save took. */
const TIMES_BETWEEN_SAVES = 10;

/**
 * Each answer is on disk before its caller gets it: in the file, or, while calls come faster than the file can be
 * rewritten, in a log that the next save or the next load of the file empties.
 */
export class Recorder {
  readonly cleaner: CallCleaner;
  readonly #file: string;
  readonly #options: RecorderOptions;
  readonly #plan: SavePlan;
  readonly #describeServer: RecorderOptions["describeServer"];
  readonly #reported = new Set<string>();
  /** By position, in the order made. A call that is still running has no result yet. */
  readonly #calls = new Map<number, RecordedCall>();
  readonly #running = new Set<number>();
  #positions = 0;
  #runs = 0;
  #saves = 0;
  #nextSaveAt = 0;
  #unsaved: { log: UnsavedLog; timer: NodeJS.Timeout } | undefined;

  constructor(file: string, given: RecorderOptions) {
    saveUnsavedCalls(file);
    const stored = existsSync(file) ? spanAt(readExactText(file)) : undefined;
    const options = withNamesOf(stored, { ...given, name: given.name ?? parse(file).name });
    const { replace = false, ignore = [], describeServer } = options;
    this.cleaner = new CallCleaner(options, false);
    this.#file = file;
    this.#options = options;
    this.#plan = { emptySet: emptySetText(options), ignore: [...ignore], caseIds: [] };
    this.#describeServer = replace || !member(stored, "mcp") ? describeServer : undefined;
  }

  /** Records the live calls of `mocks` and of its forks. Each fork and each `reset()` starts a run. */
  follow(mocks: Mocks, watch?: (session: Session) => RunWatcher): Mocks {
    const session = sessionOf(mocks);
    const watcher = watch?.(session);
    const fork = mocks.fork.bind(mocks);
    session.attach({ name: "recorder", create: () => this.#listener(session, this.#runs++, watcher) });
    mocks.fork = (overrides) => this.follow(fork(overrides), watch);
    return mocks;
  }

  #listener(session: Session, run: number, watcher: RunWatcher | undefined): JournalListener {
    const waiting = new Map<Call, LiveEntry & { position: number }>();
    /** The positions of the calls whose answers were not kept, by their tool and arguments. */
    const unkept = new Map<string, number>();
    watcher?.started(run);
    return {
      added: (call, request) => {
        watcher?.added(call, request);
        if (call.decision.outcome !== "live") return;
        const entry = { call, request, time: Date.now(), position: ++this.#positions };
        waiting.set(call, entry);
        this.#running.add(entry.position);
        this.#calls.set(
          entry.position,
          storable(recordedCall(entry, session.engine, run), () => {}),
        );
        // A retry takes the place of the attempt that failed.
        this.#calls.delete(unkept.get(call.tool + call.rawArgs) ?? 0);
      },
      changed: (call) => {
        const entry = waiting.get(call);
        if (!entry || !call.live) return;
        const wasRunning = this.#running.delete(entry.position);
        if (!call.live.response) {
          // An HTTP body that takes a while is reported when it starts, and again when it ends.
          const mayGoOn = call.via === "http" && wasRunning && call.live.error === undefined;
          if (!mayGoOn) warnOfUnanswered([{ tool: call.tool }], (message) => this.warn(message));
          return;
        }
        waiting.delete(call);
        const recorded = storable(recordedCall(entry, session.engine, run), (message) => this.warn(message));
        if (watcher?.keeps(call, recorded) === false) {
          // A write that was not refused stays, without its answer, so that nothing which depends on it is kept.
          if (this.cleaner.clean(recorded).failure === "refusal") this.#calls.delete(entry.position);
          unkept.set(call.tool + call.rawArgs, entry.position);
          return;
        }
        try {
          this.#keep(entry.position, recorded);
        } catch (error) {
          session.fail(call, `Its answer could not be recorded: ${(error as Error).message}`);
        }
      },
      problems: () => this.#saveUnsaved(),
    };
  }

  /** Takes a read that the file answered. It gets no case, but a refusal that is recorded later may depend on it. */
  noteReplayed(call: RecordedCall): void {
    this.#calls.set(++this.#positions, call);
    this.#unsaved?.log.add(this.#positions, this.cleaner.clean(call));
  }

  #keep(position: number, call: RecordedCall): void {
    this.#calls.set(position, call);
    if (this.#saves < ALWAYS_SAVED_CALLS || performance.now() >= this.#nextSaveAt) return this.save();
    if (this.#unsaved) return this.#unsaved.log.add(position, this.cleaner.clean(call));
    const calls = Array.from(this.#calls, ([at, one]): [number, RunCall] => [at, this.cleaner.clean(one)]);
    const saveLater = () => this.#saveUnsaved().forEach((problem) => printNote(`toolmock: ${problem}`));
    const log = new UnsavedLog(this.#file, this.#plan, calls, saveLater);
    this.#unsaved = { log, timer: setTimeout(saveLater, this.#nextSaveAt - performance.now()).unref() };
  }

  /** Whether any answer has been kept. */
  get hasSaved(): boolean {
    return this.#saves > 0;
  }

  save(): void {
    const started = performance.now();
    const plan = this.#plan;
    withLock(this.#file, () => {
      const { calls, redactions } = this.cleaner.cleanAll([...this.#calls.values()]);
      const description = this.#describeServer?.();
      plan.mcp = description && this.cleaner.redactor.clean(JSON.stringify(description));
      const startsAfresh = this.#options.replace === true && !replacedFiles.has(this.#file);
      const { caseIds, warnings } = writeCalls(this.#file, plan, calls, startsAfresh);
      if (startsAfresh) replacedFiles.add(this.#file);
      plan.caseIds = caseIds;
      this.#unsaved?.log.remove();
      clearTimeout(this.#unsaved?.timer);
      this.#unsaved = undefined;

      const { onRedact = printRedaction } = this.#options;
      for (const { count: _count, ...place } of redactions.list())
        if (this.#isNew(JSON.stringify(place))) onRedact({ ...place, count: 1 });
      // What depends on a write that is still running is only left out until that write has ended.
      if (this.#running.size === 0) for (const message of warnings) this.warn(message);
    });
    this.#saves++;
    this.#nextSaveAt = performance.now() + TIMES_BETWEEN_SAVES * (performance.now() - started);
  }

  /** Says each thing once, although each save finds it again, and with another count of calls. */
  warn(message: string): void {
    if (this.#isNew(message.replace(/\d+ calls?/, ""))) warnOf(this.#options)(message);
  }

  /** Gives what went wrong, if anything did. */
  #saveUnsaved(): string[] {
    try {
      if (this.#unsaved) this.save();
      return [];
    } catch (error) {
      return [`The latest answers could not be recorded: ${(error as Error).message}`];
    }
  }

  #isNew(report: string): boolean {
    const isNew = !this.#reported.has(report);
    this.#reported.add(report);
    return isNew;
  }
}
