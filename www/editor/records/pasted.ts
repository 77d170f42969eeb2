// Reads rows from pasted JSON, CSV or spreadsheet cells. Unreadable text throws an error whose message is for the user.

import Papa from "papaparse";
import { plural } from "../../../pkg/entries/authoring.js";
import { isJsonNumber } from "../controls/fields.js";
import { objectJson, type Place, readJson, syntaxError, type ValueType } from "../state/place.js";

/** Parsed CSV. All its cells are text, and each column is given a type later. */
export interface Sheet {
  names: string[];
  lines: string[][];
}

const isYesOrNo = (cell: string): boolean => /^(true|false)$/i.test(cell);
const isBlank = (cell: string): boolean => cell.trim() === "";

export const looksLikeJson = (text: string): boolean => /^\s*[[{]/.test(text);

/** A list of rows or an object of rows by key, as it was written. */
export function readJsonRows(text: string): Place {
  const whole = readJson(text.trim());
  if (!whole.exists) throw new Error(syntaxError(text));
  const areRows = ({ children }: Place): boolean => children.every(({ kind }) => kind === "object");
  if (areRows(whole)) return whole;
  // A service wraps its list, as in { "jobs": [...], "next": null }. An object with an id is a row itself.
  const lists = whole.members.filter((each) => each.items.length > 0 && areRows(each));
  if (lists.length === 1 && !whole.get("id").exists) return lists[0] as Place;
  if (whole.kind === "object") return readJson(`[${whole.source}]`);
  throw new Error(
    `Item ${whole.items.findIndex(({ kind }) => kind !== "object") + 1} is not an object, as a row must be.`,
  );
}

export function readSheet(text: string): Sheet {
  const { data, errors } = Papa.parse<string[]>(text.replaceAll(/\r\n?/g, "\n"), {
    delimitersToGuess: ["\t", ",", ";", "|"],
    skipEmptyLines: "greedy",
  });
  if (errors.some(({ type }) => type === "Quotes"))
    throw new Error('A value has a quotation mark that is not closed. Inside quotes, write one as "".');
  const [heads = [], ...rest] = data;
  const advice = "The first line must name the columns, and each other line hold one row.";
  for (const [index, line] of rest.entries()) {
    if (
      line.length < heads.findLastIndex((name) => !isBlank(name)) + 1 ||
      !line.slice(heads.length).every(isBlank)
    )
      throw new Error(
        `Row ${index + 1} has ${plural(line.length, "value")}, but there are names for ${heads.length}. ${advice}`,
      );
  }
  // A spreadsheet also copies the empty columns beside a table.
  const used = [...heads.keys()].filter((at) => data.some((line) => !isBlank(line[at] ?? "")));
  const names = used.map((at) => (heads[at] as string).trim());
  if (names.includes(""))
    throw new Error(`Column ${(used[names.indexOf("")] as number) + 1} has no name. ${advice}`);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated !== undefined) throw new Error(`Two columns are called “${repeated}”. ${advice}`);
  // Where the names have spaces around them, those around values are padding too.
  const isPadded = heads.some((name) => name !== name.trim());
  const cellsOf = (line: string[]): string[] =>
    used.map((at) => (isPadded ? line[at]?.trim() : line[at]) ?? "");
  return { names, lines: rest.map(cellsOf) };
}

function fits(cell: string, type: ValueType): boolean {
  return type === "number" ? isJsonNumber(cell.trim()) : type !== "boolean" || isYesOrNo(cell.trim());
}

/** The values of a column that would lose something in this type, as 02134 would as a number. They stay text. */
export function straysIn({ lines }: Sheet, at: number, type: ValueType): string[] {
  return lines.map((line) => line[at] as string).filter((cell) => !isBlank(cell) && !fits(cell, type));
}

/** A type that all of the column's values have. */
export function likelyType(sheet: Sheet, at: number): ValueType {
  if (sheet.lines.every((line) => isBlank(line[at] as string))) return "string";
  return (["number", "boolean"] as const).find((type) => straysIn(sheet, at, type).length === 0) ?? "string";
}

function cellJson(cell: string, type: ValueType): string {
  if (type !== "string" && isBlank(cell)) return "null";
  if (type === "string" || !fits(cell, type)) return JSON.stringify(cell);
  return type === "boolean" ? cell.trim().toLowerCase() : cell.trim();
}

/** A list of rows, each with its number as its `id`. */
export function numbered(rows: string): string {
  const withId = ({ members }: Place, index: number): string =>
    objectJson([["id", String(index + 1)], ...members.map(({ key, source }) => [key, source] as const)]);
  return `[${readJson(rows).items.map(withId).join(",")}]`;
}

export function sheetJson({ names, lines }: Sheet, types: readonly ValueType[]): string {
  const row = (line: string[]): string =>
    objectJson(names.map((name, at) => [name, cellJson(line[at] as string, types[at] ?? "string")]));
  return `[${lines.map(row).join(",")}]`;
}
