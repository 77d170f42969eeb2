// Saving one text to one file, as a state machine. It has no part on screen.

import type { StoredFile } from "../../../pkg/entries/authoring.js";
import type { Store } from "./store.js";

export type SaveStatus =
  /** As far as the store has said, it holds exactly this text. */
  | "saved"
  | "unsaved"
  | "saving"
  /** The file is no longer the one that the text was opened from or last saved to. */
  | "changed"
  | "deleted";

export type SaveOutcome = { is: "written" | "conflict" } | { is: "failed"; error: unknown };

/** A text on its way to a store. The text is the user's: nothing here ever changes it. */
export class Saving {
  text: string;
  readonly #store: Store;
  #base: StoredFile | undefined;
  /** What the user could lose nothing by leaving: the text as it was opened, or last written. */
  #kept: string;
  /** The texts of writes that failed or never answered. The store may hold any of them, now or later. */
  readonly #unconfirmed = new Set<string>();
  /** The store refused a write over `#base`. That holds even while it cannot be listed. */
  #isRefused = false;
  #running: Promise<SaveOutcome> | undefined;
  /** The latest save that was asked for and has not started. */
  #queued: { text: string; path: string } | undefined;

  constructor(store: Store, source: StoredFile | string) {
    this.#store = store;
    this.#base = typeof source === "string" ? undefined : source;
    this.text = this.#kept = typeof source === "string" ? source : source.text;
  }

  /** The revision that a save replaces. Something new has none. */
  get base(): StoredFile | undefined {
    const stored = this.#base && this.#store.catalog.get(this.#base.path)?.file;
    // A write that was given up on has landed after all.
    if (stored && stored.revision !== this.#base?.revision && this.#unconfirmed.has(stored.text))
      this.#adopt(stored);
    return this.#base;
  }

  get status(): SaveStatus {
    const { base } = this;
    if (this.#running) return "saving";
    if (!base || !this.#store.isLoaded) return "unsaved";
    const stored = this.#store.catalog.get(base.path)?.file;
    if (!stored) return "deleted";
    if (this.#isRefused || stored.revision !== base.revision) return "changed";
    return this.isDirty ? "unsaved" : "saved";
  }

  /** Whether leaving now could lose something that the user did. */
  get isDirty(): boolean {
    return this.#running !== undefined || this.text !== this.#kept || this.#unconfirmed.size > 0;
  }

  /** Settles when no write is under way. */
  get idle(): Promise<unknown> {
    return this.#running ?? Promise.resolve();
  }

  /**
   * Stores the text as it is now, after the write that is under way. A text with no file yet gets the nearest free
   * name to `path`. Saves that overlap share one outcome, that of the last write.
   */
  save(path: string): Promise<SaveOutcome> {
    this.#queued = { text: this.text, path };
    return (this.#running ??= this.#drain());
  }

  /** Lets go of the file, so that the next save makes a new one. Not while a write is under way. */
  detach(): void {
    this.#base = undefined;
    this.#unconfirmed.clear();
    this.#isRefused = false;
  }

  async #drain(): Promise<SaveOutcome> {
    try {
      for (let next = this.#queued; next; next = this.#queued) {
        this.#queued = undefined;
        if (!(await this.#write(next.text, next.path))) return { is: "conflict" };
      }
      return { is: "written" };
    } catch (error) {
      return { is: "failed", error };
    } finally {
      this.#running = this.#queued = undefined;
    }
  }

  /** Resolves to false for a conflict. */
  async #write(text: string, path: string): Promise<boolean> {
    if (!this.#base && this.#unconfirmed.size > 0) await this.#findCreated();
    const { base } = this;
    const written = await (
      base ? this.#store.write(base.path, text, base.revision) : this.#store.create(path, text)
    ).catch((error: unknown) => {
      this.#unconfirmed.add(text);
      throw error;
    });
    if (written !== "conflict") {
      this.#adopt(written.file);
      this.#unconfirmed.clear();
      return true;
    }
    this.#isRefused = true;
    await this.#store.refresh().catch(() => {});
    // The change that was in the way may be an earlier write of this text.
    return this.base !== base && this.#write(text, path);
  }

  /** A first write may have made the file without saying so, and the next would make a second one. */
  async #findCreated(): Promise<void> {
    await this.#store.refresh().catch(() => {});
    const made = this.#store.catalog.all.find(
      ({ path, file }) => this.#store.wasCreating(path) && this.#unconfirmed.has(file.text),
    );
    if (made) this.#adopt(made.file);
  }

  #adopt(file: StoredFile): void {
    this.#base = file;
    this.#kept = file.text;
    this.#isRefused = false;
    this.#unconfirmed.delete(file.text);
  }
}
