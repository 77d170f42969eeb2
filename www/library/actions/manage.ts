// Duplicating, deleting and exporting stored files, and showing where a set is used.

import { html, nothing, type TemplateResult } from "lit";
import { editJson, glance, plural } from "../../../pkg/entries/authoring.js";
import { icon, type MenuItem } from "../../ui/index.js";
import type { Desk } from "../desk.js";
import { renamed } from "../store/draft.js";
import type { Entry } from "../store/entry.js";
import { fileNameFor, fileNameOf, folderOf } from "../store/paths.js";
import type { Use } from "../store/shelf.js";
import { exportFile, selfContained } from "./export.js";
import { goTo, mayLeave } from "./save.js";

export function duplicate(desk: Desk, { kind, name, path, file }: Entry): Promise<Entry | undefined> {
  const names = new Set(desk.catalog.all.map((entry) => entry.name));
  let copyName = `${name} (copy)`;
  for (let count = 2; names.has(copyName); count++) copyName = `${name} (copy ${count})`;
  return desk.attempt("It was not duplicated", async () => {
    // It stays in the same folder, where the paths in a conversation still hold.
    const copy = await desk.shelf.create(
      folderOf(path) + fileNameFor(copyName),
      renamed(kind, file.text, copyName),
    );
    desk.prompts.say(`Created “${copyName}”`);
    return copy;
  });
}

export async function duplicateOpen(desk: Desk, path: string): Promise<void> {
  if (!(await mayLeave(desk))) return;
  const entry = desk.catalog.get(path);
  const copy = entry && (await duplicate(desk, entry));
  if (copy) await desk.open(copy);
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

export async function showUses(desk: Desk, path: string): Promise<void> {
  const uses = desk.catalog.usesOf(path);
  const chosen = await desk.prompts.ask<string>({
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
  if (chosen !== undefined) await goTo(desk, chosen);
}

/** A conversation that is not JSON at the moment has no links to follow. */
function possibleUses({ catalog }: Desk, { path }: Entry): TemplateResult[] {
  return catalog.all
    .filter(({ file }) => file.text.includes(`${fileNameOf(path)}"`) && !glance(file.text))
    .map(
      (other) =>
        html`<p class="notice warn">
          ${icon("alert")}${other.path} may use it, but has errors and is left as it is.
        </p>`,
    );
}

function confirmDeletion(desk: Desk, entry: Entry, uses: Use[], isAgain: boolean): Promise<true | undefined> {
  const noteOn = ({ conversation }: Use) =>
    conversation.isValid ? nothing : ". It has errors, and is left as it is.";
  return desk.prompts.ask({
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
      ${possibleUses(desk, entry)}
      <p>
        <code>${entry.path}</code> is deleted for good.
        ${entry.kind === "conversation" ? "Its own sets go with it. Those from the library stay." : nothing}
      </p>`,
    choices: [
      { label: uses.length === 0 ? "Delete" : "Detach and delete", value: true, look: "primary danger" },
    ],
  });
}

/** Detaches first, so that stopping half way leaves no conversation naming a file that is gone. */
async function detachAndRemove({ shelf }: Desk, entry: Entry, uses: Use[]): Promise<"removed" | "conflict"> {
  await shelf.refresh();
  const usesNow = shelf.catalog.usesOf(entry.path);
  const isAsShown =
    usesNow.length === uses.length && usesNow.every((use, at) => use.conversation === uses[at]?.conversation);
  if (shelf.catalog.get(entry.path) !== entry || !isAsShown) return "conflict";
  for (const { conversation, links } of uses.filter((use) => use.conversation.isValid)) {
    const { path, text, revision } = conversation.file;
    const edits = links.toReversed().map(({ pointer }) => ({ op: "remove", pointer }) as const);
    if ((await shelf.write(path, editJson(text, edits), revision)) === "conflict") return "conflict";
  }
  return shelf.remove(entry.file);
}

async function remove(desk: Desk, path: string, isAgain = false): Promise<void> {
  await desk.refresh();
  const entry = desk.catalog.get(path);
  if (!entry) return desk.prompts.say(`${path} is no longer in the library.`);
  const uses = desk.catalog.usesOf(path);
  if (!(await confirmDeletion(desk, entry, uses, isAgain))) return;
  const outcome = await desk.attempt("It was not deleted", () => detachAndRemove(desk, entry, uses));
  if (outcome === "conflict") return remove(desk, path, true);
  if (outcome === "removed") desk.prompts.say(`Deleted “${entry.name}”`);
}

/** `read` gives the text when an item is chosen, because a draft's keeps changing. */
export function exportItems(
  desk: Desk,
  kind: Entry["kind"],
  read: () => { path: string; text: string },
): MenuItem[] {
  const asItIs: MenuItem = {
    label: "Export",
    icon: "download",
    run: () => exportFile(read().path, read().text),
  };
  if (kind === "set") return [asItIs];
  const withSets = async (): Promise<void> => {
    const { path, text } = read();
    exportFile(path, selfContained(desk.catalog, path, text));
  };
  return [
    {
      label: "Export with its sets",
      hint: "One file that loads by itself",
      icon: "download",
      run: () => void desk.attempt("It was not exported", withSets),
    },
    { ...asItIs, label: "Export this file only", hint: "It names the library's sets by path" },
  ];
}

export function menuItemsOf(desk: Desk, entry: Entry): MenuItem[] {
  const open = (): void => void goTo(desk, entry.path);
  if (!entry.isValid) {
    const exports = entry.file.error ? [] : exportItems(desk, "set", () => entry.file);
    return [{ label: "Show errors", icon: "error", run: open }, ...exports];
  }
  return [
    { label: "Edit", icon: "edit", run: open },
    { label: "Duplicate", icon: "copy", run: () => void duplicate(desk, entry) },
    ...exportItems(desk, entry.kind, () => entry.file),
    { label: "Delete", icon: "trash", danger: true, run: () => void remove(desk, entry.path) },
  ];
}
