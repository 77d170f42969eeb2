import {
  describeError,
  editJson,
  outline,
  scenarioErrors,
  setErrors,
  type StoredFile,
} from "../../../pkg/entries/authoring.js";
import { readJson } from "../../editor/state/place.js";
import { type Kind, nameIn } from "./entry.js";
import { fileNameFor } from "./paths.js";

const BLANK: Record<Kind, string> = {
  set: '{\n  "version": 1,\n  "name": "",\n  "tools": {}\n}\n',
  conversation: '{\n  "version": 1,\n  "scenario": "",\n  "sets": []\n}\n',
};

const NAME_FIELD: Record<Kind, string> = { set: "name", conversation: "scenario" };

export function renamed(kind: Kind, text: string, name: string): string {
  return editJson(text, [{ op: "set", pointer: `/${NAME_FIELD[kind]}`, json: JSON.stringify(name) }]);
}

/** A conversation's own set while it is edited, with the text around it. */
interface OwnSet {
  before: string;
  after: string;
  text: string;
}

/** A set or conversation that is open. */
export class Draft {
  readonly kind: Kind;
  text: string;
  /** The revision that a save replaces. Something new has none. */
  base: StoredFile | undefined;
  ownSet: OwnSet | undefined;
  /** The conversation that it was opened from, which Back returns to. */
  from: string | undefined;
  /** Definitions that came with it, in place of the library's. */
  tools: unknown;
  /** A call to show in Try it. */
  call: { tool: string; args: string } | undefined;
  /** Says where something unsaved came from. */
  note: string | undefined;
  #unchanged: string;

  constructor(kind: Kind, source: StoredFile | string = BLANK[kind]) {
    this.kind = kind;
    this.base = typeof source === "string" ? undefined : source;
    this.text = this.#unchanged = typeof source === "string" ? source : source.text;
  }

  get isDirty(): boolean {
    return this.text !== this.#unchanged;
  }

  get name(): string {
    return nameIn(this.text);
  }

  /** Where it is stored, or would be. */
  get path(): string {
    return this.base?.path ?? fileNameFor(this.name);
  }

  /** What would stop a test from loading it. */
  get errors(): string[] {
    if (this.kind === "set") return setErrors(this.text).map(describeError);
    // Text that is no set at all could still fit into the list around it, as a path or as nothing.
    const inOpenSet = this.ownSet ? setErrors(this.ownSet.text).map(describeError) : [];
    if (inOpenSet.length > 0) return inOpenSet;
    const root = readJson(this.text);
    const listed = [root, ...root.get("steps").items].flatMap((owner) => owner.get("sets").items);
    const inOwnSets = listed
      .filter(({ isContainer }) => isContainer)
      .flatMap((set) =>
        setErrors(set.source).map(({ message }) => `In the set “${set.get("name").typed}”: ${message}.`),
      );
    return [...scenarioErrors(this.text).map(describeError), ...inOwnSets];
  }

  get lacksOnlyName(): boolean {
    const name = readJson(this.text).get(NAME_FIELD[this.kind]).string;
    return name?.trim() === "" && this.errors.length === 1;
  }

  /** Typing may have gone on while the store worked, so `text` stays. */
  savedAs(file: StoredFile): void {
    this.base = file;
    this.#unchanged = file.text;
    this.note = undefined;
  }

  /** A "set" edit would lay the whole set out anew, so its text is cut out and put back as it is. */
  enterOwnSet(pointer: string): void {
    const text = outline(this.text, pointer, 0)?.source ?? "";
    const marker = JSON.stringify(crypto.getRandomValues(new Uint32Array(4)).join("-"));
    const [before = "", after = ""] = editJson(this.text, [{ op: "set", pointer, json: marker }]).split(
      marker,
    );
    this.ownSet = { before, after, text };
  }

  /** Takes the text of the editor on screen. */
  take(text: string): void {
    if (this.ownSet) this.ownSet.text = text;
    this.text = this.ownSet ? this.ownSet.before + text + this.ownSet.after : text;
  }
}
