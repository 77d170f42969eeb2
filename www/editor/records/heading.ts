// A column's heading: its name, its type, and the actions that change the whole column.

import { html, nothing, type TemplateResult } from "lit";
import { editJson, type JsonEdit } from "../../../pkg/entries/authoring.js";
import { attempt } from "../../base/attempt.js";
import { menu, type MenuItem } from "../../ui/index.js";
import { badge } from "../controls/notes.js";
import { COLUMN_TYPES, columnNote, retyped, typeSelect } from "../controls/typed.js";
import type { Place, ValueType } from "../state/place.js";
import { keyFieldOf } from "../state/record-uses.js";
import type { Workspace } from "../state/workspace.js";
import { type Column, columnId, columnsOf } from "./columns.js";
import { askName } from "./naming.js";
import { withRowsChanged } from "./rows.js";

/** Changes one field in every row that has it, and then applies the edits `ofTable` to the table's own settings. */
function changeCells(
  workspace: Workspace,
  table: Place,
  name: string,
  change: (cell: Place) => JsonEdit[],
  ofTable: JsonEdit[] = [],
): void {
  const inRow = (row: Place): JsonEdit[] => (row.get(name).exists ? change(row.get(name)) : []);
  const { result, refusal } = attempt(() =>
    editJson(withRowsChanged(workspace.text, table.get("rows"), inRow), ofTable),
  );
  if (result === undefined) workspace.refuse(refusal);
  else workspace.replace(result);
}

export function openAddColumn(workspace: Workspace, table: Place): void {
  askName(workspace, {
    title: "Add a column",
    action: "Add column",
    name: "",
    taken: columnsOf(workspace, table).map(({ name }) => name),
    about: "A row gets the field once you fill in its cell.",
    take(name) {
      workspace.newColumns.set(columnId(table, name), "string");
      workspace.show({}, columnId(table, name));
    },
  });
}

function columnActions(workspace: Workspace, table: Place, { name }: Column): MenuItem[] {
  const { newColumns } = workspace;
  const id = columnId(table, name);
  const key = table.get("key");
  const hidden = table.get("hidden");
  const isKey = keyFieldOf(table) === name;
  const listed = hidden.items.find(({ string }) => string === name);
  const unhide = listed ? [(hidden.size > 1 ? listed : hidden).remove()] : [];
  const patched = table
    .get("patch")
    .members.map((patch) => patch.get(name))
    .filter(({ exists }) => exists);
  const asKey = (field: string): JsonEdit[] => [key.write(field), ...table.placeBefore("key", ["rows"])];
  const rename = (to: string): void => {
    const type = newColumns.get(id);
    if (type && newColumns.delete(id)) newColumns.set(columnId(table, to), type);
    const mentions = [
      ...(isKey ? asKey(to) : []),
      ...(listed ? [listed.write(to)] : []),
      ...patched.map((each) => each.rename(to)),
    ];
    changeCells(workspace, table, name, (cell) => [cell.rename(to)], mentions);
  };
  const remove = (): void => {
    newColumns.delete(id);
    changeCells(workspace, table, name, (cell) => [cell.remove()], [
      ...unhide,
      ...patched.map((each) => each.remove()),
    ]);
  };
  const naming = {
    title: `Rename ${name}`,
    action: "Rename",
    name,
    about: "Cases that name the field are not changed.",
    take: rename,
  };
  return [
    {
      label: "Rename…",
      icon: "edit",
      run: () =>
        askName(workspace, { ...naming, taken: columnsOf(workspace, table).map((each) => each.name) }),
    },
    {
      label: "Use as the key",
      icon: "search",
      hint: "Rows are found by it",
      disabled: isKey,
      run: () => workspace.edit(asKey(name)),
    },
    {
      label: listed ? "Show in responses" : "Hide from responses",
      icon: "lock",
      hint: "Cases can write a hidden field and look up by it",
      run: () =>
        workspace.edit(
          listed ? unhide : [hidden.insert(JSON.stringify(name)), ...table.placeBefore("hidden", ["rows"])],
        ),
    },
    { label: "Remove column", icon: "trash", danger: true, disabled: isKey, run: remove },
  ];
}

export function heading(workspace: Workspace, table: Place, column: Column): TemplateResult {
  const { name } = column;
  const id = columnId(table, name);
  const retype = (type: ValueType): void => {
    if (workspace.newColumns.has(id) || table.get("rows").size === 0) workspace.newColumns.set(id, type);
    changeCells(workspace, table, name, (cell) =>
      retyped(cell, type) === cell.source ? [] : [cell.set(retyped(cell, type))],
    );
    workspace.heldTypes.set(id, type);
  };
  const isHidden = table.get("hidden").items.some(({ string }) => string === name);
  return html`<th scope="col">
    <div class="row">
      <span class="cell clip" title=${name}>${name}</span>
      ${keyFieldOf(table) === name ? badge("plain", "Key") : nothing}${isHidden ? badge("plain", "Hidden") : nothing}
      <span class="grow"></span
      >${menu({ label: `Actions for column ${name}`, items: columnActions(workspace, table, column) })}
    </div>
    <div data-at=${id}>${typeSelect(name, column.type, COLUMN_TYPES, retype)}</div>
  </th>`;
}

export function strayNote({ name, type, counts }: Column): unknown {
  const strays = [...counts].reduce((sum, [each, count]) => sum + (each === type ? 0 : count), 0);
  return columnNote(name, type, strays);
}
