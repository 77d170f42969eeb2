// The buttons that add a condition or a group to a `when`, a `where` or a group.

import { html, type TemplateResult } from "lit";
import type { JsonEdit } from "../../../pkg/entries/authoring.js";
import { icon, menu, type MenuItem } from "../../ui/index.js";
import { addButton } from "../controls/buttons.js";
import { objectJson, type Place } from "../state/place.js";
import type { ArgumentPath } from "../state/tool-facts.js";
import { type Clause, demandsIn } from "./clauses.js";
import { comparisonNamed, COMPARISONS, comparisonsOf, familiesOf } from "./comparisons.js";
import { addedDemand, asList, newDemand, newEntry, shortOperand } from "./edits.js";
import { itemScope, NOUNS, type Scope } from "./scope.js";
import { GROUP_WORDS } from "./words.js";

/** Where new conditions go. */
export interface Destination {
  place: Place;
  clauses: readonly Clause[];
  isShort: boolean;
  /** Edits to apply after creating `place`, which move it to its usual position among its siblings. */
  placing?: JsonEdit[];
  /** The group's name, such as "Condition 2". Absent at the top. */
  within?: string;
}

const NOW_A_LIST = "Only the list form can hold this group, so these conditions are now written as a list.";

/** The first path that has no condition yet. */
function nextPath(
  { paths }: Scope,
  { clauses, isShort }: Destination,
  type?: string,
): ArgumentPath | undefined {
  const used = clauses.map((clause) => (clause.is === "unknown" ? undefined : clause.subject?.path));
  const fitting = paths.filter((each) => type === undefined || each.type === type);
  return fitting.find(({ path }) => !used.includes(path)) ?? (isShort ? undefined : fitting[0]);
}

function addEntry(
  { workspace, key }: Scope,
  { place, clauses, placing = [] }: Destination,
  json: string,
): void {
  const isShort = place.kind === "object";
  workspace.edit([...(isShort ? [place.set(asList(clauses, key))] : []), place.insert(json), ...placing], {
    focus: `${place.pointer}/${clauses.length}`,
    ...(isShort && clauses.length > 0 && { notice: NOW_A_LIST }),
  });
}

function addMember(
  { workspace }: Scope,
  { place, placing = [] }: Destination,
  path: string,
  json: string,
): void {
  // An object can hold only one member whose name is still empty, so reuse that member if it exists.
  const edits = place.get(path).exists ? [] : [place.get(path).set(json), ...placing];
  const index = place.get(path).exists ? place.members.indexOf(place.get(path)) : place.size;
  workspace.edit(edits, { focus: `${place.pointer}#key${index}` });
}

function groupItems(scope: Scope, to: Destination): MenuItem[] {
  const next = nextPath(scope, to);
  const list = nextPath(scope, to, "array");
  const entry = newEntry(scope.key, next);
  const overItems = (name: "some" | "every") => (): void => {
    const path = list?.path ?? "";
    const [first = { path: "$item", type: "unknown", required: false }] = itemScope(scope, path).paths;
    if (to.isShort)
      return addMember(scope, to, path, `{"${name}":${objectJson([[first.path, newDemand(first)]])}}`);
    const parts = `[${newEntry(scope.key, first)}]`;
    addEntry(
      scope,
      to,
      objectJson([
        [scope.key, JSON.stringify(path)],
        [name, parts],
      ]),
    );
  };
  const negate = (): void =>
    to.isShort
      ? addMember(scope, to, next?.path ?? "", `{"not":${newDemand(next)}}`)
      : addEntry(scope, to, `{"not":${entry}}`);
  return [
    {
      label: GROUP_WORDS.anyOf,
      hint: "One of several conditions holds",
      run: () => addEntry(scope, to, `{"anyOf":[${entry}]}`),
    },
    {
      label: GROUP_WORDS.allOf,
      hint: "Several conditions hold together",
      run: () => addEntry(scope, to, `{"allOf":[${entry}]}`),
    },
    { label: GROUP_WORDS.not, hint: "A condition does not hold", run: negate },
    { label: "Some item", hint: "One item of a list meets conditions", run: overItems("some") },
    { label: "Every item", hint: "Each item of a list meets conditions", run: overItems("every") },
  ];
}

/** Menu items that add a second comparison on a path. The short form names each path once, so both share a member. */
function furtherItems({ workspace, paths }: Scope, { place }: Destination): MenuItem[] {
  return place.members.map((member, index) => {
    const taken =
      member.kind === "object" ? demandsIn(member).map(({ key }) => comparisonNamed(key)) : ["is" as const];
    const [first] = taken;
    const families = first
      ? [COMPARISONS[first].family]
      : familiesOf(paths.find(({ path }) => path === member.key)?.type);
    const op = comparisonsOf(...families).find((name) => !taken.includes(name));
    const run = (): void => {
      if (op)
        workspace.edit(addedDemand(member, op, shortOperand(op, undefined)), {
          focus: `${member.get(op).pointer}#op`,
        });
    };
    return {
      label: member.key || "…",
      heading: index === 0 ? "Another comparison on" : undefined,
      disabled: !op,
      run,
    };
  });
}

export function adders(scope: Scope, to: Destination): TemplateResult {
  const next = nextPath(scope, to);
  const add = (): void =>
    to.isShort
      ? addMember(scope, to, next?.path ?? "", newDemand(next))
      : addEntry(scope, to, newEntry(scope.key, next));
  const noun = NOUNS[scope.key].condition.toLowerCase();
  const whose = to.within ? ` to ${to.within.toLowerCase()}` : "";
  const items = [...groupItems(scope, to), ...furtherItems(scope, to)].map((item) => ({
    ...item,
    disabled: scope.isFull || item.disabled === true,
  }));
  return html`${addButton(`Add ${noun}`, add, { name: `Add ${noun}${whose}`, at: `${to.place.pointer}#add`, disabled: scope.isFull })}
    <span class="add-menu"
      >${menu({ label: `Add group of ${noun}s${whose}`, content: html`${icon("plus")}Add group`, items })}</span
    >`;
}
