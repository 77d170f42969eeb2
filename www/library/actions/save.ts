import { html } from "lit";
import { bulleted } from "../prompts.js";
import type { LibraryState } from "../state.js";
import { Draft, renamed } from "../store/draft.js";
import { nameIn } from "../store/entry.js";
import { fileNameFor, folderOf } from "../store/paths.js";
import { exportDraft } from "./export.js";

/** Resolves to whether the draft is now stored. If it is not, the user has been told why. */
export function save(library: LibraryState, draft: Draft): Promise<boolean> {
  return (library.saving ??= saveNow(library, draft).finally(() => {
    library.saving = undefined;
    library.update();
  }));
}

async function saveNow(library: LibraryState, draft: Draft): Promise<boolean> {
  if (draft.base && !draft.isDirty) return true;
  if (!(await isLoadable(library, draft))) return false;
  const { base, text, path } = draft;
  const saved = await library.attempt("It was not saved", () =>
    base ? library.store.write(path, text, base.revision) : library.store.create(path, text),
  );
  if (saved === undefined) return false;
  if (saved === "conflict") return settleConflict(library, draft);
  draft.savedAs(saved.file);
  library.prompts.say(base ? "Saved" : `Saved as ${saved.path}`);
  return true;
}

async function isLoadable(library: LibraryState, draft: Draft): Promise<boolean> {
  const { errors } = draft;
  if (errors.length === 0) return true;
  const isNameless = draft.lacksOnlyName;
  const choice = await library.prompts.ask({
    title: isNameless ? `This ${draft.kind} needs a name` : "Fix the errors before saving",
    body: isNameless
      ? html`<p>Type one at the top, then save again.</p>`
      : html`<p>A test could not load this ${draft.kind} as it stands.</p>
          ${bulleted(errors)}`,
    dismiss: "Keep editing",
    choices: isNameless ? [] : [{ label: "Export the draft", value: "export" }],
  });
  if (choice === "export") exportDraft(draft);
  return false;
}

async function settleConflict(library: LibraryState, draft: Draft): Promise<boolean> {
  await library.refresh();
  const theirs = library.catalog.get(draft.path);
  const choice = await library.prompts.ask({
    title: `This ${draft.kind} was ${theirs ? "changed" : "deleted"} elsewhere`,
    body: html`<p>
        <code>${draft.path}</code> is no longer as it was when you opened it, so your changes were not saved.
      </p>
      <p>
        ${theirs ? "Keep both by saving yours as a copy, or reload it and lose your changes." : "You can still save your draft."}
      </p>`,
    dismiss: "Keep my draft open",
    choices: theirs
      ? [
          { label: "Reload", value: "reload", look: "danger" },
          { label: "Save as a copy", value: "copy", look: "primary" },
        ]
      : [{ label: "Save it again", value: "restore", look: "primary" }],
  });
  if (choice === "reload") await reload(library, draft);
  if (choice !== "copy" && choice !== "restore") return false;
  const text = choice === "copy" ? renamed(draft.kind, draft.text, `${draft.name} (copy)`) : draft.text;
  const path = choice === "copy" ? folderOf(draft.path) + fileNameFor(nameIn(text)) : draft.path;
  const saved = await library.attempt("It was not saved", () => library.store.create(path, text));
  if (!saved) return false;
  library.show(new Draft(draft.kind, saved.file));
  library.prompts.say(`Saved as ${saved.path}`);
  return true;
}

/** Shows the stored file in place of the draft. The draft stays if that file cannot be opened. */
export async function reload(library: LibraryState, draft: Draft): Promise<void> {
  await library.refresh();
  const entry = library.catalog.get(draft.path);
  if (entry) await library.open(entry, draft.from);
}

/** Asks what to do with unsaved changes, if there are any. */
export async function mayLeave(library: LibraryState): Promise<boolean> {
  await library.saving;
  const { draft } = library;
  if (!draft?.isDirty) return true;
  const choice = await library.prompts.ask({
    title: "Save your changes?",
    body: html`<p>
      ${draft.name === "" ? `This ${draft.kind}` : `“${draft.name}”`} has changes that are not saved.
    </p>`,
    dismiss: "Keep editing",
    choices: [
      { label: "Discard changes", value: "discard", look: "danger" },
      { label: "Save", value: "save", look: "primary" },
    ],
  });
  // Typing may have gone on while the store worked.
  return choice === "discard" || (choice === "save" && (await save(library, draft)) && mayLeave(library));
}

export async function goBack(library: LibraryState): Promise<void> {
  const from = library.draft?.from;
  if (!(await mayLeave(library))) return;
  const conversation = from === undefined ? undefined : library.catalog.get(from);
  if (conversation?.isValid) await library.open(conversation);
  else library.show(undefined);
  await library.refresh();
}

/** Opens a stored file as it is now. Back then returns to `from`, if that is stored. */
export async function goTo(library: LibraryState, path: string, from?: Draft): Promise<void> {
  // Asking comes last, or what is typed while a slow store is read would be dropped.
  await library.refresh();
  if (!(await mayLeave(library))) return;
  const entry = library.catalog.get(path);
  if (entry) await library.open(entry, from?.base?.path);
  else library.prompts.say(`${path} is no longer in the library.`);
}
