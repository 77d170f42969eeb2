import {
  compactJson,
  editJson,
  encodeUtf8,
  formatJson,
  type JsonEdit,
} from "../../../pkg/entries/authoring.js";
import { type Place, readJson, readJsonAt, syntaxError } from "../state/place.js";
import { changesBetween } from "../state/retyping.js";
import type { Editable, EditOptions, Workspace } from "../state/workspace.js";

/** The fields of a response that hold or describe its body, and those that are sent in place of a body. */
export const BODY_FIELDS = ["json", "text", "format", "layout", "base64", "events", "content", "rpcError"];

/**
 * A response's body. A JSON body is stored in `json`, or byte for byte in `text` with `"format": "json"`. Half-typed
 * JSON is stored in the second way, so nothing is lost and the engine reports the syntax error.
 */
export class Body implements Editable {
  readonly #workspace: Workspace;
  readonly #json: Place;
  readonly #text: Place;
  readonly #format: Place;
  readonly #layout: Place;
  /** The key of the mark that remembers the original `format` while a `json` body is half typed. */
  readonly #parked: string;

  constructor(workspace: Workspace, response: Place) {
    this.#workspace = workspace;
    this.#json = response.get("json");
    this.#text = response.get("text");
    this.#format = response.get("format");
    this.#layout = response.get("layout");
    this.#parked = `${response.pointer}#parked`;
  }

  get place(): Place {
    return this.#json.exists ? this.#json : this.#text;
  }

  get isJson(): boolean {
    return this.#json.exists || this.#format.string === "json";
  }

  /** What the text box shows. */
  get typed(): string {
    return this.#json.exists ? formatJson(this.#json.source) : this.#text.typed;
  }

  get bytes(): number {
    return encodeUtf8(this.#sent).length;
  }

  /** The JSON value, for the form. Edits to it go through `edit`. */
  get value(): Place {
    return this.#json.exists ? this.#json : readJson(this.#text.typed, this.#text.pointer);
  }

  get #sent(): string {
    return this.#json.exists ? compactJson(this.#json.source) : this.#text.typed;
  }

  edit(edits: readonly JsonEdit[], options?: EditOptions): void {
    if (this.#json.exists) return this.#workspace.edit(edits, options);
    const inside = edits.map((edit) => ({ ...edit, pointer: edit.pointer.slice(this.#text.pointer.length) }));
    this.#workspace.edit([this.#text.write(editJson(this.#text.typed, inside))], options);
  }

  type(typed: string): void {
    const typing = `${this.#parked}#typing`;
    if (!this.isJson) return this.#workspace.edit([this.#text.write(typed)], { typing });
    const before = this.#workspace.textBefore(typing);
    const value = readJson(typed);
    if (!value.exists || (before === undefined && !this.#json.exists)) {
      const unfinished = !value.exists && (this.#json.exists || before !== undefined);
      return this.#workspace.edit(this.#jsonEdits(typed), { typing, unfinished });
    }
    this.#workspace.marks.delete(this.#parked);
    const stored = before === undefined ? this.#json : readJsonAt(before, this.#json.pointer);
    this.#workspace.edit(changesBetween(stored, value), { typing });
  }

  /** Switches the body between JSON and text, and keeps its characters. */
  convert(toJson: boolean): void {
    const { marks } = this.#workspace;
    marks.delete(this.#parked);
    if (!toJson) return this.#workspace.edit([...this.#asText(this.#sent), this.#format.remove()]);
    marks.set(this.#parked, "");
    this.#workspace.edit([
      this.#format.write("json"),
      ...this.#jsonEdits(this.#sent.trim() === "" ? "{}" : this.#sent),
    ]);
  }

  #jsonEdits(typed: string): JsonEdit[] {
    const { marks } = this.#workspace;
    if (syntaxError(typed)) {
      if (this.#json.exists) marks.set(this.#parked, this.#format.source);
      return [...this.#asText(typed), this.#format.write("json")];
    }
    if (this.#json.exists) return [this.#json.set(typed)];
    const format = marks.get(this.#parked);
    if (format === undefined) return [this.#text.write(typed)];
    marks.delete(this.#parked);
    const renamed = this.#text.exists ? [this.#text.rename("json")] : [];
    return [
      ...renamed,
      this.#json.set(typed),
      format ? this.#format.set(String(format)) : this.#format.remove(),
    ];
  }

  #asText(text: string): JsonEdit[] {
    return [
      ...(this.#json.exists ? [this.#text.remove(), this.#layout.remove(), this.#json.rename("text")] : []),
      this.#text.write(text),
    ];
  }
}

/** Edits that copy the listed fields from `from` to `response`. A listed field that `from` lacks is removed. */
export function takeFields(response: Place, from: Place, fields: readonly string[]): JsonEdit[] {
  if (response.kind !== "object") return [response.set(from.source)];
  return fields.map((key) =>
    from.get(key).exists ? response.get(key).set(from.get(key).source) : response.get(key).remove(),
  );
}
