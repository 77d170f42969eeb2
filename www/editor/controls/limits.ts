import { html, type TemplateResult } from "lit";
import { limits } from "../../../pkg/entries/authoring.js";
import type { Workspace } from "../state/workspace.js";
import { doneButton } from "./buttons.js";
import { checkedField } from "./fields.js";
import { findingNote } from "./notes.js";

const LIMITS = {
  cases: "Cases for one tool",
  conditions: "Conditions in one case",
  bodyBytes: "Bytes in one response",
};

type LimitName = keyof typeof LIMITS;

const NEARLY = 0.8;

export interface Room {
  /** "3 of 50". */
  words: string;
  /** The CSS class for `words`. */
  tone: "muted" | "near-limit" | "over-limit";
  isFull: boolean;
  isOver: boolean;
}

export function roomLeft(workspace: Workspace, name: LimitName, used: number): Room {
  const limit = Number(workspace.root.get("limits").get(name).source) || limits().defaults[name];
  return {
    words: `${used.toLocaleString("en")} of ${limit.toLocaleString("en")}`,
    tone: used > limit ? "over-limit" : used >= limit * NEARLY ? "near-limit" : "muted",
    isFull: used >= limit,
    isOver: used > limit,
  };
}

export function openLimits(workspace: Workspace): void {
  const field = (name: LimitName): TemplateResult => {
    const stated = workspace.root.get("limits");
    const place = stated.get(name);
    const isOnly = place.exists && stated.members.length === 1;
    const control = checkedField(workspace, place, {
      label: LIMITS[name],
      placeholder: String(limits().defaults[name]),
      reading: "number",
      optional: isOnly ? stated : place,
    });
    return html`${control}${workspace.findings.within(place).map((each) => findingNote(each))}`;
  };
  workspace.openDialog(() => ({
    title: "Limits of this set",
    body: html`<p class="muted">
        Limits catch a set that has grown by accident. Leave one empty for the usual figure.
      </p>
      ${(Object.keys(LIMITS) as LimitName[]).map(field)}`,
    actions: doneButton(),
  }));
}

export function limitNote(workspace: Workspace): TemplateResult {
  return html`<span class="muted small">
    The limit is reached.
    <button type="button" class="link" @click=${() => openLimits(workspace)}>Raise it</button>
  </span>`;
}
