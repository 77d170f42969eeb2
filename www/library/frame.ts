// What the library puts around an open set or conversation.

import { html, nothing } from "lit";
import { plural } from "../../pkg/entries/authoring.js";
import { button } from "../editor/controls/buttons.js";
import { icon, menu, type MenuItem } from "../ui/index.js";
import { duplicateOpen, exportItems, showUses } from "./actions/manage.js";
import { reload, save } from "./actions/save.js";
import type { LibraryState } from "./state.js";
import type { Draft } from "./store/draft.js";

export interface Frame {
  start: unknown;
  actions: unknown;
  notice: unknown;
}

function actions(library: LibraryState, draft: Draft): unknown {
  const { base, kind, isDirty } = draft;
  const isSaved = base !== undefined && !isDirty;
  const duplicate: MenuItem[] = base
    ? [{ label: "Duplicate", icon: "copy", run: () => void duplicateOpen(library, base.path) }]
    : [];
  return html`${
    base && kind === "set"
      ? button(
          `Used in ${plural(library.catalog.usesOf(base.path).length, "conversation")}`,
          () => void showUses(library, base.path),
          { icon: "chat", look: "quiet small" },
        )
      : nothing
  }
  ${menu({ label: `More for this ${kind}`, items: [...duplicate, ...exportItems(library, kind, () => draft)] })}
  ${button(isSaved ? "Saved" : "Save", () => void save(library, draft), {
    look: isSaved ? "save" : "save primary",
    disabled: isSaved,
    ...(isSaved && { icon: "check" }),
  })}`;
}

function notice(library: LibraryState, draft: Draft): unknown {
  const { base, kind, note, ownSet, isDirty } = draft;
  const stored = base && library.catalog.get(base.path);
  const banner = (tone: "warn" | "accent", words: string, action: unknown = nothing) =>
    html`<div class="notice banner ${tone}" role="status">
      ${icon(tone === "warn" ? "alert" : "info")}<span class="grow">${words}</span>${action}
    </div>`;
  if (base && stored?.file.revision !== base.revision && !library.saving) {
    const again = button(isDirty ? "Discard mine and reload" : "Reload", () => void reload(library, draft), {
      look: "small",
    });
    return banner(
      "warn",
      `This ${kind} was ${stored ? "changed" : "deleted"} elsewhere since you opened it.`,
      stored ? again : nothing,
    );
  }
  if (ownSet)
    return banner(
      "accent",
      `This set belongs to ${draft.name ? `“${draft.name}”` : "the conversation"}, and is saved with it.`,
    );
  return note ? banner("accent", note) : nothing;
}

export function frameOf(library: LibraryState, draft: Draft, back: () => void): Frame {
  const name = `Back to the ${draft.ownSet || draft.from ? "conversation" : "library"}`;
  return {
    start: button("", back, { icon: "back", name, look: "quiet icon-only" }),
    actions: actions(library, draft),
    notice: notice(library, draft),
  };
}
