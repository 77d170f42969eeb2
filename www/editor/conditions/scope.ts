import type { ArgumentPath } from "../state/tool-facts.js";
import type { Workspace } from "../state/workspace.js";
import type { SubjectKey } from "./clauses.js";

/** What some conditions are about: a call's arguments, a row's fields, or an item of a list in either. */
export interface Scope {
  workspace: Workspace;
  key: SubjectKey;
  paths: readonly ArgumentPath[];
  /** The ids of datalists: the paths, and the placeholders that a value may be. */
  lists?: { paths: string; values?: string };
  /** Whether the case has as many conditions as it may. */
  isFull: boolean;
}

export const NOUNS = {
  arg: { subject: "Argument", condition: "Condition", whole: "When" },
  field: { subject: "Field", condition: "Row condition", whole: "Where" },
} as const;

/** Inside `some` and `every`, paths start at an item of the list. */
export function itemScope(scope: Scope, list: string): Scope {
  const item = `${list}[*]`;
  const own = scope.paths.find(({ path }) => path === item);
  const members = scope.paths
    .filter(({ path }) => path.startsWith(`${item}.`))
    .map((each) => ({ ...each, path: each.path.slice(item.length + 1) }));
  return { ...scope, paths: own ? [...members, { ...own, path: "$item" }] : members };
}
