import { html, nothing, type TemplateResult } from "lit";
import { addButton, foldButton, iconButton } from "../controls/buttons.js";
import { checkedField, textField } from "../controls/fields.js";
import { jsonField } from "../controls/json-field.js";
import { notesFor, problemBadge } from "../controls/notes.js";
import { pairs } from "../controls/pairs.js";
import type { Place } from "../state/place.js";
import type { Workspace } from "../state/workspace.js";
import { addTurn } from "./sequence.js";
import { advancedWords } from "./summary.js";

export const ADVANCED_FIELDS = ["raw", "times", "whenState", "setState"];

function part(title: string, about: string, body: unknown): TemplateResult {
  return html`<div class="advanced-part" role="group" aria-label=${title}>
    <div>
      <h5>${title}</h5>
      <p class="muted small">${about}</p>
    </div>
    <div class="stack tight">${body}</div>
  </div>`;
}

function rawMatch(workspace: Workspace, raw: Place): TemplateResult {
  const subset = raw.get("subset");
  const equals = raw.get("equals");
  const ignore = raw.get("ignore");
  const matches = raw.get("matches");
  const orAll = (field: Place): Place => (raw.members.length === 1 && field.exists ? raw : field);
  const addAt = `${ignore.pointer}#add`;
  const ignored = (path: Place, index: number): TemplateResult => {
    const remove = (): void =>
      workspace.edit([(ignore.items.length > 1 ? path : orAll(ignore)).remove()], { focus: addAt });
    return html`<div class="row">
      ${textField(workspace, path, { label: `Ignored argument ${index + 1}`, placeholder: "Argument to ignore", list: "argument-paths", look: "grow" })}
      ${iconButton(`Remove ignored argument ${index + 1}`, "close", remove)}
    </div>`;
  };
  const addIgnored = (): void =>
    workspace.edit([ignore.insert('""')], { focus: ignore.get(ignore.items.length).pointer });
  const pattern = checkedField(workspace, matches, {
    label: "Their text matches this pattern",
    look: "mono",
    optional: orAll(matches),
  });
  return html`
    ${jsonField(workspace, subset, { label: "The arguments include", placeholder: '{ "id": 7 }', emptied: orAll(subset) })}
    ${jsonField(workspace, equals, { label: "The arguments are exactly", placeholder: '{ "id": 7 }', emptied: orAll(equals) })}
    ${ignore.items.map(ignored)} ${notesFor(workspace, ignore)}
    ${equals.exists ? html`<div>${addButton("Ignore an argument", addIgnored, { at: addAt })}</div>` : nothing}
    ${pattern} ${notesFor(workspace, raw)}
  `;
}

function parts(workspace: Workspace, mockCase: Place): TemplateResult {
  const times = mockCase.get("times");
  const whenState = mockCase.get("whenState");
  const setState = mockCase.get("setState");
  const timesField = textField(workspace, times, {
    label: "Times",
    placeholder: "No limit",
    reading: "number",
    optional: true,
    look: "narrow",
    invalid: workspace.findings.hasError(times),
  });
  const nextTurn = (): void => addTurn(workspace, mockCase.get("respond"));
  return html`
    ${part("Sequence", "A different response for each call. The last one repeats.", html`<div>${addButton("Add a response for the next call", nextTurn)}</div>`)}
    ${part("Times", "After this many answers, calls pass on to the next case.", [timesField, notesFor(workspace, times)])}
    ${part("Needs state", "Answer only once another case has set these values.", [
      pairs(workspace, whenState, { noun: "needed state", stem: "name" }),
      notesFor(workspace, whenState),
    ])}
    ${part("Sets state", "Remember these values after answering. All tools share them.", [
      pairs(workspace, setState, { noun: "state to set", stem: "name" }),
      notesFor(workspace, setState),
    ])}
    ${part("Raw match", "A strict check on the arguments as a whole. Letter case and types count.", rawMatch(workspace, mockCase.get("raw")))}
  `;
}

export function advanced(workspace: Workspace, mockCase: Place): TemplateResult {
  const isOpen = workspace.marks.get("advanced") === true;
  const hidden = isOpen ? [] : ADVANCED_FIELDS.flatMap((key) => workspace.findings.take(mockCase.get(key)));
  const title = html`Advanced
    <span class="muted light clip">${advancedWords(mockCase).join(" · ")}</span>${problemBadge(hidden)}`;
  return html`<div class="stack advanced">
    ${foldButton(title, isOpen, (open) => workspace.mark("advanced", open))}
    ${isOpen ? parts(workspace, mockCase) : nothing}
  </div>`;
}
