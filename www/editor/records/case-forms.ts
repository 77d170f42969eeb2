// The forms for a case's `find`, `list`, `create`, `update` and `delete`.

import { html, nothing, type TemplateResult } from "lit";
import type { Check } from "toolmock";
import { clausesOf, comparisonsIn } from "../conditions/clauses.js";
import { conditionTree } from "../conditions/tree.js";
import { addButton } from "../controls/buttons.js";
import { captioned, checkbox, checkedField, select, wordSelect } from "../controls/fields.js";
import { otherFields } from "../controls/json-field.js";
import { roomLeft } from "../controls/limits.js";
import { pairs } from "../controls/pairs.js";
import { ALL_TYPES, blankOfType } from "../controls/typed.js";
import type { Place } from "../state/place.js";
import { keyFieldOf, type RecordField } from "../state/record-uses.js";
import type { ArgumentPath, ToolFacts } from "../state/tool-facts.js";
import type { Workspace } from "../state/workspace.js";
import { columnsOf } from "./columns.js";

/** What the form for one look-up or write needs. */
export interface Part {
  workspace: Workspace;
  tool: ToolFacts;
  place: Place;
  /** The table. It does not exist in this set if another set or the test supplies it. */
  table: Place;
  paths: readonly ArgumentPath[];
  /** The ids of datalists: the table's fields, and the call's placeholders. */
  lists: { paths: string; values: string };
  /** The checks of the look-up's `where`. */
  checks: readonly Check[];
}

const MOST_OFFERED = 12;

const PAGINGS = [
  { value: "", label: "None" },
  { value: "offset", label: "By offset" },
  { value: "page", label: "By page number" },
  { value: "after", label: "After a key" },
];

function setting(
  part: Part,
  key: string,
  label: string,
  options: { placeholder: string; list?: string; reading?: "number"; required?: true },
) {
  const { workspace, lists } = part;
  const place = part.place.get(key);
  const reading = options.reading ?? (place.kind === "number" ? "number" : "string");
  const field = checkedField(workspace, place, {
    list: lists.values,
    ...options,
    label,
    reading,
    optional: !options.required,
  });
  return html`<div class="setting">${field}</div>`;
}

function tableChoice(part: Part, key: "from" | "in"): TemplateResult {
  const { workspace, table } = part;
  const place = part.place.get(key);
  const names = workspace.root.get("records").members.map((each) => ({ value: each.key, label: each.key }));
  // A table from another set is not among the choices, so its name must be typed.
  if (!table.exists) workspace.marks.set(place.pointer, true);
  return workspace.marks.get(place.pointer)
    ? setting(part, key, "Table", { placeholder: "Its name", list: "table-names", required: true })
    : html`<div class="setting">${wordSelect(workspace, place, "Table", names)}</div>`;
}

function where({ workspace, place: lookUp, paths, lists, checks }: Part, about: string): TemplateResult {
  const place = lookUp.get("where");
  const clauses = clausesOf(place, "field");
  const { isFull } = roomLeft(workspace, "conditions", comparisonsIn(clauses).length);
  return html`${clauses.length > 0 ? html`<p class="muted small">${about}</p>` : nothing}
  ${conditionTree({ workspace, key: "field", paths, lists, isFull }, { place, clauses, checks, startsShort: true })}`;
}

/** The fields that a write sets, with a button to add each of the table's other fields. */
function assignments({ workspace, tool, table, lists }: Part, object: Place): TemplateResult {
  const offer = (words: string, key: string, json: string): TemplateResult =>
    addButton(words, () => workspace.edit([object.get(key).set(json)], { focus: object.get(key).pointer }), {
      name: `Set ${words}`,
    });
  const offers = (table.exists ? columnsOf(workspace, table) : [])
    .filter(({ name }) => name !== keyFieldOf(table) && !object.get(name).exists)
    .slice(0, MOST_OFFERED)
    .map(({ name, type }) =>
      offer(
        name,
        name,
        tool.paths.some(({ path }) => path === name) ? JSON.stringify(`{{${name}}}`) : blankOfType(type),
      ),
    );
  if (!object.get("...").exists) offers.push(offer("all the arguments", "...", '"{{$args}}"'));
  const spreads = object.get("...").exists ? " The name ... takes all the fields of its value." : "";
  return html`<p class="muted small">The fields to set.${spreads}</p>
    ${pairs(workspace, object, {
      noun: "row field",
      stem: "field",
      types: ALL_TYPES,
      staysEmpty: true,
      lists,
      offers,
    })}`;
}

