// Keeps edits small, so that changing one value changes one line of the file, however the user typed it.

import { editJson, type JsonEdit } from "../../../pkg/entries/authoring.js";
import type { Place } from "./place.js";

export interface Keystroke {
  /** The field being typed in. */
  typing?: string | undefined;
  /** The field is empty or half typed, and the text holds a stand-in for its value. */
  unfinished?: boolean | undefined;
}

/**
 * An emptied field is removed from the text, and half-typed JSON is stored as a string. Both lose the value's position
 * and layout. So the keystroke that completes such a field is applied to the text as it was before.
 */
export class Retyping {
  #paused: { field: string | undefined; before: string; now: string } | undefined;
  readonly #edit: typeof editJson;

  constructor(edit: typeof editJson = editJson) {
    this.#edit = edit;
  }

  /** The text from before `field` became unfinished, if nothing else has changed since. */
  before(text: string, field: string | undefined): string | undefined {
    const paused = this.#paused;
    return paused && paused.field === field && paused.now === text ? paused.before : undefined;
  }

  apply(text: string, edits: readonly JsonEdit[], { typing, unfinished }: Keystroke): string {
    const before = this.before(text, typing) ?? text;
    const now = this.#edit(unfinished ? text : before, edits);
    this.#paused = unfinished ? { field: typing, before, now } : undefined;
    return now;
  }
}

/** Each edit reads the whole text again, so past this many the value is replaced as a whole. */
const MOST_EDITS = 20;

/** Edits that turn the value at `from` into that of `to`, and leave the parts that the two share as written. */
export function changesBetween(from: Place, to: Place): JsonEdit[] {
  if (isSame(from, to)) return [];
  const hasParts = from.kind === to.kind && from.children.length > 0 && to.children.length > 0;
  const edits = hasParts && (from.kind === "array" ? itemChanges(from, to) : memberChanges(from, to));
  return edits && edits.length <= MOST_EDITS ? edits : [from.set(to.source)];
}

const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g;

function isSame(a: Place, b: Place): boolean {
  return a.source.replace(STRING_OR_SPACE, "$1") === b.source.replace(STRING_OR_SPACE, "$1");
}

function itemChanges(from: Place, to: Place): JsonEdit[] {
  const old = [...from.items];
  const wanted = [...to.items];
  while (old.length > 0 && wanted.length > 0 && isSame(old.at(-1) as Place, wanted.at(-1) as Place)) {
    old.pop();
    wanted.pop();
  }
  const changed = wanted.flatMap((item, index) =>
    old[index] ? changesBetween(old[index], item) : from.insert(item.source, index),
  );
  const surplus = old.slice(wanted.length).toReversed();
  return [...changed, ...surplus.map((item) => item.remove())];
}

function memberChanges(from: Place, to: Place): JsonEdit[] | undefined {
  const old = from.members;
  const wanted = to.members;
  const oldKeys = new Set(old.map(({ key }) => key));
  const keys = new Set(wanted.map(({ key }) => key));
  const kept = old.filter(({ key }) => keys.has(key));
  const isInOrder = wanted
    .filter(({ key }) => oldKeys.has(key))
    .every(({ key }, at) => kept[at]?.key === key);
  // A pointer cannot tell two members of one name apart.
  if (!isInOrder || oldKeys.size < old.length || keys.size < wanted.length) return undefined;
  const gone = old.filter(({ key }) => !keys.has(key));
  const added = wanted.filter(({ key }) => !oldKeys.has(key));
  if (gone.length + added.length > MOST_EDITS || kept.length === 0) return undefined;
  const changed = wanted.flatMap(({ key, source }, index) =>
    oldKeys.has(key)
      ? changesBetween(kept.shift() as Place, wanted[index] as Place)
      : [from.get(key).set(source), from.get(key).move(index)],
  );
  return [...gone.map((member) => member.remove()), ...changed];
}
