import { html, type TemplateResult } from "lit";
import type { JsonEdit } from "../../../pkg/entries/authoring.js";
import { addButton, iconButton } from "../controls/buttons.js";
import { textField } from "../controls/fields.js";
import type { Place } from "../state/place.js";
import type { Workspace } from "../state/workspace.js";
import type { Body } from "./body.js";
import { paged } from "./paging.js";

/** Whether a grid can show all of it: named columns, and rows that are lists no longer than those. */
export function isTable(value: Place): boolean {
  const [columns, rows] = [value.get("columns"), value.get("rows")];
  const fits = (row: Place): boolean => row.kind === "array" && row.items.length <= columns.items.length;
  return (
    columns.kind === "array" &&
    rows.kind === "array" &&
    columns.items.every(({ kind }) => kind === "string") &&
    rows.items.every(fits)
  );
}

export function tableForm(workspace: Workspace, body: Body): TemplateResult {
  const { value } = body;
  const [columns, rows] = [value.get("columns"), value.get("rows")];
  const width = columns.items.length;
  const { shown, more, makeRoom } = paged(workspace, rows, rows.items);
  /** One edit for all rows: an edit for each would read the whole set again every time. */
  const reshape = (change: (cells: string[]) => string[]): JsonEdit =>
    rows.set(
      `[${rows.items.map((row) => `[${change(row.items.map(({ source }) => source)).join(",")}]`).join(",")}]`,
    );

  const addColumn = (): void => {
    const widened = reshape((cells) => (cells.length === width ? [...cells, '""'] : cells));
    body.edit([columns.insert(`"column${width + 1}"`), widened], { focus: columns.get(width).pointer });
  };
  const removeColumn = (index: number) => (): void =>
    body.edit([columns.get(index).remove(), reshape((cells) => cells.toSpliced(index, 1))], {
      focus: `${columns.pointer}#add`,
    });
  const addRow = (): void => {
    makeRoom();
    body.edit([rows.insert(JSON.stringify(columns.items.map(() => "")))], {
      focus: rows.get(rows.items.length).get(0).pointer,
    });
  };

  const heading = (column: Place, index: number): TemplateResult =>
    html`<th scope="col">
      <div class="row">
        ${textField(body, column, { label: `Name of column ${index + 1}`, reading: "string" })}
        ${iconButton(`Remove column ${index + 1}`, "close", removeColumn(index))}
      </div>
    </th>`;
  const cell = (row: Place, column: Place, index: number): TemplateResult => {
    const place = row.get(index);
    if (place.isContainer)
      return html`<td><code class="nested" title="Edit this in the JSON view">${place.typed}</code></td>`;
    const padding = Array.from({ length: index - row.items.length }, () => row.insert("null"));
    const label = `${column.typed}, row ${Number(row.key) + 1}`;
    return html`<td>
      ${textField(body, place, { label, edits: (json) => [...padding, place.set(json)] })}
    </td>`;
  };
  const line = (row: Place, index: number): TemplateResult =>
    html`<tr>
      ${columns.items.map((column, at) => cell(row, column, at))}
      <td class="row-end">
        ${iconButton(`Remove row ${index + 1}`, "trash", () => body.edit([row.remove()], { focus: `${rows.pointer}#add` }))}
      </td>
    </tr>`;

  return html`<div class="grid">
      <table aria-label="Rows">
        <thead>
          <tr>
            ${columns.items.map(heading)}
            <td class="row-end"></td>
          </tr>
        </thead>
        <tbody>
          ${shown.map(line)}
        </tbody>
      </table>
    </div>
    <div class="row wrap adders">
      ${more}${addButton("Add row", addRow, { at: `${rows.pointer}#add` })}${addButton("Add column", addColumn, { at: `${columns.pointer}#add` })}
    </div>`;
}