function picks({ workspace, place: list, table }: Part): unknown {
  const pick = list.get("pick");
  const own = table.exists ? columnsOf(workspace, table).map(({ name }) => name) : [];
  const tick = (name: string): TemplateResult => {
    const item = pick.items.find(({ string }) => string === name);
    const toggled = item ? (pick.size > 1 ? item : pick).remove() : pick.insert(JSON.stringify(name));
    return checkbox(name, item !== undefined, () => workspace.edit([toggled]));
  };
  const names = [...new Set([...own, ...pick.items.map(({ typed }) => typed)])];
  if (names.length === 0) return nothing;
  return html`<div class="field" role="group" aria-label="Keep only these fields" data-at=${pick.pointer}>
    <span>Keep only these fields. With none ticked, all are kept.</span>
    <div class="ticks">${names.map(tick)}</div>
  </div>`;
}

function paging(part: Part): TemplateResult {
  const { workspace, place: list, tool } = part;
  const present = list.members.find(({ key }) => PAGINGS.some(({ value }) => value === key));
  const choose = (kind: string): void => {
    if (present) return workspace.edit([kind === "" ? present.remove() : present.rename(kind)]);
    const argument = tool.paths.find(({ path }) => [kind, "cursor"].includes(path))?.path ?? kind;
    const limit = list.get("limit").exists ? [] : [list.get("limit").set("20")];
    workspace.edit([list.get(kind).write(`{{${argument}}}`), ...limit]);
  };
  const kind = select({ label: "Paging", choices: PAGINGS, current: present?.key ?? "", choose });
  const reading = present?.key === "after" ? {} : ({ reading: "number" } as const);
  return html`<div class="setting">${captioned("Paging", kind)}</div>
    ${present ? setting(part, present.key, "Start at", { placeholder: "{{cursor}}", required: true, ...reading }) : nothing}`;
}

export const RECORD_FORMS: Record<RecordField, (part: Part) => unknown> = {
  find: (part) =>
    html`<div class="options">
        ${tableChoice(part, "from")}${setting(part, "key", "Key", { placeholder: "Any row" })}
      </div>
      ${where(part, "The row must meet these. A value may be a placeholder, such as {{id}}.")}
      ${otherFields(part.workspace, part.place, ["from", "key", "where"])}`,
  list: (part) =>
    html`<div class="options">
        ${tableChoice(part, "from")}
        ${setting(part, "sort", "Sort by", { placeholder: "Table order", list: part.lists.paths })}
        ${setting(part, "order", "Order", { placeholder: "asc or desc", list: "sort-orders" })}
      </div>
      ${where(part, "Rows must meet these. One whose value is written {{name?}} counts only if that argument is given.")}
      <div class="options">
        ${setting(part, "limit", "Most rows", { placeholder: "All", reading: "number" })}${paging(part)}
      </div>
      ${picks(part)}
      ${otherFields(part.workspace, part.place, ["from", "where", "sort", "order", "offset", "page", "after", "limit", "pick"])}`,
  create: (part) =>
    html`<div class="options">
        ${tableChoice(part, "in")}${setting(part, "key", "New key", { placeholder: "{{$n}} is the next number", required: true })}
      </div>
      ${assignments(part, part.place.get("row"))}
      ${otherFields(part.workspace, part.place, ["in", "key", "row"])}`,
  update: (part) => assignments(part, part.place),
  delete: ({ workspace, place }) =>
    place.isTrue ? nothing : checkbox("Delete it", false, () => workspace.edit([place.set("true")])),
};
