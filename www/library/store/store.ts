import { IMPORTED_TOOLS, type LibraryStorage, type StoredFile } from "../../../pkg/entries/authoring.js";
import { Catalog } from "./catalog.js";
import { Entry } from "./entry.js";
import { numbered } from "./paths.js";

/** A store may hold files that it does not list, and only a refused write reveals them. */
const MOST_TAKEN_NAMES = 50;

/** The host's storage, and the catalog of what it held when it was last read or written. */
export class Store {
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
