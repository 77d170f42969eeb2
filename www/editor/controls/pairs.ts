import { html, type TemplateResult } from "lit";
import type { Place } from "../state/place.js";
import type { Workspace } from "../state/workspace.js";
import { addButton, iconButton } from "./buttons.js";
import { keyField, type Reading, textField } from "./fields.js";
import { notesFor } from "./notes.js";

export interface PairWords {
  /** Such as "header". */
  noun: string;
  /** The name that a new pair starts with. */
  stem: string;
  reading?: Reading;
}

/** Names and values: a response's headers, or state. The object goes with its last pair. */
export function pairs(
  workspace: Workspace,
  object: Place,
  { noun, stem, reading }: PairWords,
): TemplateResult {
  const { members } = object;
  const addAt = `${object.pointer}#add`;
  const add = (): void =>
    workspace.edit([object.get(object.freeKey(stem)).write("")], {
      focus: `${object.pointer}#key${members.length}`,
    });
  const row = (member: Place, index: number): TemplateResult => {
    const remove = (): void =>
      workspace.edit([(members.length > 1 ? member : object).remove()], { focus: addAt });
    const invalid = workspace.findings.hasError(member);
    return html`<div class="pair">
        ${keyField(workspace, object, member, `Name of ${noun} ${index + 1}`)}
        ${textField(workspace, member, { label: `Value of ${noun} ${index + 1}`, placeholder: "Value", reading, invalid })}
        ${iconButton(`Remove ${noun} ${index + 1}`, "close", remove)}
      </div>
      ${notesFor(workspace, member)}`;
  };
  return html`${members.map(row)}
    <div>${addButton(`Add ${noun}`, add, { at: addAt })}</div>`;
}
