// Filling a table, or a new one, from pasted rows.

import { html, nothing, type TemplateResult } from "lit";
import { editJson, plural } from "../../../pkg/entries/authoring.js";
import { attempt } from "../../base/attempt.js";
import { memoizeLast } from "../../base/memoize.js";
import { closeDialog, type DialogContent } from "../../ui/index.js";
import { button } from "../controls/buttons.js";
import type { CodeEdit } from "../controls/code.js";
import { captioned, select, valueOf } from "../controls/fields.js";
import { note, shortened } from "../controls/notes.js";
import { COLUMN_TYPES, typeSelect } from "../controls/typed.js";
import { objectJson, type Place, type ValueType } from "../state/place.js";
import { keyFieldOf } from "../state/record-uses.js";
import type { Workspace } from "../state/workspace.js";
import { columnId, columnsOf } from "./columns.js";
import {
  likelyType,
  looksLikeJson,
  numbered,
  readJsonRows,
  readSheet,
  type Sheet,
  sheetJson,
  straysIn,
} from "./pasted.js";
import { withRowsAdded } from "./rows.js";
import "../controls/code.js";

const PREVIEW_ROWS = 3;

type Pasted = { sheet: Sheet; rows?: undefined } | { rows: Place; sheet?: undefined };

function read(text: string): Pasted {
  return looksLikeJson(text) ? { rows: readJsonRows(text) } : { sheet: readSheet(text) };
}

/** The fields that could be the key, because each row has a different value there. */
function keyCandidates({ sheet, rows }: Pasted): string[] {
  const names = sheet?.names ?? rows?.items[0]?.members.map(({ key }) => key) ?? [];
  return names.filter((name, at) => {
    const values =
      sheet?.lines.map((line) => line[at]) ?? rows?.items.map((row) => row.get(name).typed) ?? [];
    return !values.includes("") && new Set(values).size === values.length;
  });
}

function preview(
  sheet: Sheet,
  types: ValueType[],
  choose: (name: string, type: ValueType) => void,
): TemplateResult {
  const heading = (name: string, at: number): TemplateResult =>
    html`<th scope="col">
      <span class="cell">${name}</span
      >${typeSelect(name, types[at] ?? "string", COLUMN_TYPES, (type) => choose(name, type))}
    </th>`;
  const strays = (name: string, at: number): unknown => {
    const found = straysIn(sheet, at, types[at] ?? "string");
    const others = types[at] === "string" ? straysIn(sheet, at, "number") : [];
    // Tell the user if a column that looks numeric became text because of a totals line, a unit or a decimal comma.
    const odd = others.find(
      (cell) => others.length * 2 <= sheet.lines.length || /^\p{Sc}?\d[\d.,\s]*[.,]\d+$/u.test(cell),
    );
    if (odd !== undefined)
      return note("plain", `“${name}” is text, as it has values such as ${shortened(odd, 40)}.`);
    if (found.length === 0) return nothing;
    return note(
      "warn",
      `“${name}” has ${plural(found.length, "value")} of another type, such as ${shortened(found[0] ?? "", 40)}, kept as text.`,
    );
  };
  return html`<div class="grid" tabindex="0" role="group" aria-label="The first rows and the last">
      <table>
        <thead>
          <tr>
            ${sheet.names.map(heading)}
          </tr>
        </thead>
        <tbody>
          ${sheet.lines
            .filter((_, at) => at < PREVIEW_ROWS || at === sheet.lines.length - 1)
            .map(
              (line) =>
                html`<tr>
                  ${line.map((cell) => html`<td><span class="cell">${shortened(cell, 40)}</span></td>`)}
                </tr>`,
            )}
        </tbody>
      </table>
    </div>
    ${sheet.names.map(strays)}`;
}

