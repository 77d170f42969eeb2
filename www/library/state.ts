import { html, nothing } from "lit";
import type { LibraryStorage } from "../../pkg/entries/authoring.js";
import { messageOf } from "../base/attempt.js";
import { exportDraft, exportEverything } from "./actions/export.js";
import { bulleted, Prompts } from "./prompts.js";
import type { Catalog } from "./store/catalog.js";
import { Draft } from "./store/draft.js";
import type { Entry, Kind } from "./store/entry.js";
import { Store } from "./store/store.js";

/** The state of one `<toolmock-library>` on one store. */
export class LibraryState {
  readonly store: Store;
  readonly prompts: Prompts;
  readonly update: () => void;
  tab: Kind = "set";
  draft: Draft | undefined;
  /** Why the store could not be read. */
  failure = "";
  /** The save under way, which a second one waits for. */
  saving: Promise<boolean> | undefined;

  constructor(storage: LibraryStorage, update: () => void) {
    this.update = update;
    this.store = new Store(storage, update);
    this.prompts = new Prompts(update);
  }

  get catalog(): Catalog {
    return this.store.catalog;
  }

  async refresh(): Promise<void> {
    try {
      await this.store.refresh();
      this.failure = "";
    } catch (error) {
      this.failure = messageOf(error);
    }
    this.update();
  }

  /** Drops what is open, so ask `mayLeave` first. With no draft, shows the list. */
  show(draft: Draft | undefined): void {
    this.tab = (draft ?? this.draft)?.kind ?? this.tab;
    this.draft = draft;
    this.update();
  }

  /** Opens a file as it was last read. An invalid one only has its errors shown. */
  async open(entry: Entry, from?: string): Promise<void> {
    if (entry.isValid) return this.show(Object.assign(new Draft(entry.kind, entry.file), { from }));
    await this.prompts.ask({
      title: `${entry.path} cannot be loaded`,
      body: html`<p>The file is left as it is. Correct it in a text editor.</p>
        ${bulleted(entry.errors)}`,
      dismiss: "Close",
      wide: true,
    });
  }

  /** Runs work on the store. If it fails, says why, and offers a way to keep what could be lost. */
  async attempt<Result>(title: string, work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (error) {
      const isFull = (error as Error | undefined)?.name === "QuotaExceededError";
      const { draft } = this;
      const choice = await this.prompts.ask({
        title: isFull ? "The store is full" : title,
        body: html`<p>
            ${isFull ? `${title}. Export what you want to keep, then delete some sets to make room.` : messageOf(error)}
          </p>
          ${draft ? html`<p>Your draft is still open.</p>` : nothing}`,
        dismiss: "Close",
        choices: [
          ...(draft ? [{ label: "Export the draft", value: () => exportDraft(draft) }] : []),
          ...(isFull
            ? [
                {
                  label: "Export everything",
                  value: () => exportEverything(this.catalog, draft),
                  look: "primary",
                },
              ]
            : []),
        ],
      });
      choice?.();
      return undefined;
    }
  }
}
