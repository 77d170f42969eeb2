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
import { type Link, linksIn, toolsLinkIn } from "../store/entry.js";
import { fileNameOf } from "../store/paths.js";
import { importTools } from "./agent-tools.js";
import { chooseFiles, type Incoming, readIncoming } from "./incoming.js";

function allLinks({ text, path }: Incoming): Link[] {
  const tools = toolsLinkIn(text, path);
  return [...linksIn(text, path), ...(tools ? [tools] : [])];
}

/** Adds files to the library. It never replaces one: a name that is taken gets a number. */
class Import {
  readonly added = { set: 0, conversation: 0 };
  readonly notes: string[] = [];
  readonly #library: LibraryState;
  /** Where each incoming file ended up. */
  readonly #placed = new Map<Incoming, string>();
  readonly #known: Map<string, string>;

  constructor(library: LibraryState) {
    this.#library = library;
    this.#known = new Map(library.catalog.all.map(({ path, file }) => [file.text, path]));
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
      if (named.has(file)) await this.#place(file, file.text);
      else this.notes.push(await importTools(this.#library, file.text));
    }
    for (const file of conversations) await this.#place(file, this.#relinked(file), "conversation");
  }

  async #place(file: Incoming, text: string, kind?: "set" | "conversation"): Promise<void> {
    const isHere = this.#library.catalog.get(file.path)?.file.text === text;
    // The same words in another folder would name other sets.
    const twin = isHere ? file.path : kind === "conversation" ? undefined : this.#known.get(text);
    const path = twin ?? (await this.#library.store.create(file.path, text)).path;
    this.#placed.set(file, path);
    if (twin !== undefined) return void this.notes.push(`${file.path} is already in the library.`);
    if (path !== file.path)
      this.notes.push(`${file.path} was stored as ${path}, because that name is taken.`);
    if (kind) this.added[kind]++;
  }

  #relinked(conversation: Incoming): string {
    const edits = allLinks(conversation).flatMap((link): JsonEdit[] => {
      const source = sourceOf(link, [...this.#placed.keys()]);
      const path = (source && this.#placed.get(source)) ?? link.path;
      if (!this.#library.catalog.get(path)) {
        this.notes.push(
          `${conversation.path} uses ${link.path}, which is not in the library. Import that file too.`,
        );
      }
      const json = JSON.stringify(referenceTo(conversation.path, path));
      return path === link.path ? [] : [{ op: "set", pointer: link.pointer, json }];
    });
    return editJson(conversation.text, edits);
  }
}

/** A browser does not tell which folder a chosen file came from, so its name alone has to do. */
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
