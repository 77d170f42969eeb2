// Duplicating, deleting and exporting stored files, and showing where a set is used.

import { html, nothing, type TemplateResult } from "lit";
import { editJson, plural, roughFields, type StoredFile } from "../../../pkg/entries/authoring.js";
import { messageOf } from "../../base/attempt.js";
import { icon, type MenuItem } from "../../ui/index.js";
import { exportFile, selfContained, storedText } from "../export.js";
import type { LibraryState } from "../state.js";
import type { Use } from "../store/catalog.js";
import { renamed } from "../store/draft.js";
import type { Entry } from "../store/entry.js";
import { fileNameFor, fileNameOf, folderOf } from "../store/paths.js";
import { goTo, mayLeave } from "./save.js";

export function duplicate(
  library: LibraryState,
  { kind, name, path, file }: Entry,
): Promise<Entry | undefined> {
  const names = new Set(library.catalog.all.map((entry) => entry.name));
  let copyName = `${name} (copy)`;
  for (let count = 2; names.has(copyName); count++) copyName = `${name} (copy ${count})`;
  return library.attempt("It was not duplicated", async () => {
    // The copy stays in the same folder, so that a conversation's relative paths still resolve.
    const copy = await library.store.create(
      folderOf(path) + fileNameFor(copyName),
      renamed(kind, file.text, copyName),
    );
    library.prompts.say(`Created “${copyName}”`);
    return copy;
  });
}

export async function duplicateOpen(library: LibraryState, path: string): Promise<void> {
  if (!(await mayLeave(library))) return;
  const { draft } = library;
  const given = draft?.text;
  const entry = library.catalog.get(path);
  const copy = entry && (await duplicate(library, entry));
  if (copy && library.draft === draft && (await mayLeave(library, given))) await library.open(copy);
}

function placesOf({ links }: Use): string {
  const places = links.map(({ step }) => (step === undefined ? "the whole conversation" : `step “${step}”`));
  return `In ${new Intl.ListFormat("en").format(new Set(places))}`;
}

function useSummary(use: Use, note: string | typeof nothing = nothing): TemplateResult {
  return html`${icon("chat")}
    <span class="grow"
      ><strong>${use.conversation.name}</strong> <small>${placesOf(use)}${note}</small></span
    >`;
}

export async function showUses(library: LibraryState, path: string): Promise<void> {
  const uses = library.catalog.usesOf(path);
  const chosen = await library.prompts.ask<string>({
    title: `Used in ${plural(uses.length, "conversation")}`,
    body: (answer) =>
      uses.length === 0
        ? html`<p>No conversation uses this set yet. Add it to one under Conversations.</p>`
        : html`<ul class="bare-list picks">
            ${uses.map(
              (use) =>
                html`<li>
                  <button type="button" @click=${(event: Event) => answer(use.conversation.path, event)}>
                    ${useSummary(use)}${icon("chevron-right")}
                  </button>
                </li>`,
            )}
          </ul>`,
    dismiss: "Close",
  });
  if (chosen !== undefined) await goTo(library, chosen);
}

/** Warnings for files that mention the set but are not valid JSON, so that their links cannot be read. */
function possibleUses({ catalog }: LibraryState, { path }: Entry): TemplateResult[] {
  return catalog.all
    .filter(({ file }) => file.text.includes(`${fileNameOf(path)}"`) && !roughFields(file.text))
    .map(
      (other) =>
        html`<p class="notice warn">
          ${icon("alert")}${other.path} may use it, but has errors and is left as it is.
        </p>`,
    );
}

function confirmDeletion(
  library: LibraryState,
  entry: Entry,
  uses: Use[],
  isAgain: boolean,
): Promise<true | undefined> {
  const noteOn = ({ conversation }: Use) =>
    conversation.isChangeable
      ? nothing
      : `. It ${conversation.isValid ? "is read-only" : "has errors"}, and is left as it is.`;
  return library.prompts.ask({
    title: `Delete “${entry.name}”?`,
    body: html`${isAgain ? html`<p class="notice warn">${icon("alert")}Something changed in the meantime. Please look again.</p>` : nothing}
      ${
        uses.length === 0
          ? nothing
          : html`<p>
                It is used in ${plural(uses.length, "conversation")}, and will be detached there first.
              </p>
              <ul class="bare-list picks">
                ${uses.map((use) => html`<li><div>${useSummary(use, noteOn(use))}</div></li>`)}
              </ul>`
      }
      ${possibleUses(library, entry)}
      <p>
        <code>${entry.path}</code> is deleted for good.
        ${entry.kind === "conversation" ? "Its own sets go with it. Those from the library stay." : nothing}
      </p>`,
    choices: [
      { label: uses.length === 0 ? "Delete" : "Detach and delete", value: true, look: "primary danger" },
    ],
  });
}

