import { IMPORTED_TOOLS } from "../../../pkg/entries/authoring.js";
import type { Entry, Link } from "./entry.js";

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
