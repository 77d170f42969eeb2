import { roughFields, type JsonEdit, resolvePath } from "../../../pkg/entries/authoring.js";
import { messageOf } from "../../base/attempt.js";
import { memoizeLast } from "../../base/memoize.js";
import { History } from "../../editor/state/history.js";
import { Outlines, type Place } from "../../editor/state/place.js";
import { Retyping } from "../../editor/state/retyping.js";
import type { Editable, EditOptions } from "../../editor/state/workspace.js";
import type { LibraryState } from "../state.js";
import type { Draft } from "../store/draft.js";
import type { Entry } from "../store/entry.js";

/** An item of a list of sets. */
export interface Listed {
  place: Place;
  name: string;
  tools: string[];
  /** For one from the library: its path there, and its file unless that is missing. */
  path?: string;
  entry?: Entry | undefined;
}

/** A conversation being edited. Its text is the draft's. */
export class Conversation implements Editable {
  readonly library: LibraryState;
  readonly draft: Draft;
  readonly history = new History<{ text: string }>();
  /** The `data-at` of what takes focus after the next render. */
  pendingFocus: string | undefined;
  announcement = "";
  /** Tools that got a row by hand, or had a policy: a row should not vanish under the pointer. */
  readonly keptRows = new Set<string>();
  /** By pointer: the response of a policy that was changed to another kind, in case it is changed back. */
  readonly setAside = new Map<string, string>();
  readonly #retyping = new Retyping();
  readonly #outlines = new Outlines();
  readonly #read = memoizeLast((text: string) => this.#outlines.read(text));
  #beforeOwnSet = { text: "", pointer: "" };

  constructor(library: LibraryState, draft: Draft) {
    this.library = library;
    this.draft = draft;
  }

  get root(): Place {
    return this.#read(this.draft.text);
  }

  /** The conversation's own list, then each step's. */
  get lists(): Place[] {
    return [this.root, ...this.root.get("steps").items].map((owner) => owner.get("sets"));
  }

  listed(list: Place): Listed[] {
    return list.items.map((place) => {
      if (place.string === undefined) {
        const tools = place.get("tools").members.map(({ key }) => key);
        return { place, name: place.get("name").typed.trim() || "Untitled set", tools };
      }
      const path = resolvePath(this.draft.path, place.string);
      const entry = this.library.catalog.get(path);
      return { place, path, entry, name: entry?.name ?? place.string, tools: entry?.tools ?? [] };
    });
  }

  textBefore(field: string): string | undefined {
    return this.#retyping.before(this.draft.text, field);
  }

  edit(edits: readonly JsonEdit[], { typing, unfinished, focus, say }: EditOptions = {}): void {
    if (this.draft.readOnly)
      return this.library.prompts.say(`That change was not made. ${this.draft.readOnly}`);
    let text: string;
    try {
      text = this.#retyping.apply(this.draft.text, edits, { typing, unfinished });
    } catch (error) {
      // One that came in a link may have anything where a list should be.
      return this.library.prompts.say(`That change was not made. ${messageOf(error)}`);
    }
    if (text !== this.draft.text) this.history.record({ text: this.draft.text }, typing);
    this.draft.text = text;
    this.pendingFocus = focus;
    this.announcement = say ?? "";
    this.library.update();
  }

  travel(direction: "undo" | "redo"): void {
    this.draft.text = this.history[direction](this.draft.text)?.text ?? this.draft.text;
    this.library.update();
  }

  enterOwnSet(pointer: string): void {
    this.#beforeOwnSet = { text: this.draft.text, pointer };
    this.draft.enterOwnSet(pointer);
    this.library.update();
  }

  /** All that was done to the set becomes one step of the conversation's history. */
  leaveOwnSet(): void {
    const typed = this.draft.ownSet?.text ?? "";
    // The conversation could not be drawn, and there would be no way back in.
    if (!typed.trimStart().startsWith("{") || !roughFields(typed))
      return this.library.prompts.say("This set is not a JSON object yet. Finish it, or undo.");
    const { text, pointer } = this.#beforeOwnSet;
    if (text !== this.draft.text) this.history.record({ text }, undefined);
    this.draft.ownSet = undefined;
    this.pendingFocus = pointer;
    this.library.update();
  }
}
