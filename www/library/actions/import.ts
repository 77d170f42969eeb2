import { html, nothing } from "lit";
import {
  describeError,
  editJson,
  fileErrors,
  isScenario,
  isToolsFile,
  type JsonEdit,
  plural,
  referenceTo,
} from "../../../pkg/entries/authoring.js";
import { bulleted } from "../prompts.js";
import type { LibraryState } from "../state.js";
import { allLinks, type Link } from "../store/entry.js";
import { fileNameOf, folderOf } from "../store/paths.js";
import { importTools } from "./agent-tools.js";
import { chooseFiles, type Incoming, readIncoming } from "./incoming.js";

const isOutside = (path: string): boolean => /^(\.\.)?\//.test(path);

/** Adds files to the library. It never replaces one: a name that is taken gets a number. */
class Import {
  readonly added = { set: 0, conversation: 0 };
  readonly notes: string[] = [];
  readonly #library: LibraryState;
  /** Where each incoming file ended up. */
  readonly #placed = new Map<Incoming, string>();
  /** The paths that stored conversations name, and at which the library has no file. */
  readonly #missing: string[];

  constructor(library: LibraryState) {
    const { catalog } = library;
    this.#library = library;
    this.#missing = catalog.conversations
      .flatMap(({ file }) => allLinks(file).map(({ path }) => path))
      .filter((path) => !catalog.get(path) && !isOutside(path));
  }

  async run(files: Incoming[]): Promise<void> {
    const sets: Incoming[] = [];
    const conversations: Incoming[] = [];
    const definitions: Incoming[] = [];
    for (const file of files) {
      const errors = file.error ? [file.error] : fileErrors(file.text).map(describeError);
      if (errors.length === 0) (isScenario(file.text) ? conversations : sets).push(file);
      else if (isToolsFile(file.text)) definitions.push(file);
      else this.notes.push(...errors.map((error) => `${file.path} was not imported. ${error}`));
    }
    const named = new Set(conversations.flatMap(allLinks).map((link) => sourceOf(link, definitions)));
    for (const file of sets) await this.#place(file, file.text, "set");
    for (const file of definitions) {
      if (named.has(file) || this.#missedAt(file)) await this.#place(file, file.text);
      else this.notes.push(await importTools(this.#library, file.text));
    }
    for (const file of conversations) await this.#place(file, this.#relinked(file), "conversation");
  }

  /** The path at which a stored conversation expects this file, if the library has no file there. */
  #missedAt({ path }: Incoming): string | undefined {
    const missing = this.#missing.filter((each) => !this.#library.catalog.get(each));
    return missing.find((each) => each === path) ?? missing.find((each) => fileNameOf(each) === path);
  }

  async #place(file: Incoming, text: string, kind?: "set" | "conversation"): Promise<void> {
    const library = this.#library;
    const missedAt = kind === "conversation" ? undefined : this.#missedAt(file);
    // A conversation's paths are relative, so the same text in another folder is not the same conversation.
    const twins = library.catalog.all.filter(
      (entry) =>
        entry.file.text === text && (kind !== "conversation" || folderOf(entry.path) === folderOf(file.path)),
    );
    const twin = missedAt ? undefined : (twins.find(({ path }) => path === file.path) ?? twins[0]);
    if (twin) {
      this.#placed.set(file, twin.path);
      return void this.notes.push(`${file.path} is already in the library.`);
    }
    const wanted = missedAt ?? file.path;
    // If the name is taken, the file will get a new name that no conversation uses, so check it against its folder
    // alone.
    const path = library.catalog.get(wanted) ? folderOf(wanted) : wanted;
    const conflicts = kind ? library.conflictsOf({ kind, path, text }) : [];
    if (conflicts.length > 0)
      return void this.notes.push(...conflicts.map((each) => `${file.path} was not imported. ${each}`));
    const stored = await library.store.create(wanted, text);
    this.#placed.set(file, stored.path);
    if (stored.path !== file.path) {
      const reason = stored.path === missedAt ? "a conversation names it there" : "that name is taken";
      this.notes.push(`${file.path} was stored as ${stored.path}, because ${reason}.`);
    }
    if (kind) this.added[kind]++;
  }

  #relinked(conversation: Incoming): string {
    const edits = allLinks(conversation).flatMap((link): JsonEdit[] => {
      const source = sourceOf(link, [...this.#placed.keys()]);
      // No file can ever be imported to a path outside the library.
      const path =
        (source && this.#placed.get(source)) ?? (isOutside(link.path) ? fileNameOf(link.path) : link.path);
      if (!source && path !== link.path)
        this.notes.push(
          `${conversation.path} named ${link.path}, outside the library, and now names ${path}.`,
        );
      if (!this.#library.catalog.get(path)) {
        this.notes.push(
          `${conversation.path} uses ${path}, which is not in the library. Import that file too.`,
        );
      }
      const json = JSON.stringify(referenceTo(conversation.path, path));
      return path === link.path ? [] : [{ op: "set", pointer: link.pointer, json }];
    });
    return editJson(conversation.text, edits);
  }
}

/** The imported file that a link refers to. A browser hides a chosen file's folder, so the file name alone may match. */
function sourceOf({ path }: Link, files: readonly Incoming[]): Incoming | undefined {
  return files.find((file) => file.path === path) ?? files.find((file) => file.path === fileNameOf(path));
}

export async function importFiles(library: LibraryState, dropped?: File[]): Promise<void> {
  const files = dropped ?? (await chooseFiles({ accept: ".json,.zip", multiple: true }));
  if (files.length === 0) return;
  await library.refresh();
  const work = new Import(library);
  const incoming = (await Promise.all(files.map(readIncoming))).flat();
  await library.attempt("Not everything was imported", () => work.run(incoming));
  const counts = Object.entries(work.added).flatMap(([kind, count]) =>
    count > 0 ? plural(count, kind) : [],
  );
  const summary = `Imported ${counts.join(" and ")}`;
  if (counts.length > 0)
    library.tab = work.added.conversation > 0 && work.added.set === 0 ? "conversation" : "set";
  if (work.notes.length === 0) return library.prompts.say(counts.length > 0 ? summary : "");
  await library.prompts.ask({
    title: "Import",
    body: html`${counts.length > 0 ? html`<p>${summary}.</p>` : nothing}${bulleted([...new Set(work.notes)])}`,
    dismiss: "Close",
    wide: true,
  });
}
