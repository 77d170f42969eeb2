// Many edits to one JSON file. `editJson` reads all of its text for each, so it is given one part at a time.

import { editJson, type JsonEdit } from "../../engine/json-editing.js";
import { spliced, type Stretch } from "../../engine/spans.js";

/** The parts come in the order of the text. Their edits' pointers start at the part. */
export function editParts(text: string, parts: readonly [Stretch, JsonEdit[]][]): string {
  const isOneLine = !text.trimEnd().includes("\n");
  const firstIndent = /\r?\n[ \t]+(?=\S)/.exec(text)?.[0] ?? "";
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const indentAt = (at: number) => /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", at) + 1, at))?.[0];
  const changes = parts.map(([part, edits]): [Stretch, string] => {
    // A list around the part shows the editor how the file is laid out.
    const opening = isOneLine ? "[0," : `[${firstIndent}0,${newline}${indentAt(part.start)}`;
    const inList = edits.map((edit) => ({ ...edit, pointer: `/1${edit.pointer}` }));
    return [part, editJson(`${opening}${part.source}]`, inList).slice(opening.length, -1)];
  });
  return spliced(text, changes);
}
