import { html, nothing } from "lit";
import { IMPORTED_TOOLS, type LibraryStorage } from "../../pkg/entries/authoring.js";
import { messageOf } from "../base/attempt.js";
import { memoizeLast } from "../base/memoize.js";
import { type AgentTools, readAgentTools } from "../editor/state/agent-tools.js";
import { exportDraft, exportEverything } from "./export.js";
import { bulleted, Prompts } from "./prompts.js";
import type { Catalog } from "./store/catalog.js";
import { Draft } from "./store/draft.js";
import type { Entry, Kind } from "./store/entry.js";
import { Store } from "./store/store.js";
import { conflictsOf } from "./store/together.js";

/** The state of one `<toolmock-library>` on one store. */
export class LibraryState {
  readonly store: Store;
  readonly prompts: Prompts;
  readonly update: () => void;
  tab: Kind = "set";
  draft: Draft | undefined;
  /** The element's `tools`. */
  givenTools: unknown;
  readonly #readTools = memoizeLast((...sources: unknown[]) =>
    readAgentTools(...sources.filter((source) => source != null)),
  );
  readonly #sourcesFor = memoizeLast(
    (catalog: Catalog, given: unknown, kind: Kind, path: string, text: string) => {
      const stated = [
        given,
        catalog.get(IMPORTED_TOOLS)?.file.text,
        catalog.toolsLoadedWith(kind, path, text),
      ];
      return {
        stated,
        guess: stated.some((source) => source != null) ? undefined : catalog.toolsLikelyFor(text),
      };
    },
  );

  constructor(storage: LibraryStorage, update: () => void) {
    this.update = update;
    this.store = new Store(storage, update);
    this.prompts = new Prompts(update);
  }

  get catalog(): Catalog {
    return this.store.catalog;
  }

  /** The agent's tool definitions for the open draft, or for the whole library if nothing is open. */
  get agentTools(): AgentTools {
    const { draft } = this;
    if (draft?.tools !== undefined) return this.#readTools(draft.tools, undefined, undefined, undefined);
    const { stated, guess } = this.#sourcesFor(
      this.catalog,
      this.givenTools,
      draft?.kind ?? "set",
      draft?.path ?? "",
      draft?.text ?? "",
    );
    return this.#readTools(...stated, guess);
  }

  /** The definitions that a file must agree with: the host's, the imported ones, and its conversation's. */
  toolsFor(kind: Kind, path: string, text: string): AgentTools {
    return this.#readTools(
      ...this.#sourcesFor(this.catalog, this.givenTools, kind, path, text).stated,
      undefined,
    );
  }

  /** Why a file that loads by itself would not load here. */
  conflictsOf(file: Pick<Draft, "kind" | "path" | "text">): string[] {
    return conflictsOf(this.catalog, file, (...of) => this.toolsFor(...of).source);
  }

  errorsOf(draft: Draft): string[] {
    const { errors } = draft;
    return errors.length > 0 ? errors : this.conflictsOf(draft);
  }

  /** Reads the store in the background. The list shows a failure. */
  async refresh(): Promise<void> {
    await this.store.refresh().catch(() => {});
  }

  /** Reads the store again before an action that needs fresh data. On failure it tells the user and resolves to false. */
  async reread(title: string): Promise<boolean> {
    return (await this.attempt(title, () => this.store.refresh().then(() => true))) ?? false;
  }

  /** Shows `draft`, or the list if it is undefined. This discards the open draft, so call `mayLeave` first. */
  show(draft: Draft | undefined): void {
    this.tab = (draft ?? this.draft)?.kind ?? this.tab;
    this.draft = draft;
    this.update();
  }

  /** Opens a file as it was last read. For an invalid file, it only shows the errors. */
  async open(entry: Entry, from?: string): Promise<void> {
    if (entry.isValid)
      return this.show(Object.assign(new Draft(this.store, entry.kind, entry.file), { from }));
    await this.prompts.ask({
      title: `${entry.path} cannot be loaded`,
      body: html`<p>The file is left as it is. Correct it in a text editor.</p>
        ${bulleted(entry.errors)}`,
      dismiss: "Close",
      wide: true,
    });
  }

  /** Runs work on the store, and reports it if that fails. */
  async attempt<Result>(title: string, work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (error) {
      await this.report(title, error, this.draft);
      return undefined;
    }
  }

  /** Says why work on the store failed, and offers a way to keep what could be lost. */
  async report(title: string, error: unknown, draft: Draft | undefined): Promise<void> {
    const isFull = (error as Error | undefined)?.name === "QuotaExceededError";
    const exportAll = (): void => exportEverything(this.catalog, draft);
    const choice = await this.prompts.ask({
      title: isFull ? "The store is full" : title,
      body: html`<p>
          ${isFull ? `${title}. Export what you want to keep, then delete some sets to make room.` : messageOf(error)}
        </p>
        ${draft && draft === this.draft ? html`<p>Your draft is still open.</p>` : nothing}`,
      dismiss: "Close",
      choices: [
        ...(draft ? [{ label: "Export the draft", value: () => exportDraft(draft) }] : []),
        ...(isFull ? [{ label: "Export everything", value: exportAll, look: "primary" }] : []),
      ],
    });
    choice?.();
  }
}
