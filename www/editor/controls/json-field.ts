import { html, type TemplateResult } from "lit";
import { compactJson, formatJson } from "../../../pkg/authoring/text.js";
import { messageOf } from "../state/analysis.js";
import { type Place, readJson } from "../state/place.js";
import type { Workspace } from "../state/workspace.js";
import "./code.js";
import type { CodeEdit } from "./code.js";
import { note, notesFor } from "./notes.js";

/** The engine's reason why the text is not JSON. */
export function syntaxError(text: string): string | undefined {
  try {
    compactJson(text);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

export function formatted(text: string): string {
  return syntaxError(text) ? text : formatJson(text);
}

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
  const unfinished = place.string === undefined ? undefined : syntaxError(place.string);
  if (unfinished) workspace.findings.take(place);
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
    ${unfinished ? note("bad", unfinished) : notesFor(workspace, place)}
  </div>`;
}
