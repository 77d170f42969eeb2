import { html, nothing, type TemplateResult } from "lit";
import { menu, type MenuItem } from "../../ui/index.js";
import { addButton } from "../controls/buttons.js";
import { enumChoices, enumSelect, keyField } from "../controls/fields.js";
import { notesFor } from "../controls/notes.js";
import { ALL_TYPES, typedField } from "../controls/typed.js";
import type { Place } from "../state/place.js";
import type { ToolFacts } from "../state/tool-facts.js";
import type { Workspace } from "../state/workspace.js";
import { blankLike, blankOfField } from "./blank.js";
import type { Body } from "./body.js";
import { paged } from "./paging.js";
import { bodyField, type Field } from "./shapes.js";
import { isTable, tableForm } from "./table.js";

interface Form {
  workspace: Workspace;
  body: Body;
}

const MOST_OFFERED = 30;
/** Past this the indentation leaves no room, and the JSON view is the better one. */
const MOST_DEPTH = 6;

/** A value's control and its type. A field whose schema lists its values offers those. */
function valueControls({ workspace, body }: Form, place: Place, label: string, field?: Field) {
  const controls = typedField(workspace, body, place, { label, types: ALL_TYPES, multiline: true });
  const choices = enumChoices(field?.choices);
  if (choices.length === 0 || place.isContainer) return controls;
  return { ...controls, input: enumSelect(place, choices, label, (json) => body.edit([place.set(json)])) };
}

function loneValue(form: Form, place: Place, field: Field | undefined): TemplateResult {
  const { input, type, warning } = valueControls(form, place, "Value", field);
  return html`<div class="form-row"><span class="caption">Value</span>${input}${type}</div>
    ${warning}`;
}

function rowMenu({ body }: Form, parent: Place, place: Place, label: string): TemplateResult {
  const index = parent.children.indexOf(place);
  const move = (to: number) => (): void =>
    body.edit([place.move(to)], {
      focus: `${(parent.kind === "array" ? parent.get(to) : place).pointer}#menu`,
    });
  const items: MenuItem[] = [
    { label: "Move up", icon: "up", run: move(index - 1), disabled: index === 0 },
    {
      label: "Move down",
      icon: "down",
      run: move(index + 1),
      disabled: index === parent.children.length - 1,
    },
    {
      label: "Remove",
      icon: "trash",
      danger: true,
      run: () => body.edit([place.remove()], { focus: `${parent.pointer}#add` }),
    },
  ];
  return html`<span data-at="${place.pointer}#menu">${menu({ label: `Actions for ${label}`, items })}</span>`;
}

function row(
  form: Form,
  parent: Place,
  place: Place,
  label: string,
  field: Field | undefined,
  depth: number,
) {
  const caption =
    parent.kind === "object" && !field
      ? keyField(form.body, parent, place, `Name of field ${parent.members.indexOf(place) + 1}`)
      : html`<span class="caption" title=${field?.about ?? nothing}>${label}</span>`;
  const { input, type, warning } = valueControls(form, place, label, field);
  const head = html`<div class="form-row">
    ${caption}${input}${type}${rowMenu(form, parent, place, label)}
  </div>`;
  if (!place.isContainer) return html`${head}${warning}${notesFor(form.workspace, place)}`;
  return html`${head}
    <div class="stack tight form-group" role="group" aria-label=${label} data-at=${place.pointer}>
      ${contents(form, place, field, depth + 1)}
    </div>`;
}

function members(form: Form, place: Place, field: Field | undefined, depth: number, skipped: string[] = []) {
  const { shown, more, makeRoom } = paged(
    form.workspace,
    place,
    place.members.filter(({ key }) => !skipped.includes(key)),
  );
  const add = (key: string, json: string, focus: string) => (): void => {
    makeRoom();
    form.body.edit([place.get(key).set(json)], { focus });
  };
  const missing = [...(field?.members ?? [])]
    .filter(([key]) => !place.get(key).exists)
    .slice(0, MOST_OFFERED);
  const offer = ([key, member]: [string, Field]): TemplateResult =>
    addButton(member.label ?? key, add(key, blankOfField(member), place.get(key).pointer), {
      name: `Add ${member.label ?? key}`,
    });
  const addOwn = add(place.freeKey("field"), '""', `${place.pointer}#key${place.members.length}`);
  return html`${shown.map((member) => {
      const known = field?.members?.get(member.key);
      return row(form, place, member, known?.label ?? (member.key || "Unnamed field"), known, depth);
    })}
    <div class="row wrap adders">
      ${more}${missing.map(offer)}${addButton("Add field", addOwn, { at: `${place.pointer}#add` })}
    </div>`;
}

function items(form: Form, place: Place, field: Field | undefined, depth: number): TemplateResult {
  const { shown, more, makeRoom } = paged(form.workspace, place, place.items);
  const noun = field?.item?.label ?? "Item";
  const add = (): void => {
    const last = place.items.slice(-1);
    const json = field?.item || last.length === 0 ? blankOfField(field?.item) : blankLike(last);
    makeRoom();
    form.body.edit([place.insert(json)], { focus: place.get(place.items.length).pointer });
  };
  return html`${shown.map((item, index) => row(form, place, item, `${noun} ${index + 1}`, field?.item, depth))}
    <div class="row wrap adders">
      ${shown.length === 0 ? html`<span class="muted small">The list is empty.</span>` : more}
      ${addButton(`Add ${noun.toLowerCase()}`, add, { at: `${place.pointer}#add` })}
    </div>`;
}

function contents(form: Form, place: Place, field: Field | undefined, depth: number): TemplateResult {
  if (depth > MOST_DEPTH)
    return html`<p class="muted small">Nested too deeply for the form. Edit it in the JSON view.</p>`;
  return place.kind === "array" ? items(form, place, field, depth) : members(form, place, field, depth);
}

/** Any JSON as fields. Each edit touches one value, so what the form does not know about stays as it is. */
export function bodyForm(workspace: Workspace, tool: ToolFacts, body: Body): TemplateResult {
  const form = { workspace, body };
  const { value } = body;
  const field = bodyField(tool);
  const wantsTable = tool.shape === "table" && value.kind === "object";
  const canStartTable = wantsTable && !value.get("columns").exists && !value.get("rows").exists;
  const startTable = (): void =>
    body.edit([value.get("columns").set('["name"]'), value.get("rows").set('[[""]]')], {
      focus: value.get("columns").get(0).pointer,
    });
  const fields =
    wantsTable && isTable(value)
      ? [
          tableForm(workspace, body),
          value.members.length > 2 ? members(form, value, field, 0, ["columns", "rows"]) : nothing,
        ]
      : value.isContainer
        ? contents(form, value, field, 0)
        : loneValue(form, value, field);
  return html`<div class="stack tight form" role="group" aria-label="Response body" data-at=${value.pointer}>
    ${fields} ${canStartTable ? html`<div>${addButton("Add columns and rows", startTable)}</div>` : nothing}
  </div>`;
}
