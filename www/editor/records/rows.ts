// Changes to many rows at once. They return the set's new text, because one edit for each row would parse the set each
// time.

import { editJson, type JsonEdit } from "../../../pkg/entries/authoring.js";
import { type Place, readJsonAt, textAround } from "../state/place.js";

/** The set with each row changed by the edits that `change` gives for it. Every row keeps its layout. */
export function withRowsChanged(text: string, rows: Place, change: (row: Place) => JsonEdit[]): string {
  if (!rows.isContainer) return text;
  const [before, after] = textAround(text, rows.pointer);
  const pieces = [before];
  let done = 0;
  for (const row of rows.children) {
    const edits = change(row).map((edit) => ({ ...edit, pointer: edit.pointer.slice(row.pointer.length) }));
    if (edits.length === 0) continue;
    const start = rows.source.indexOf(row.source, done);
    pieces.push(rows.source.slice(done, start), editJson(row.source, edits));
    done = start + row.source.length;
  }
  return [...pieces, rows.source.slice(done), after].join("");
}

/** Returns the set with the rows of `json` appended. The existing rows stay as written. */
export function withRowsAdded(text: string, rows: Place, json: string): string {
  const onlyNew = editJson(text, [rows.set(json)]);
  if (rows.size === 0) return onlyNew;
  const [before, after] = textAround(text, rows.pointer);
  const added = readJsonAt(onlyNew, rows.pointer).source.slice(1);
  return `${before}${rows.source.slice(0, -1).trimEnd()},${added}${after}`;
}

/** JSON for a key that no row has, counting on from the last row's. */
export function freeRowKey(rows: Place, keyField: string | undefined, isNumber: boolean): string {
  const keyOf = (row: Place): string => (rows.kind === "object" ? row.key : row.get(keyField ?? "").typed);
  const taken = new Set(rows.children.map(keyOf));
  const [, stem = "", digits = ""] = /^(.*?)(\d*)$/s.exec([...taken].at(-1) ?? "") ?? [];
  const spelled = (number: bigint): string =>
    (digits ? stem : "") + String(number).padStart(digits.length, "0");
  let number = BigInt(digits) + 1n;
  while (taken.has(spelled(number))) number++;
  return isNumber && /^[1-9]\d*$/.test(spelled(number)) ? spelled(number) : JSON.stringify(spelled(number));
}
