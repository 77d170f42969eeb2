import { compactJson, editJson, formatJson, type JsonEdit } from "../../../pkg/entries/authoring.js";
import { type Place, readJson, readJsonAt, syntaxError } from "../state/place.js";
import { changesBetween } from "../state/retyping.js";
import type { Editable, EditOptions, Workspace } from "../state/workspace.js";

/** The fields that say what a body is, and those that would be sent in its place. */
export const BODY_FIELDS = ["json", "text", "format", "layout", "base64", "events", "content", "rpcError"];

/**
 * A response's body. JSON is kept in `json`, or byte for byte in `text` with `"format": "json"`. That second way also
 * holds JSON that is half typed: nothing is lost, and the engine says what is wrong with it.
 */
export class Body implements Editable {
  readonly #workspace: Workspace;
  readonly #json: Place;
  readonly #text: Place;
  readonly #format: Place;
  readonly #layout: Place;
  /** While JSON from `json` is half typed, this mark holds the `format` that it had. */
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
    return new TextEncoder().encode(this.#sent).length;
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

  /** The same characters, handed over as JSON or as text. */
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

/** Gives `response` the listed fields as `from` has them, and leaves its others alone. */
export function takeFields(response: Place, from: Place, fields: readonly string[]): JsonEdit[] {
  if (response.kind !== "object") return [response.set(from.source)];
  return fields.map((key) =>
    from.get(key).exists ? response.get(key).set(from.get(key).source) : response.get(key).remove(),
  );
}
