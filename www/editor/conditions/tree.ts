// A whole `when` or `where`: its comparisons, and its groups with theirs.

import { html, nothing, type TemplateResult } from "lit";
import type { Check } from "toolmock";
import type { JsonEdit } from "../../../pkg/entries/authoring.js";
import { checkNote } from "../controls/checks.js";
import { select } from "../controls/fields.js";
import { jsonField } from "../controls/json-field.js";
import { limitNote } from "../controls/limits.js";
import { notesFor } from "../controls/notes.js";
import type { Place } from "../state/place.js";
import { adders } from "./adding.js";
import { checkOf, type Clause, type GroupClause, type GroupName, isOverItems } from "./clauses.js";
import { comparisonRow, removeButton, subjectControl } from "./row.js";
import { itemScope, NOUNS, type Scope } from "./scope.js";
import { GROUP_WORDS } from "./words.js";

/** The position of a list of clauses within the tree. */
interface Level {
  /** The `when`, `where` or group that holds the clauses. The pointers in `checks` are relative to it. */
  around: Place;
  checks: readonly Check[] | undefined;
  /** The position of each enclosing group, counted from 1. */
  numbers: readonly number[];
  addAt: string;
}

/** Past this the indentation leaves no room, and a group is shown as JSON. */
const MOST_DEPTH = 5;

const COUNTERPARTS: Partial<Record<GroupName, GroupName[]>> = {
  anyOf: ["anyOf", "allOf"],
  allOf: ["anyOf", "allOf"],
  some: ["some", "every"],
  every: ["some", "every"],
};

const nameOf = ({ key }: Scope, numbers: readonly number[]): string =>
  `${NOUNS[key].condition} ${numbers.join(".")}`;

function group(scope: Scope, clause: GroupClause, level: Level, check: Check | undefined): TemplateResult {
  const { workspace } = scope;
  const { is, place, inner, subject, parts } = clause;
  const name = nameOf(scope, level.numbers);
  const inside = isOverItems(is) ? itemScope(scope, subject?.path ?? "") : scope;
  const takesMore = is !== "not" && parts[0]?.place !== inner;
  const addAt = takesMore ? `${inner.pointer}#add` : level.addAt;
  const choices = COUNTERPARTS[is]?.map((value) => ({ value, label: GROUP_WORDS[value] }));
  const kind = choices
    ? select({
        label: "Kind of group",
        choices,
        current: is,
        choose: (to) => workspace.edit([inner.rename(to)]),
      })
    : html`<b class="same-subject">${GROUP_WORDS[is]}</b>`;
  const content = rows(inside, parts, { around: place, checks: check?.parts, numbers: level.numbers, addAt });
  const destination = { place: inner, clauses: parts, isShort: inner.kind === "object", within: name };
  return html`<div class="condition" role="group" aria-label=${name} data-at=${place.pointer}>
    <div class="group-head">
      ${subject ? subjectControl(scope, subject) : nothing}${kind}${removeButton(scope, clause, name, level.addAt)}
    </div>
    <div class="stack tight group-parts">
      ${content}
      ${takesMore ? html`<div class="row wrap adders">${adders(inside, destination)}</div>` : nothing}
    </div>
    ${notesFor(workspace, place)} ${check ? checkNote(check, false) : nothing}
  </div>`;
}

function rows(scope: Scope, clauses: readonly Clause[], level: Level): TemplateResult[] {
  const { workspace } = scope;
  return clauses.map((clause, index) => {
    const numbers = [...level.numbers, index + 1];
    const name = nameOf(scope, numbers);
    const check = checkOf(clause, level.around, level.checks);
    // In the short form a comparison's place is its value, which has a JSON box of its own.
    const isOwnValue = clause.is === "comparison" && clause.value.pointer === clause.place.pointer;
    const isJson = !isOwnValue && workspace.showsAsJson(clause.place, numbers.length > MOST_DEPTH);
    if (clause.is === "unknown" || isJson)
      return jsonField(workspace, clause.place, {
        label: `${name}, as JSON`,
        placeholder: "",
        emptied: clause.goesWith,
      });
    return clause.is === "comparison"
      ? comparisonRow(scope, clause, { name, addAt: level.addAt, check })
      : group(scope, clause, { ...level, numbers }, check);
  });
}

export interface Conditions {
  place: Place;
  clauses: readonly Clause[];
  checks: readonly Check[];
  /** Whether to use the short form if there are no conditions yet. */
  startsShort: boolean;
  /** Puts a new `place` in order among its siblings. */
  placing?: JsonEdit[];
}

export function conditionTree(
  scope: Scope,
  { place, clauses, checks, startsShort, placing }: Conditions,
): unknown {
  const { workspace, key } = scope;
  if (workspace.showsAsJson(place, clauses[0]?.place === place))
    return jsonField(workspace, place, { label: `${NOUNS[key].whole}, as JSON`, placeholder: "" });
  // Remember the form, so that removing the last condition and adding another does not change the form.
  const mark = `${place.pointer}#short`;
  if (place.exists) workspace.marks.set(mark, place.kind === "object");
  const isShort = Boolean(workspace.marks.get(mark) ?? startsShort);
  return html`${rows(scope, clauses, { around: place, checks, numbers: [], addAt: `${place.pointer}#add` })}
    ${notesFor(workspace, place)}
    <div class="row wrap adders">
      ${adders(scope, { place, clauses, isShort, placing: place.exists ? [] : (placing ?? []) })}
      ${scope.isFull ? limitNote(workspace) : nothing}
    </div>`;
}
