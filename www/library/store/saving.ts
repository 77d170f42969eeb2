// The state machine for saving one text to one file. It renders nothing.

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

/** Tracks whether a text is saved. The text belongs to the user, and this class never changes it. */
export class Saving {
  text: string;
  readonly #store: Store;
  #base: StoredFile | undefined;
  /** The text as it was opened or last saved. The user loses nothing by leaving while `text` equals it. */
  #kept: string;
  /** The texts of writes that failed or never answered. The store may hold any of them, now or later. */
  readonly #unconfirmed = new Set<string>();
  /**
   * Whether the store reported a conflict for `#base`. This is remembered in case the store cannot be listed
   * afterwards.
   */
  #isRefused = false;
  #running: Promise<SaveOutcome> | undefined;
  /** The latest save that was asked for and has not started. */
  #queued: { text: string; path: string } | undefined;

  constructor(store: Store, source: StoredFile | string) {
    this.#store = store;
    this.#base = typeof source === "string" ? undefined : source;
    this.text = this.#kept = typeof source === "string" ? source : source.text;
  }

  /** The stored file that the next save replaces. It is undefined for a text that was never saved. */
  get base(): StoredFile | undefined {
    const stored = this.#base && this.#store.catalog.get(this.#base.path)?.file;
    // A write that timed out or failed has reached the store after all.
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
   * Saves the current text, after any write that is in progress. A text that has no file yet gets `path`, or the
   * nearest free name. Saves that overlap share the outcome of the last write.
   */
  save(path: string): Promise<SaveOutcome> {
    this.#queued = { text: this.text, path };
    return (this.#running ??= this.#drain());
  }

  /** Forgets the file, so that the next save creates a new one. Do not call this during a write. */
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
    // The conflict may be with an earlier, unconfirmed write of our own. If so, `base` has changed, and we try again.
    return this.base !== base && this.#write(text, path);
  }

  /**
   * Looks for a file that an unconfirmed first write did create, so that the next write does not create a second file.
   */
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
