import { IMPORTED_TOOLS, type LibraryStorage, type StoredFile } from "../../../pkg/entries/authoring.js";
import { Entry, type Link } from "./entry.js";
import { numbered } from "./paths.js";

/** One conversation's uses of a set. */
export interface Use {
  conversation: Entry;
  links: Link[];
}

/** The library at one moment. A change makes a new one, so views can tell by identity. */
export class Catalog {
  readonly all: readonly Entry[];
  readonly sets: Entry[];
  readonly conversations: Entry[];
  /** The files of tool definitions that conversations name. */
  readonly #namedTools: Entry[];
  readonly #byPath: ReadonlyMap<string, Entry>;
  readonly #uses = new Map<string, Use[]>();

  constructor(byPath: ReadonlyMap<string, Entry>) {
    this.#byPath = byPath;
    this.all = [...byPath.values()];
    this.conversations = this.all.filter(({ kind }) => kind === "conversation");
    const named = new Set(this.conversations.map(({ toolsPath }) => toolsPath));
    this.#namedTools = this.all.filter((entry) => named.has(entry.path) && !entry.isValid);
    const toolsFiles = new Set([IMPORTED_TOOLS, ...this.#namedTools.map(({ path }) => path)]);
    this.sets = this.all.filter(({ kind, path }) => kind === "set" && !toolsFiles.has(path));
    for (const conversation of this.conversations) {
      for (const path of new Set(conversation.links.map((link) => link.path))) {
        const links = conversation.links.filter((link) => link.path === path);
        this.#uses.set(path, [...this.usesOf(path), { conversation, links }]);
      }
    }
  }

  get(path: string): Entry | undefined {
    return this.#byPath.get(path);
  }

  /** The definitions named by the conversation at `path`, by one that uses the set there, or else by any. */
  toolsNear(path: string): Entry | undefined {
    const near = [this.get(path), ...this.usesOf(path).map(({ conversation }) => conversation)];
    const isNear = (tools: Entry): boolean => near.some((entry) => entry?.toolsPath === tools.path);
    return this.#namedTools.find(isNear) ?? this.#namedTools[0];
  }

  usesOf(path: string): Use[] {
    return this.#uses.get(path) ?? [];
  }
}

/** A store may hold files that it does not list, and only a refused write reveals them. */
const MOST_TAKEN_NAMES = 50;

/** A store, and what was last seen of it. */
export class Shelf {
  isLoaded = false;
  storage: LibraryStorage;
  readonly #onChange: () => void;
  #entries = new Map<string, Entry>();
  #catalog: Catalog | undefined;
  #changes = 0;

  constructor(storage: LibraryStorage, onChange: () => void) {
    this.storage = storage;
    this.#onChange = onChange;
  }

  get catalog(): Catalog {
    return (this.#catalog ??= new Catalog(new Map(this.#entries)));
  }

  async refresh(): Promise<void> {
    const [changes, storage] = [this.#changes, this.storage];
    const files = await storage.list();
    // A listing that a write overtook would bring the old revision back.
    if (changes !== this.#changes || storage !== this.storage) return this.refresh();
    const entries = files.map((file) => {
      const known = this.#entries.get(file.path);
      return known?.file.revision === file.revision && known.file.text === file.text
        ? known
        : new Entry(file);
    });
    const isSame =
      entries.length === this.#entries.size &&
      entries.every((entry) => this.#entries.get(entry.path) === entry);
    if (this.isLoaded && isSame) return;
    this.isLoaded = true;
    this.#entries = new Map(entries.map((entry) => [entry.path, entry]));
    this.#changed();
  }

  async write(path: string, text: string, revision: string | null): Promise<Entry | "conflict"> {
    const file = await this.storage.write(path, text, revision);
    if (file === "conflict") return file;
    const entry = new Entry(file);
    this.#entries.set(path, entry);
    this.#changed();
    return entry;
  }

  /** Stores a new file at `wanted`, or at the nearest free name. */
  async create(wanted: string, text: string): Promise<Entry> {
    // Some file systems ignore letter case.
    const taken = new Set([IMPORTED_TOOLS, ...this.#entries.keys()].map((path) => path.toLowerCase()));
    for (let count = 1, refusals = 0; refusals < MOST_TAKEN_NAMES; count++) {
      const path = numbered(wanted, count);
      if (taken.has(path.toLowerCase())) continue;
      const entry = await this.write(path, text, null);
      if (entry !== "conflict") return entry;
      refusals++;
    }
    throw new Error(`The store takes no new file named like ${wanted}.`);
  }

  async remove({ path, revision }: StoredFile): Promise<"removed" | "conflict"> {
    const outcome = await this.storage.remove(path, revision);
    if (outcome === "conflict") return outcome;
    this.#entries.delete(path);
    this.#changed();
    return outcome;
  }

  #changed(): void {
    this.#changes++;
    this.#catalog = undefined;
    this.#onChange();
  }
}
