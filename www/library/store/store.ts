import { IMPORTED_TOOLS, type LibraryStorage, type StoredFile } from "../../../pkg/entries/authoring.js";
import { messageOf } from "../../base/attempt.js";
import { Catalog } from "./catalog.js";
import { Entry } from "./entry.js";
import { numbered } from "./paths.js";

/** How many names `create` tries. A store may hold files that it does not list, and only a refused write reveals them. */
const MOST_TAKEN_NAMES = 50;
const PATIENCE_SECONDS = 20;
/** A new storage object that arrives within this time of a listing is assumed to be caused by that listing. */
const ECHO_MS = 250;

/** Rejects if the storage takes too long. The work itself continues, and a late answer still updates the catalog. */
function inTime<Result>(work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void =>
      reject(new Error(`The store has not answered in ${PATIENCE_SECONDS} seconds.`));
    const timer = setTimeout(giveUp, PATIENCE_SECONDS * 1000);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Whether two plain objects have the very same members, as `{ ...storage }` has on every render. */
function isCopy(a: object, b: object): boolean {
  const members = Object.entries(a);
  return (
    [a, b].every((each) => Object.getPrototypeOf(each) === Object.prototype) &&
    members.length === Object.keys(b).length &&
    members.every(([key, value]) => Reflect.get(b, key) === value)
  );
}

/** The host's storage, and the catalog of what it held when it was last read or written. */
export class Store {
  isLoaded = false;
  /** Why the last listing failed. */
  failure = "";
  #storage: LibraryStorage;
  readonly #onChange: () => void;
  #entries = new Map<string, Entry>();
  #catalog: Catalog | undefined;
  #changes = 0;
  /** The paths at which a new file was asked for, with no answer. */
  readonly #creating = new Set<string>();
  #isSwitching = false;
  #echoesUntil = 0;

  constructor(storage: LibraryStorage, onChange: () => void) {
    this.#storage = storage;
    this.#onChange = onChange;
  }

  get catalog(): Catalog {
    return (this.#catalog ??= new Catalog(new Map(this.#entries)));
  }

  /**
   * Switches to another storage and lists it. A host may pass a new object on every render, and a listing may make the
   * host render, which would loop. So a storage with the same code is not listed if it arrives straight after a listing
   * that found no change.
   */
  async use(storage: LibraryStorage): Promise<void> {
    const previous = this.#storage;
    this.#storage = storage;
    const hasSameCode = String(storage.list) === String(previous.list);
    const isEcho = hasSameCode && (this.#isSwitching || performance.now() < this.#echoesUntil);
    if (isEcho || (storage !== previous && isCopy(storage, previous))) return;
    const changes = this.#changes;
    const failure = this.failure;
    this.#isSwitching = true;
    await this.refresh().catch(() => {
      // What is in the catalog came from another storage.
      if (this.isLoaded && String(this.#storage.list) === String(storage.list)) this.#show([], false);
    });
    this.#isSwitching = false;
    const isQuiet = changes === this.#changes && Boolean(failure) === Boolean(this.failure);
    this.#echoesUntil = isQuiet ? performance.now() + ECHO_MS : 0;
    if (!isQuiet && this.#storage !== storage && !isCopy(this.#storage, storage))
      await this.use(this.#storage);
  }

  async refresh(): Promise<void> {
    try {
      await inTime(this.#list());
    } catch (error) {
      this.failure = messageOf(error);
      throw error;
    } finally {
      this.#onChange();
    }
  }

  write(path: string, text: string, revision: string | null): Promise<Entry | "conflict"> {
    return inTime(this.#write(path, text, revision));
  }

  /** Stores a new file at `wanted`, or at the nearest free name. */
  async create(wanted: string, text: string): Promise<Entry> {
    // Some file systems ignore letter case.
    const taken = new Set([IMPORTED_TOOLS, ...this.#entries.keys()].map((path) => path.toLowerCase()));
    for (let count = 1, refusals = 0; refusals < MOST_TAKEN_NAMES; count++) {
      const path = numbered(wanted, count);
      if (taken.has(path.toLowerCase())) continue;
      const entry = await this.write(path, text, null).catch((error: unknown) => {
        this.#creating.add(path);
        throw error;
      });
      if (entry !== "conflict") return entry;
      refusals++;
    }
    throw new Error(`The store takes no new file named like ${wanted}.`);
  }

  /** Whether a file at `path` may be one that `create` made and then failed to report. */
  wasCreating(path: string): boolean {
    return this.#creating.has(path);
  }

  async remove({ path, revision }: StoredFile): Promise<"removed" | "conflict"> {
    const outcome = await inTime(this.#storage.remove(path, revision));
    if (outcome === "conflict") return outcome;
    this.#entries.delete(path);
    this.#changed();
    return outcome;
  }

  async #list(): Promise<void> {
    const changes = this.#changes;
    const storage = this.#storage;
    const files = await storage.list();
    // If a write finished during this listing, the listing may hold the old revision, so list again.
    if (changes !== this.#changes || String(storage.list) !== String(this.#storage.list)) return this.#list();
    this.failure = "";
    const entries = files.map((file) => {
      const known = this.#entries.get(file.path);
      return known?.file.revision === file.revision && known.file.text === file.text
        ? known
        : new Entry(file);
    });
    const isSame =
      entries.length === this.#entries.size &&
      entries.every((entry) => this.#entries.get(entry.path) === entry);
    if (!this.isLoaded || !isSame) this.#show(entries, true);
  }

  async #write(path: string, text: string, revision: string | null): Promise<Entry | "conflict"> {
    const before = this.#entries.get(path);
    const file = await this.#storage.write(path, text, revision);
    if (file === "conflict") return file;
    const entry = new Entry(file);
    const now = this.#entries.get(path);
    if (now === before) {
      this.#entries.set(path, entry);
      this.#changed();
    } else if (now?.file.revision !== file.revision) {
      // A listing or another write changed this entry meanwhile, and only the store knows which revision is the later.
      await this.refresh().catch(() => {});
    }
    return entry;
  }

  #show(entries: readonly Entry[], isLoaded: boolean): void {
    this.isLoaded = isLoaded;
    this.#entries = new Map(entries.map((entry) => [entry.path, entry]));
    this.#changed();
  }

  #changed(): void {
    this.#changes++;
    this.#catalog = undefined;
    this.#onChange();
  }
}