/** Opens the dialog for pasting rows. Without `tableName`, the dialog creates a new table, which may be left empty. */
export function openPaste(workspace: Workspace, tableName?: string, text = ""): void {
  let name = tableName ?? "";
  let chosenKey: string | undefined;
  const chosenTypes = new Map<string, ValueType>();
  const readOnce = memoizeLast((typed: string) =>
    attempt(() => {
      const pasted = read(typed);
      return {
        ...pasted,
        keys: keyCandidates(pasted),
        hasId: pasted.sheet?.names.includes("id") ?? pasted.rows?.items.some((row) => row.get("id").exists),
        likely: pasted.sheet?.names.map((_, at) => likelyType(pasted.sheet, at)),
      };
    }),
  );
  const change = (apply: () => unknown): void => {
    apply();
    workspace.refresh();
  };

  function render(): DialogContent {
    const table = workspace.root.get("records").get(tableName ?? name.trim());
    const isNew = tableName === undefined;
    const present = table.get("rows");
    const { result, refusal } = readOnce(text);
    const { sheet, rows, keys = [], likely = [] } = result ?? {};
    const count = sheet?.lines.length ?? rows?.size ?? 0;
    const isByKey = rows?.kind === "object";
    const known = isNew ? [] : columnsOf(workspace, table).filter(({ counts }) => counts.size > 0);
    // A column that the table has keeps its type.
    const types = (sheet?.names ?? []).map((column, at) => {
      const had = COLUMN_TYPES.find((type) =>
        known.some((each) => each.name === column && each.type === type),
      );
      return chosenTypes.get(column) ?? had ?? likely[at] ?? "string";
    });
    const ownKey = isNew ? "id" : keyFieldOf(table);
    const offered = isByKey || result?.hasId ? keys : [...keys, "id"];
    const key =
      offered.find((each) => each === chosenKey) ?? keys.find((each) => each === ownKey) ?? offered[0];
    const isNumbered = key === "id" && !result?.hasId;
    const isTaken = isNew && table.exists;
    const isReady = name.trim() !== "" && !isTaken && !refusal && (isNew || count > 0);
    const canAdd = isByKey === (present.kind === "object") && (isByKey || (key === ownKey && !isNumbered));

    const take =
      (adds: boolean) =>
      (event: Event): void => {
        const given = sheet ? sheetJson(sheet, types) : (rows?.source ?? "[]");
        const json = isNumbered ? numbered(given) : given;
        const stated: [string, string][] =
          isByKey || key === undefined || key === ownKey ? [] : [["key", JSON.stringify(key)]];
        const edits = isNew
          ? [
              table.set(objectJson([...stated, ["rows", json]])),
              ...workspace.root.placeBefore("records", ["tools"]),
            ]
          : [...stated.map(([field, value]) => table.get(field).set(value)), present.set(json)];
        const made = attempt(() =>
          adds ? withRowsAdded(workspace.text, present, json) : editJson(workspace.text, edits),
        );
        closeDialog(event);
        if (made.result === undefined) return workspace.refuse(made.refusal);
        workspace.marks.clear();
        workspace.replace(made.result, {
          show: { table: table.key },
          focus: table.pointer,
          say: `${plural(count, "row")} added`,
        });
        // Only a header was pasted, and no row holds its columns yet.
        if (count === 0)
          sheet?.names.forEach((column, at) =>
            workspace.newColumns.set(columnId(table, column), types[at] ?? "string"),
          );
      };

    const nameField = html`<input
      autofocus
      autocomplete="off"
      spellcheck="false"
      placeholder="Such as orders"
      @input=${(event: Event) => change(() => (name = valueOf(event)))}
    />`;
    const keySelect = select({
      label: "Key",
      choices: offered.map((each) => ({
        value: each,
        label: keys.includes(each) ? each : "A new column id, with each row's number",
      })),
      current: key ?? "",
      choose: (each) => change(() => (chosenKey = each)),
    });
    const body = html`${isNew ? captioned("Table name", nameField) : nothing}
      ${isTaken ? note("bad", "The set already has a table of this name.") : nothing}
      <div class="field">
        <span>Rows, as CSV, JSON or cells from a spreadsheet${isNew ? " (optional)" : ""}</span>
        <toolmock-code
          scratch
          plain
          class="transcript"
          label="Rows to paste"
          placeholder="id,name,zip"
          data-at="#pasted"
          .value=${text}
          @edit=${({ detail }: CodeEdit) => change(() => (text = detail))}
        ></toolmock-code>
      </div>
      <div role="status">
        ${refusal ? note("bad", refusal) : count > 0 ? note("good", `${plural(count, "row")} found.`) : nothing}
      </div>
      ${sheet?.names.length ? preview(sheet, types, (column, type) => change(() => chosenTypes.set(column, type))) : nothing}
      ${count === 0 || isByKey ? nothing : key === undefined ? note("warn", "No column has a different value in each row, so none can be the key.") : captioned("Key: the column that rows are found by", keySelect)}
      ${count > 0 && present.size > 0 && !isNew && !canAdd ? note("plain", "These rows are keyed in another way than the table's, so they can only replace them.") : nothing}`;
    const actions =
      isNew || present.size === 0
        ? button(isNew ? "Add table" : "Add the rows", take(false), { look: "primary", disabled: !isReady })
        : [
            button(`Replace ${plural(present.size, "row")}`, take(false), {
              look: "danger",
              disabled: !isReady,
            }),
            button("Add the rows", take(true), { look: "primary", disabled: !isReady || !canAdd }),
          ];
    const title = isNew ? "Add a table" : `Paste rows into ${name}`;
    return { title, wide: true, body, actions: [button("Cancel", closeDialog), actions] };
  }
  workspace.openDialog(render);
  if (tableName !== undefined) queueMicrotask(() => workspace.show({}, "#pasted"));
}
