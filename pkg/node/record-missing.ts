// Replays what a recording has, lets only the other calls reach the real tools, and adds those to it.

import { accessSync, constants, existsSync } from "node:fs";
import { dirname, parse, resolve } from "node:path";
import type { Mocks } from "../api/types.js";
import type { MockOptions } from "../engine/inputs.js";
import type { LiveEntry } from "../features/recording/live-log.js";
import { aboutTool, recordedCall } from "../features/recording/live.js";
import {
  checkRecordOptions,
  printRedaction,
  type RecordOptions,
  warnOf,
} from "../features/recording/options.js";
import type { RecordedCall } from "../features/recording/recorded-call.js";
import { recordedSetText, type SetOptions } from "../features/recording/recorded-set.js";
import { roleOf } from "../features/recording/roles.js";
import { withoutAddedCases } from "../features/recording/set-text.js";
import { REDACTED } from "../redact/redactor.js";
import type { Call } from "../session/call.js";
import type { JournalListener } from "../session/journal.js";
import { type Session, sessionOf } from "../session/session.js";
import { writeAtomically, writeError } from "./atomic-write.js";
import { type Document, type MockFile, readMockFile } from "./documents.js";
import { withLock } from "./file-lock.js";
import { MockFiles } from "./mock-files.js";
import { pathText, readExactText } from "./read-file.js";
import { refuseToRewriteYaml } from "./yaml/index.js";

export interface RecordMissingOptions extends RecordOptions {
  /** The recording. It is tried after the other sets, and made if it does not exist. */
  file: string | URL;
}

/** Calls that no set answers go live, unless the options or a scenario state a policy for them. */
export function loadRecordingMissing(
  files: readonly MockFile[],
  recordMissing: string | URL | RecordMissingOptions,
  overrides?: MockOptions,
  tools?: Document,
): Mocks {
  const isPath = typeof recordMissing === "string" || "href" in recordMissing;
  const options = isPath ? { file: recordMissing } : recordMissing;
  checkRecordOptions("recordMissing", options, ["file"]);
  const file = resolve(pathText(options.file));
  refuseToRewriteYaml(file, "Recording what is missing");
  try {
    // Real calls must not be lost to a mistyped folder.
    accessSync(dirname(file), constants.W_OK);
  } catch (cause) {
    throw writeError(file, cause);
  }
  const isListed = files.some(({ sets }) => sets.some(({ origin }) => resolve(origin.file) === file));
  const own = existsSync(file) && !isListed ? [readMockFile(options.file)] : [];
  if (own[0]?.scenario) throw new TypeError(`${own[0].file} is a scenario. Calls are recorded into a set.`);
  const opened = new MockFiles([...files, ...own], overrides, tools);
  opened.options.policy ??= "live";
  return new Recorder(file, options).follow(opened.load());
}

/** Saves the file after each real answer, before the caller gets it, so that a killed process has lost none. */
export class Recorder {
  readonly #file: string;
  readonly #options: SetOptions;
  readonly #reported = new Set<string>();
  /** The live calls, in the order made. Those without an answer yet have no value. */
  readonly #calls = new Map<Call, RecordedCall | undefined>();
  #runs = 0;
  #replaces: boolean;
  /** The file without those calls, and as it was last written. */
  #base: string | undefined;
  #written: string | undefined;

  /** With `replace`, the first save takes the place of what the file holds now. */
  constructor(file: string, options: SetOptions, { replace = false } = {}) {
    this.#file = file;
    this.#options = options;
    this.#replaces = replace;
  }

  /** Records the live calls of `mocks` and of its forks. Each fork and each `reset()` starts a run. */
  follow(mocks: Mocks): Mocks {
    const session = sessionOf(mocks);
    const fork = mocks.fork.bind(mocks);
    session.attach({ name: "missing calls", create: () => this.#listener(session, this.#runs++) });
    mocks.fork = (overrides) => this.follow(fork(overrides));
    return mocks;
  }

  #listener(session: Session, run: number): JournalListener {
    const waiting = new Map<Call, LiveEntry>();
    /** The last write that the real service saw, and the last that it did not. */
    const lastWrites: Partial<Record<"live" | "replayed", string>> = {};
    return {
      added: (call, request) => {
        const { tool, rawArgs: args, decision } = call;
        if (decision.outcome !== "live" && decision.outcome !== "case") return;
        const [side, other] =
          decision.outcome === "live" ? (["live", "replayed"] as const) : (["replayed", "live"] as const);
        const role = roleOf({ tool, args, request, ...aboutTool(session.engine, tool, request) });
        if (role === "writes") lastWrites[side] = tool;
        else if (lastWrites[other]) {
          this.#warn(
            `${JSON.stringify(tool)} was ${side} after ${JSON.stringify(lastWrites[other])} was ${other}, ` +
              "so its result does not show that write. If it should, record the file afresh.",
          );
        }
        if (side !== "live") return;
        if (JSON.stringify([args, request]).includes(REDACTED)) {
          return this.#warn(
            `left out a call of ${JSON.stringify(tool)}: it sent ${REDACTED} from a replayed answer in place of ` +
              "a credential. Record the file afresh.",
          );
        }
        waiting.set(call, { call, request, time: Date.now() });
        this.#calls.set(call, undefined);
      },
      changed: (call) => {
        const entry = waiting.get(call);
        const recorded = entry && recordedCall(entry, session.engine);
        if (!recorded) return;
        waiting.delete(call);
        this.#calls.set(call, { ...recorded, run });
        try {
          this.save();
        } catch (error) {
          session.fail(call, `Its answer could not be recorded: ${(error as Error).message}`);
        }
      },
    };
  }

  save(): void {
    withLock(this.#file, () => this.#rewrite());
  }

  #rewrite(): void {
    const onDisk = !this.#replaces && existsSync(this.#file) ? readExactText(this.#file) : undefined;
    const base = this.#baseOf(onDisk);
    const { name = parse(this.#file).name, onRedact = printRedaction } = this.#options;
    const text = recordedSetText(
      [...this.#calls.values()].filter((recorded) => recorded !== undefined),
      {
        ...this.#options,
        name,
        addTo: base,
        onWarning: (message) => this.#warn(message),
        onRedact: ({ count: _count, ...place }) =>
          this.#isNew(JSON.stringify(place)) && onRedact({ ...place, count: 1 }),
      },
      false,
    );
    if (text !== onDisk) writeAtomically(this.#file, text, { overwrite: true });
    this.#base = base;
    this.#written = text;
    this.#replaces = false;
  }

  /** Someone else may have written the file since. Our cases are still made anew, as later calls may tie them. */
  #baseOf(onDisk: string | undefined): string | undefined {
    if (onDisk === this.#written) return this.#base;
    return onDisk && this.#written ? withoutAddedCases(onDisk, this.#written, this.#base) : onDisk;
  }

  #warn(message: string): void {
    if (this.#isNew(message)) warnOf(this.#options)(message);
  }

  /** Each save finds again what the earlier ones reported. */
  #isNew(report: string): boolean {
    return !this.#reported.has(report) && Boolean(this.#reported.add(report));
  }
}
