import { html, nothing, type TemplateResult } from "lit";
import { closeDialog, icon, type IconName } from "../../ui/index.js";

export interface ButtonOptions {
  icon?: IconName;
  /** CSS classes to add to the class `button`. */
  look?: string;
  /** A disabled button stays focusable, so that focus is not lost when pressing the button disables it. */
  disabled?: boolean;
  /** The accessible name, where the visible words are not enough. */
  name?: string;
  at?: string;
}

type Action = (event: Event) => void;

export function button(words: string, run: Action, options: ButtonOptions = {}): TemplateResult {
  return html`<button
    type="button"
    class="button ${options.look ?? ""}"
    aria-label=${options.name ?? nothing}
    title=${words === "" ? (options.name ?? nothing) : nothing}
    aria-disabled=${options.disabled ? "true" : nothing}
    data-at=${options.at ?? nothing}
    @click=${options.disabled ? nothing : run}
  >
    ${options.icon ? icon(options.icon) : nothing}${words}
  </button>`;
}

export function iconButton(name: string, picture: IconName, run: Action, disabled = false): TemplateResult {
  // Ignore the second click of a double click. After a row is removed, that click would land on the next row's button.
  const removes = picture === "close" || picture === "trash";
  const press = (event: Event): unknown => (removes && (event as MouseEvent).detail > 1) || run(event);
  return button("", press, { icon: picture, name, look: "quiet small icon-only", disabled });
}

export function addButton(words: string, run: Action, options: ButtonOptions = {}): TemplateResult {
  return button(words, run, { icon: "plus", look: "quiet small add", ...options });
}

/** The button that closes a dialog whose edits were made as they were typed. */
export function doneButton(): TemplateResult {
  return button("Done", closeDialog, { look: "primary" });
}

/** A few choices side by side, of which one is pressed. */
export function segmented<Value>(
  label: string,
  choices: readonly (readonly [Value, string])[],
  current: Value,
  choose: (value: Value) => void,
): TemplateResult {
  return html`<div class="segmented" role="group" aria-label=${label}>
    ${choices.map(
      ([value, words]) =>
        html`<button
          type="button"
          aria-pressed=${value === current}
          @click=${() => value === current || choose(value)}
        >
          ${words}
        </button>`,
    )}
  </div>`;
}

/** The button over a section that folds away. */
export function foldButton(words: unknown, isOpen: boolean, toggle: (open: boolean) => void): TemplateResult {
  return html`<button type="button" class="fold" aria-expanded=${isOpen} @click=${() => toggle(!isOpen)}>
    ${icon("chevron-right")}${words}
  </button>`;
}
