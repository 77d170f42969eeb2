import { css, html, nothing, type TemplateResult } from "lit";
import { icon, type IconName } from "./icons.js";

export interface MenuItem {
  label: string;
  run: () => void;
  icon?: IconName;
  /** A second line: what the item does, or why it is disabled. */
  hint?: string | undefined;
  disabled?: boolean;
  danger?: boolean;
  /** A caption over this item and those after it. */
  heading?: string | undefined;
}

export interface MenuOptions {
  /** The button's accessible name. */
  label: string;
  items: readonly MenuItem[];
  /** What the button shows. Three dots by default. */
  content?: unknown;
}

const GAP = 4;
const itemsOf = (list: Element): HTMLElement[] => [...list.querySelectorAll<HTMLElement>("[role=menuitem]")];

function place(list: HTMLElement, button: HTMLElement): void {
  const anchor = button.getBoundingClientRect();
  const { width, height } = list.getBoundingClientRect();
  const fitsBelow = anchor.bottom + GAP + height <= innerHeight;
  const fitsRight = anchor.left + width + GAP <= innerWidth;
  list.style.top = `${Math.max(GAP, fitsBelow ? anchor.bottom + GAP : anchor.top - GAP - height)}px`;
  list.style.left = `${Math.max(GAP, fitsRight ? anchor.left : anchor.right - width)}px`;
}

function toggle(event: Event): void {
  event.preventDefault();
  const button = event.currentTarget as HTMLButtonElement;
  const list = button.nextElementSibling as HTMLElement;
  // As the popover's own button, a press on it no longer counts as a press outside.
  button.popoverTargetElement = list;
  if (!list.togglePopover()) return;
  place(list, button);
  itemsOf(list)[0]?.focus();
}

function showState(event: ToggleEvent): void {
  (event.target as Element).previousElementSibling?.setAttribute(
    "aria-expanded",
    `${event.newState === "open"}`,
  );
}

function close(list: HTMLElement): void {
  list.hidePopover();
  (list.previousElementSibling as HTMLElement).focus();
}

function moveFocus(event: KeyboardEvent): void {
  const list = event.currentTarget as HTMLElement;
  if (event.key === "Tab") return close(list);
  const items = itemsOf(list);
  const at = items.indexOf(event.target as HTMLElement);
  const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  items.at(next)?.focus();
}

function menuItem(item: MenuItem): TemplateResult {
  const choose = (event: Event): void => {
    if (item.disabled) return;
    close((event.currentTarget as Element).parentElement as HTMLElement);
    item.run();
  };
  return html`${item.heading ? html`<div class="menu-heading" aria-hidden="true">${item.heading}</div>` : nothing}
    <button
      type="button"
      role="menuitem"
      tabindex="-1"
      class=${item.danger ? "danger" : ""}
      aria-disabled=${item.disabled ? "true" : nothing}
      @click=${choose}
    >
      ${item.icon ? icon(item.icon) : nothing}
      <span>${item.label}${item.hint ? html` <small>${item.hint}</small>` : nothing}</span>
    </button>`;
}

/** A button that opens a list of actions. Focus is back on the button when an action runs. */
export function menu({ label, items, content }: MenuOptions): TemplateResult {
  return html`<button
      type="button"
      class="button quiet small ${content ? "" : "icon-only"}"
      aria-label=${label}
      aria-haspopup="menu"
      aria-expanded="false"
      @click=${toggle}
    >
      ${content ?? icon("more")}
    </button>
    <div
      class="menu"
      popover
      role="menu"
      aria-label=${label}
      @beforetoggle=${showState}
      @keydown=${moveFocus}
    >
      ${items.map(menuItem)}
    </div>`;
}

export const menuStyles = css`
  .menu {
    inset: auto;
    min-width: 180px;
    max-width: 320px;
    max-height: calc(100dvh - 8px);
    margin: 0;
    padding: 4px;
    border: 1px solid var(--line);
    border-radius: calc(var(--radius) + 2px);
    background: var(--surface);
    box-shadow: var(--shadow);
    color: var(--text);
    font-size: 14px;
    font-weight: 400;
  }
  .menu > button {
    display: flex;
    gap: 8px;
    width: 100%;
    padding: 6px 10px;
    border-radius: calc(var(--radius) - 2px);
    outline-offset: -2px;
  }
  .menu > button:is(:hover, :focus-visible) {
    background: var(--hover);
  }
  .menu .icon {
    margin-top: 2px;
  }
  .menu small {
    display: block;
    color: var(--muted);
    font-size: 12px;
  }
  .menu > .danger {
    color: var(--bad);
  }
  .menu > [aria-disabled="true"] {
    color: var(--muted);
    cursor: not-allowed;
  }
  .menu-heading {
    padding: 8px 10px 2px;
    color: var(--muted);
    font-size: 12px;
    font-weight: 600;
  }
`;
