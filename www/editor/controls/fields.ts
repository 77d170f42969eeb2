import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { JsonEdit } from "../../../pkg/entries/authoring.js";
import type { Place } from "../state/place.js";
import type { Editable } from "../state/workspace.js";

/** How typed text is stored. "number" keeps text that is no number yet as a string; "any" also reads true, false and null. */
export type Reading = "string" | "number" | "any";

export interface FieldOptions {
  label: string;
  placeholder?: string | undefined;
  /** Left out, it follows from what the field held when it took focus. */
  reading?: Reading | undefined;
  /** An emptied field is removed from the set. */
  optional?: boolean;
  required?: boolean;
  multiline?: boolean;
  invalid?: boolean;
  look?: string;
  /** The id of a datalist. */
  list?: string | undefined;
  /** In place of the value as written. */
  shown?: string;
  /** In place of setting the field to this JSON. */
  edits?: (json: string) => JsonEdit[];
}

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

function jsonOfTyped(typed: string, reading: Reading): string {
  const isNumber = reading !== "string" && JSON_NUMBER.test(typed);
  const isWord = reading === "any" && ["true", "false", "null"].includes(typed);
  return isNumber || isWord ? typed : JSON.stringify(typed);
}

// On the way to "1.5" a number is the string "1." for a moment, and a postcode must not become a number.
const readingAtFocus = new WeakMap<EventTarget, Reading>();

export function valueOf(event: Event): string {
  return (event.target as HTMLInputElement).value;
}

/** A text field for the value at `place`. What is typed is stored at once, finished or not. */
export function textField(target: Editable, place: Place, options: FieldOptions): TemplateResult {
  const shown = options.shown ?? place.typed;
  const present: Reading = place.string ? "string" : "any";
  const focus = (event: Event): unknown => readingAtFocus.set(event.target as Element, present);
  const input = (event: Event): void => {
    const typed = valueOf(event);
    const json = jsonOfTyped(
      typed,
      options.reading ?? readingAtFocus.get(event.target as Element) ?? present,
    );
    const edits =
      options.optional && typed === "" ? [place.remove()] : (options.edits?.(json) ?? [place.set(json)]);
    target.edit(edits, { typing: place.pointer });
  };
  // A one-line input would drop the line breaks of a value that has some.
  return options.multiline || shown.includes("\n")
    ? html`<textarea
        rows="1"
        class=${options.look ?? nothing}
        aria-label=${options.label}
        aria-invalid=${options.invalid ? "true" : nothing}
        placeholder=${options.placeholder ?? nothing}
        data-at=${place.pointer}
        .value=${live(shown)}
        @focus=${focus}
        @input=${input}
      ></textarea>`
    : html`<input
        class=${options.look ?? nothing}
        aria-label=${options.label}
        aria-invalid=${options.invalid ? "true" : nothing}
        aria-required=${options.required ? "true" : nothing}
        placeholder=${options.placeholder ?? nothing}
        list=${options.list ?? nothing}
        autocomplete="off"
        spellcheck="false"
        data-at=${place.pointer}
        .value=${live(shown)}
        @focus=${focus}
        @input=${input}
      />`;
}

/** A field for the name of `member`. A name that a sibling has is refused, and given up on leaving the field. */
export function keyField(target: Editable, parent: Place, member: Place, label: string): TemplateResult {
  const at = `${parent.pointer}#key${parent.members.indexOf(member)}`;
  const input = (event: Event): void => {
    const field = event.target as HTMLInputElement;
    const isTaken = field.value !== member.key && parent.get(field.value).exists;
    field.setCustomValidity(isTaken ? "This name is already used here." : "");
    if (field.reportValidity()) target.edit([member.rename(field.value)], { typing: at });
  };
  const leave = (event: Event): void => {
    const field = event.target as HTMLInputElement;
    if (field.validity.valid) return;
    field.value = member.key;
    field.setCustomValidity("");
  };
  return html`<input
    class="key"
    aria-label=${label}
    autocomplete="off"
    spellcheck="false"
    data-at=${at}
    .value=${member.key}
    @input=${input}
    @blur=${leave}
  />`;
}

export interface Choice {
  value: string;
  label: string;
}

export interface SelectOptions {
  label: string;
  choices: readonly Choice[];
  /** One that is not among the choices is added to them, so nothing written by hand is hidden. */
  current: string;
  currentLabel?: string;
  choose: (value: string) => void;
  at?: string;
  invalid?: boolean;
}

export function select({ choices, current, ...options }: SelectOptions): TemplateResult {
  const isOffered = choices.some(({ value }) => value === current);
  const all = isOffered ? choices : [{ value: current, label: options.currentLabel ?? current }, ...choices];
  return html`<select
    aria-label=${options.label}
    aria-invalid=${options.invalid ? "true" : nothing}
    data-at=${options.at ?? nothing}
    @change=${(event: Event) => options.choose(valueOf(event))}
  >
    ${all.map(({ value, label }) => html`<option value=${value} .selected=${live(value === current)}>${label}</option>`)}
  </select>`;
}

/** A choice of strings for `place`. The choice with an empty value removes it. */
export function wordSelect(
  target: Editable,
  place: Place,
  label: string,
  choices: readonly Choice[],
): TemplateResult {
  const choose = (value: string): void => target.edit([value === "" ? place.remove() : place.write(value)]);
  return select({ label, choices, current: place.typed, choose, at: place.pointer });
}

export function checkbox(
  words: unknown,
  checked: boolean,
  toggle: (checked: boolean) => void,
): TemplateResult {
  const change = (event: Event): void => toggle((event.target as HTMLInputElement).checked);
  return html`<label class="check"
    ><input type="checkbox" .checked=${live(checked)} @change=${change} />${words}</label
  >`;
}

/** Sets `place` to true, or removes it. */
export function flagEdit(place: Place, on: boolean): JsonEdit {
  return on ? place.set("true") : place.remove();
}

export function captioned(caption: string, control: unknown): TemplateResult {
  return html`<label class="field"><span>${caption}</span>${control}</label>`;
}