/**
 * Restores the set to the conversations that it was removed from. Resolves to the names of any that were not restored.
 */
async function reattach({ store }: LibraryState, detached: ReadonlyMap<Entry, Entry>): Promise<string[]> {
  const lost: string[] = [];
  for (const [before, after] of detached) {
    const outcome = await store
      .write(before.path, before.file.text, after.file.revision)
      .catch(() => "conflict");
    if (outcome === "conflict") lost.push(`“${before.name}”`);
  }
  return lost;
}

/** Removes the set from its conversations and then deletes it. If the deletion fails, the conversations are restored. */
async function detachAndRemove(
  library: LibraryState,
  entry: Entry,
  uses: Use[],
): Promise<"removed" | "conflict"> {
  const { store } = library;
  await store.refresh();
  const usesNow = store.catalog.usesOf(entry.path);
  const isAsShown =
    usesNow.length === uses.length && usesNow.every((use, at) => use.conversation === uses[at]?.conversation);
  if (store.catalog.get(entry.path) !== entry || !isAsShown) return "conflict";
  const detached = new Map<Entry, Entry>();
  async function work(): Promise<"removed" | "conflict"> {
    for (const { conversation, links } of uses.filter((use) => use.conversation.isChangeable)) {
      const { path, text, revision } = conversation.file;
      const edits = links.toReversed().map(({ pointer }) => ({ op: "remove", pointer }) as const);
      const written = await store.write(path, editJson(text, edits), revision);
      if (written === "conflict") return written;
      detached.set(conversation, written);
    }
    return store.remove(entry.file);
  }
  const outcome = await work().catch((error: unknown) => ({ error }));
  if (outcome === "removed") return outcome;
  const lost = await reattach(library, detached);
  if (lost.length > 0) {
    const cause = outcome === "conflict" ? "Something changed in the meantime." : messageOf(outcome.error);
    throw new Error(`${cause} It was already detached from ${lost.join(", ")}, and could not be put back.`);
  }
  if (outcome === "conflict") return outcome;
  throw outcome.error;
}

async function remove(library: LibraryState, path: string, isAgain = false): Promise<void> {
  await library.refresh();
  const entry = library.catalog.get(path);
  if (!entry) return library.prompts.say(`${path} is no longer in the library.`);
  const uses = library.catalog.usesOf(path);
  if (!(await confirmDeletion(library, entry, uses, isAgain))) return;
  const outcome = await library.attempt("It was not deleted", () => detachAndRemove(library, entry, uses));
  if (outcome === "conflict") return remove(library, path, true);
  if (outcome === "removed") library.prompts.say(`Deleted “${entry.name}”`);
}

/** The export items of a menu. `read` is called only when an item is chosen, because a draft's text keeps changing. */
export function exportItems(
  library: LibraryState,
  kind: Entry["kind"],
  read: () => Pick<StoredFile, "path" | "text" | "readOnly">,
): MenuItem[] {
  const asItIs: MenuItem = {
    label: "Export",
    icon: "download",
    run: () => exportFile(read().path, storedText(read())),
  };
  if (kind === "set") return [asItIs];
  const withSets = async (): Promise<void> => {
    const { path, text } = read();
    const whole = selfContained(library.catalog, path, text, library.toolsFor(kind, path, text).source);
    exportFile(path.replace(/\.ya?ml$/i, ".json"), whole);
  };
  return [
    {
      label: "Export with its sets",
      hint: "One file that loads by itself",
      icon: "download",
      run: () => void library.attempt("It was not exported", withSets),
    },
    { ...asItIs, label: "Export this file only", hint: "It names the library's sets by path" },
  ];
}

export function menuItemsOf(library: LibraryState, entry: Entry): MenuItem[] {
  const open = (): void => void goTo(library, entry.path);
  if (!entry.isValid) {
    const exports = entry.file.error ? [] : exportItems(library, "set", () => entry.file);
    return [{ label: "Show errors", icon: "error", run: open }, ...exports];
  }
  const { readOnly } = entry.file;
  return [
    { label: readOnly ? "View" : "Edit", icon: readOnly ? "lock" : "edit", run: open },
    { label: "Duplicate", icon: "copy", run: () => void duplicate(library, entry) },
    ...exportItems(library, entry.kind, () => entry.file),
    {
      label: "Delete",
      icon: "trash",
      danger: true,
      disabled: readOnly !== undefined,
      run: () => void remove(library, entry.path),
    },
  ];
}
