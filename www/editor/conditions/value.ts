import { html, nothing, type TemplateResult } from "lit";
import type { Comparison } from "toolmock";
import { checkbox, type Choice, enumChoices, enumSelect, textField } from "../controls/fields.js";
import { jsonField } from "../controls/json-field.js";
import type { Place } from "../state/place.js";
import type { ArgumentPath } from "../state/tool-facts.js";
import type { Workspace } from "../state/workspace.js";
import type { ComparisonClause } from "./clauses.js";
import { factsOf, familiesOf } from "./comparisons.js";

const PICKS_ONE: readonly Comparison[] = ["is", "isNot", "eq", "ne"];

/** What is known about a comparison's argument, which decides the control for its value. */
interface Offer {
  known: ArgumentPath | undefined;
  isDate: boolean;
  /** The id of a datalist of placeholders, where the value may be one. */
  list: string | undefined;
}

const DATE_HINT = "2027-01-31";

function bounds(
  workspace: Workspace,
  value: Place,
  invalid: boolean,
  { isDate, list }: Offer,
): TemplateResult {
  const bound = (index: number, label: string): TemplateResult => {
    const pair = (json: string): string => (index === 0 ? `[${json},""]` : `["",${json}]`);
    const edits = (json: string) => [
      value.items.length === 2 ? value.get(index).set(json) : value.set(pair(json)),
    ];
    return textField(workspace, value.get(index), {
      label,
      placeholder: isDate ? DATE_HINT : label,
      list,
      reading: "number",
      invalid,
      edits,
    });
  };
  return html`${bound(0, "From")}<span class="muted">and</span>${bound(1, "To")}`;
}

function ticks(workspace: Workspace, value: Place, choices: Choice[]): TemplateResult {
  const strays = value.items.filter(({ typed }) => !choices.some(({ label }) => label === typed));
  const all = [...choices, ...strays.map(({ source, typed }) => ({ value: source, label: typed }))];
  const tick = (choice: Choice): TemplateResult => {
    const item = value.items.find(({ typed }) => typed === choice.label);
    const added = value.exists ? value.insert(choice.value) : value.set(`[${choice.value}]`);
    const toggled = item ? (value.items.length > 1 ? item : value).remove() : added;
    return checkbox(choice.label, item !== undefined, () => workspace.edit([toggled]));
  };
  return html`<div class="ticks" role="group" aria-label="Values" data-at=${value.pointer}>
    ${all.map(tick)}
  </div>`;
}

/** The engine reads comma-separated text as a list, so a list of plain words is shown, and retyped, that way. */
function listText(value: Place): string {
  const words = value.items.map(({ string }) => string ?? "");
  const arePlain = words.every((word) => word !== "" && word === word.trim() && !/[,[\n]/.test(word));
  return value.kind === "array" && arePlain ? words.join(", ") : value.typed;
}

/** The control that fits the comparison and the argument. */
export function valueControl(workspace: Workspace, clause: ComparisonClause, offer: Offer): unknown {
  const { op, value, place } = clause;
  const { known: argument, isDate, list } = offer;
  const takes = op ? factsOf(op).takes : "text";
  const invalid = workspace.findings.hasError(value);
  const choices = enumChoices(argument?.enum);
  const common = { label: "Value", optional: true, invalid, list };
  if (takes === "none") {
    // In the short form such a comparison takes `true`.
    if (place.pointer === value.pointer)
      return value.isTrue ? nothing : checkbox("Holds", false, () => workspace.edit([value.set("true")]));
    return value.exists ? textField(workspace, value, { ...common, reading: "string" }) : nothing;
  }
  const isJson = takes === "items" || value.kind === "object" || (value.kind === "array" && takes === "text");
  if (workspace.showsAsJson(value, isJson))
    return jsonField(workspace, value, { label: "Value, as JSON", placeholder: '["a", "b"]', isBare: true });
  // One placeholder can stand for both ends.
  if (takes === "range" && value.kind === "string")
    return textField(workspace, value, { ...common, reading: "string" });
  if (takes === "range") return bounds(workspace, value, invalid, offer);
  if (takes === "list") {
    if (choices.length > 0 && (!value.exists || value.kind === "array"))
      return ticks(workspace, value, choices);
    return textField(workspace, value, {
      ...common,
      placeholder: "red, green, blue",
      reading: "string",
      shown: listText(value),
    });
  }
  if (choices.length > 0 && op && PICKS_ONE.includes(op)) {
    return enumSelect(value, choices, "Value", (json) =>
      workspace.edit([json ? value.set(json) : value.remove()]),
    );
  }
  if (takes === "pattern") {
    return textField(workspace, value, {
      ...common,
      placeholder: "^A\\d+$",
      reading: "string",
      look: "mono",
    });
  }
  const isNumber = takes === "number" || familiesOf(argument?.type).includes("number");
  // Text stays text here: "007" or "null" must not turn into another value.
  const reading = isNumber || (value.kind === "number" && argument?.type !== "string") ? "number" : "string";
  const placeholder =
    value.string === "" ? "Empty text" : isNumber ? (isDate ? DATE_HINT : "Number") : "Value";
  return textField(workspace, value, { ...common, placeholder, reading });
}
