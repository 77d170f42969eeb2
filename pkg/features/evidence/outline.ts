/** Arguments keyed by ids would make an outline grow without end. */
const MAX_NAMES = 1_000;
const MAX_DEPTH = 8;

interface Place {
  keys?: Map<string, Place>;
  item?: Place;
}

/** Every argument that a tool's calls sent, without the values. All the items of a list are merged into one. */
export class ArgumentOutline {
  readonly #root: Place = { keys: new Map() };
  #names = 0;
  #inQuery: Set<string> | undefined;

  /** `url` is that of the request which the arguments were merged from. */
  add(args: unknown, url?: string): void {
    if (url !== undefined) {
      this.#inQuery ??= new Set();
      for (const name of new URLSearchParams(/^[^?#]*(\?[^#]*)/.exec(url)?.[1]).keys())
        if (this.#inQuery.size < MAX_NAMES) this.#inQuery.add(name);
    }
    if (!Array.isArray(args)) this.#enter(this.#root, args, 0);
  }

  /** The names in the requests' queries. Undefined when no call was a request. */
  get inQuery(): string[] | undefined {
    return this.#inQuery && [...this.#inQuery];
  }

  /** As JSON, with 0 for each argument that has nothing inside it. */
  get text(): string {
    return write(this.#root);
  }

  #enter(place: Place, value: unknown, depth: number): void {
    if (typeof value !== "object" || value === null || depth === MAX_DEPTH) return;
    if (Array.isArray(value)) {
      for (const item of value)
        if (typeof item === "object") this.#enter((place.item ??= {}), item, depth + 1);
      return;
    }
    for (const key of Object.keys(value)) {
      const inner = (value as Record<string, unknown>)[key];
      // Null is how a model leaves an option out.
      if (inner === null) continue;
      let next = place.keys?.get(key);
      if (!next && this.#names++ < MAX_NAMES) (place.keys ??= new Map()).set(key, (next = {}));
      if (next) this.#enter(next, inner, depth + 1);
    }
  }
}

function write({ keys, item }: Place): string {
  if (keys) return `{${Array.from(keys, ([key, inner]) => `${JSON.stringify(key)}:${write(inner)}`).join()}}`;
  const inside = item ? write(item) : "0";
  return inside === "0" ? "0" : `[${inside}]`;
}
