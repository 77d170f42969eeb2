import { html, type TemplateResult } from "lit";
import { formatted, type Place, readJson } from "../state/place.js";
import type { Workspace } from "../state/workspace.js";
import type { CodeEdit } from "./code.js";
import { notesFor } from "./notes.js";
import "./code.js";

interface JsonFieldOptions {
  label: string;
  placeholder: string;
  /** What goes when the field is emptied. */
  emptied?: Place;
}

/** A list or object typed as JSON. Until it is one, it is kept in the set as a string, which the engine refuses. */
export function jsonField(workspace: Workspace, place: Place, options: JsonFieldOptions): TemplateResult {
  const edit = ({ detail: typed }: CodeEdit): void => {
    const filled = readJson(typed).isContainer ? place.set(typed) : place.write(typed);
    workspace.edit([typed === "" ? (options.emptied ?? place).remove() : filled], { typing: place.pointer });
  };
  return html`<div class="field">
    <span>${options.label}</span>
    <toolmock-code
      class="short"
      label=${options.label}
      placeholder=${options.placeholder}
      data-at=${place.pointer}
      ?invalid=${workspace.findings.hasError(place)}
      .value=${place.string ?? formatted(place.source)}
      @edit=${edit}
    ></toolmock-code>
    ${notesFor(workspace, place)}
  </div>`;
}
