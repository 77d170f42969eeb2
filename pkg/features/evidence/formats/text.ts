import { aligned } from "../../../base/table.js";
import type { EvidenceReport } from "../types.js";
import { sections, summary } from "./sections.js";

export function toTerminal(report: EvidenceReport): string {
  const blocks = sections(report).flatMap(({ title, table, note, lists }) => [
    [title, ...indented([...aligned(table), ...(note === undefined ? [] : [note])])],
    ...lists
      .filter(([, items]) => items.length > 0)
      .map(([heading, items]) => indented([`${heading}:`, ...items.map((item) => `- ${item}`)])),
  ]);
  return join([[`Evidence: ${summary(report)}`], ...blocks]);
}

export function toMarkdown(report: EvidenceReport): string {
  const blocks = sections(report).flatMap(({ title, table, note, lists }) => [
    [`### ${title}`],
    markdownTable(table),
    note === undefined ? [] : [note],
    ...lists
      .filter(([, items]) => items.length > 0)
      .flatMap(([heading, items]) => [[`**${heading}**`], items.map((item) => `- ${escaped(item)}`)]),
  ]);
  return join([["## Tool evidence"], [summary(report)], ...blocks]);
}

const join = (blocks: string[][]) =>
  `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`;

const indented = (lines: string[]) => lines.map((line) => `  ${line}`);

function markdownTable([headings, ...rows]: string[][]): string[] {
  if (!headings) return [];
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  const cell = (text: string) => (text === "-" ? text : escaped(text));
  return [line(headings), line(headings.map(() => "---")), ...rows.map((row) => line(row.map(cell)))];
}

/** Markup is escaped. GitHub makes links and mentions even of escaped text, so a word joiner breaks those up. */
function escaped(text: string): string {
  return text
    .trimStart()
    .replaceAll(/[\\`*[\]<>|~&#$]|(?<![\p{L}\d])_|_(?![\p{L}\d])|^[-+]|(?<=^\d+)[.)]/gu, "\\$&")
    .replaceAll(/@|:(?=\/\/)|www(?=\.)|#(?=\d)/gi, "$&&#8288;");
}
