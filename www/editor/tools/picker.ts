import { html, nothing, type TemplateResult } from "lit";
import type { ToolDefinition } from "toolmock";
import { icon } from "../../ui/index.js";
import { valueOf } from "../controls/fields.js";
import { badge } from "../controls/notes.js";
import { KIND_NAMES } from "../state/tool-facts.js";
import type { Workspace } from "../state/workspace.js";

const MOST_LISTED = 100;

export interface PickerOptions {
  /** The label of the entry for a typed name that is not one of the agent's tools. */
  byName: (name: string) => string;
  /** Why a tool cannot be picked. */
  refusal: (name: string) => string | undefined;
  pick: (name: string, event: Event) => void;
}

function moveFocus(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>("input, button:enabled")];
  stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
}

/** A searchable list of the agent's tools that also takes any typed name. Returns its render function. */
export function toolPicker(
  workspace: Workspace,
  { byName, refusal, pick }: PickerOptions,
): () => TemplateResult {
  let query = "";
  const search = (event: Event): void => {
    query = valueOf(event).trim();
    workspace.refresh();
  };
  const choice = (name: string, content: unknown): TemplateResult =>
    html`<li>
      <button
        type="button"
        class="choice"
        ?disabled=${refusal(name) !== undefined}
        @click=${(event: Event) => pick(name, event)}
      >
        ${content}
      </button>
    </li>`;
  const defined = ({ name, kind, description }: ToolDefinition): TemplateResult =>
    choice(
      name,
      html`<span class="row"
          ><span class="tool-name clip grow">${name}</span>
          ${badge("plain", refusal(name) ?? KIND_NAMES[kind])}</span
        >
        <span class="muted small clip">${description?.slice(0, 200)}</span>`,
    );

  return () => {
    const { definitions } = workspace;
    const has = (text = ""): boolean => text.toLowerCase().includes(query.toLowerCase());
    const rank = ({ name }: ToolDefinition): number =>
      name === query ? 0 : refusal(name) ? 3 : has(name) ? 1 : 2;
    const found = definitions
      .filter((each) => has(each.name) || has(each.description))
      .sort((a, b) => rank(a) - rank(b));
    const offersName = query !== "" && found[0]?.name !== query;
    const takeFirst = (event: KeyboardEvent): void => {
      const first = [...found.map(({ name }) => name), query].find((name) => !refusal(name));
      if (event.key !== "Enter" || event.isComposing || query === "" || first === undefined) return;
      event.preventDefault();
      pick(first, event);
    };
    const label =
      definitions.length > 0
        ? "Search the agent's tools, or type a name"
        : "The tool's name, exactly as the agent calls it";
    return html`<div class="stack" @keydown=${moveFocus}>
      <label class="field"
        ><span>${label}</span
        ><input autofocus autocomplete="off" spellcheck="false" @input=${search} @keydown=${takeFirst}
      /></label>
      <ul class="bare-list choices ${definitions.length > 0 ? "tall" : ""}">
        ${found.slice(0, MOST_LISTED).map(defined)}
        ${found.length > MOST_LISTED ? html`<li class="muted small">Type to search ${found.length - MOST_LISTED} more.</li>` : nothing}
        ${offersName ? choice(query, html`<span class="row">${icon("plus")}<span class="clip grow">${byName(query)}</span> ${refusal(query)}</span>`) : nothing}
      </ul>
    </div>`;
  };
}
