// The file of a recorded model. A turn is written at its end, so saving one costs the same however long it is.

import * as fs from "node:fs";
import { dirname } from "node:path";
import { ToolmockError } from "../base/errors.js";
import { printNote } from "../base/terminal.js";
import { encodeUtf8, exactUtf8 } from "../base/text.js";
import type { AddedTurn } from "../engine/generated/types.js";
import { ModelRecording, type Varying } from "../engine/model-recording.js";
import { readSpans } from "../engine/spans.js";
import { writeAtomically, writeError } from "./atomic-write.js";
import { withLock } from "./file-lock.js";
import { readError, readFile } from "./read-file.js";
import type { RecordMode } from "./record-mode.js";

/** The files that mode `all` has replaced. Later tests of this process add to those, and do not start again. */
const replacedFiles = new Set<string>();

interface Loaded {
  recording: ModelRecording;
  /** Tells whether someone else has written the file since. */
  stamp: string;
  /** Where the last turn ends, in bytes, and what follows it. */
  end: number;
  closing: string;
}

export class ModelFile {
  readonly path: string;
  readonly #vary: readonly Varying[];
  readonly #mode: RecordMode;
  #loaded: Loaded | undefined;

  constructor(path: string, vary: readonly Varying[], mode: RecordMode) {
    this.path = path;
    this.#vary = vary;
    this.#mode = mode;
    if (mode !== "all") replacedFiles.delete(path);
  }

  /** The turns that may be replayed now. Throws a `ToolmockError` that names the file if it is damaged. */
  recording(): ModelRecording {
    try {
      return this.#load().recording;
    } catch (error) {
      if (this.#mode === "none" || Object(error).code !== "syntax") throw error;
      // Another process may have been in the middle of a turn.
      return withLock(this.path, () => this.#load()).recording;
    }
  }

  /** Throws unless a turn could be saved, so that no answer is paid for and then lost. */
  prepareToSave(): void {
    try {
      fs.mkdirSync(dirname(this.path), { recursive: true });
      fs.accessSync(dirname(this.path), fs.constants.W_OK);
      if (fs.existsSync(this.path)) fs.accessSync(this.path, fs.constants.W_OK);
    } catch (cause) {
      throw writeError(this.path, cause);
    }
  }

  /** Saves the turn that `add` adds, and gives its number. */
  save(add: (recording: ModelRecording) => AddedTurn): number {
    return withLock(this.path, () => {
      const loaded = this.#load();
      try {
        const { turn, appended } = add(loaded.recording);
        if (appended === undefined) this.#writeWhole(loaded);
        else this.#append(loaded, appended);
        if (this.#mode === "all") replacedFiles.add(this.path);
        loaded.stamp = this.#stamp();
        return turn;
      } catch (error) {
        this.#unload();
        throw error;
      }
    });
  }

  /** Drops the turns that are not in `used`, and the file with its last turn. */
  keepOnly(used: ReadonlySet<number>): void {
    if (this.#mode === "none" || this.recording().turnCount <= used.size) return;
    withLock(this.path, () => {
      const loaded = this.#load();
      loaded.recording.keepOnly(used);
      if (used.size === 0) fs.rmSync(this.path);
      else this.#writeWhole(loaded);
    });
    this.#unload();
  }

  /** Ends one attempt at the test that owns the file. In mode `all`, another attempt records afresh. */
  close(): void {
    replacedFiles.delete(this.path);
    this.#unload();
  }

  #unload(): void {
    this.#loaded?.recording.free();
    this.#loaded = undefined;
  }

  get #isToBeReplaced(): boolean {
    return this.#mode === "all" && !replacedFiles.has(this.path);
  }

  /** Empty when there is no file. */
  #stamp(): string {
    try {
      const stats = fs.statSync(this.path, { bigint: true, throwIfNoEntry: false });
      return stats ? `${stats.ino} ${stats.size} ${stats.mtimeNs} ${this.#isToBeReplaced}` : "";
    } catch (cause) {
      throw readError(this.path, cause);
    }
  }

  #load(): Loaded {
    const stamp = this.#stamp();
    if (this.#loaded?.stamp === stamp) return this.#loaded;
    this.#unload();
    const text = stamp === "" ? undefined : this.#replayableText();
    try {
      const recording = new ModelRecording(text, this.#vary);
      return (this.#loaded = { recording, stamp, ...endOf(text ?? "") });
    } catch (error) {
      throw error instanceof ToolmockError ? this.#damage(error.message) : error;
    }
  }

  #replayableText(): string | undefined {
    const text = exactUtf8(readFile(this.path));
    if (!this.#isToBeReplaced) {
      if (text === undefined) throw this.#damage("it is not UTF-8 text");
      return text;
    }
    if (text && readSpans(text.trimStart())) {
      // A mistyped name must not cost the user a mock set.
      if (!text.includes('"toolmockModel"'))
        throw new ToolmockError("syntax", `${this.path} is no recording of a model, and was left as it is.`);
    } else printNote(`toolmock: ${this.path} is damaged. It will be replaced, as TOOLMOCK_RECORD is "all".`);
    return undefined;
  }

  #damage(cause: string): ToolmockError {
    return new ToolmockError(
      "syntax",
      `The model recording ${this.path} cannot be used: ${cause}. It was left as it is.\n` +
        "Restore it from version control. Or, to record it again, delete it or run the test with TOOLMOCK_RECORD=all.",
    );
  }

  #writeWhole(loaded: Loaded): void {
    const text = withNewlinesOf(loaded.closing, loaded.recording.text());
    writeAtomically(this.path, text, { overwrite: true });
    Object.assign(loaded, endOf(text));
  }

  /** One write puts the turn and the closing brackets in place, so the file is whole before it and after it. */
  #append(loaded: Loaded, turn: string): void {
    const { end, closing } = loaded;
    const added = withNewlinesOf(closing, `,\n${turn}`);
    try {
      writeEnding(this.path, end, added + closing);
    } catch (cause) {
      // On a full disk, a part of the turn has taken the place of the closing brackets.
      writeEnding(this.path, end, closing);
      throw writeError(this.path, cause);
    }
    loaded.end += Buffer.byteLength(added);
  }
}

function endOf(text: string): Pick<Loaded, "end" | "closing"> {
  const closing = text.slice(text.lastIndexOf("}", text.lastIndexOf("]")) + 1);
  return { end: Buffer.byteLength(text) - Buffer.byteLength(closing), closing };
}

/** A checkout on Windows may have turned the file's line ends into CRLF. */
function withNewlinesOf(sample: string, text: string): string {
  return sample.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
}

function writeEnding(path: string, offset: number, text: string): void {
  const bytes = encodeUtf8(text);
  const file = fs.openSync(path, "r+");
  try {
    for (let written = 0; written < bytes.length;)
      written += fs.writeSync(file, bytes, written, bytes.length - written, offset + written);
    fs.ftruncateSync(file, offset + bytes.length);
  } finally {
    fs.closeSync(file);
  }
}
