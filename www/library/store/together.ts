// Finds errors that appear only when files are loaded together: with the agent's tools, or in one conversation.

import { type Diagnostic, lint, type Policy } from "toolmock";
import { encodeUtf8, isLeftToOthers, resolvePath } from "../../../pkg/entries/authoring.js";
import { type Place, readJson } from "../../editor/state/place.js";
import type { Catalog } from "./catalog.js";
import { type Kind, nameIn } from "./entry.js";

export interface Finding {
  severity: Diagnostic["severity"];
  words: string;
}

/** The loader takes a policy as the bytes of its JSON too. */
const asWritten = ({ source }: Place) => encodeUtf8(source) as unknown as Policy;

export function findingOf(diagnostic: Diagnostic, where?: string): Finding {
  const { message, help } = diagnostic;
  const severity = isLeftToOthers(diagnostic) ? "warning" : diagnostic.severity;
  const cause =
    where === undefined ? message.charAt(0).toUpperCase() + message.slice(1) : `${where}: ${message}`;
  return { severity, words: `${cause}.${help ? ` ${help}` : ""}` };
}

/** A conversation's own tables. Rows in a file of their own are not in the library. */
function tablesOf(root: Place): Record<string, { key?: string; rows?: string }> {
  return Object.fromEntries(
    root.get("records").members.map((table) => {
      const key = table.get("key").string;
      const rows = table.get("rows");
      return [
        table.key,
        { ...(key !== undefined && { key }), ...(rows.isContainer && { rows: rows.source }) },
      ];
    }),
  );
}

/** The errors and warnings of the conversation at `path`. A set that `textAt` does not give is left out. */
export function lintTogether(
  root: Place,
  path: string,
  textAt: (path: string) => string | undefined,
  tools: unknown,
): Finding[] {
  const lists = [root, ...root.get("steps").items].map((owner) =>
    owner
      .get("sets")
      .items.flatMap((item) =>
        item.string === undefined ? item.source : (textAt(resolvePath(path, item.string)) ?? []),
      ),
  );
  const [sets = [], ...ofSteps] = lists;
  const found = lint(sets, {
    // Steps are named by number, so that renaming a step does not need a new analysis.
    steps: Object.fromEntries(ofSteps.map((each, index) => [String(index + 1), each])),
    policy: root.get("policy").exists ? asWritten(root.get("policy")) : undefined,
    policies: Object.fromEntries(
      root.get("policies").members.map((policy) => [policy.key, asWritten(policy)]),
    ),
    records: tablesOf(root),
    now: root.get("now").string,
    tools,
  });
  // Info findings concern a single set, and are shown when that set is open.
  return found.flatMap((diagnostic) => {
    if (diagnostic.severity === "info") return [];
    const set = lists[Number(diagnostic.step ?? 0)]?.[diagnostic.setIndex];
    return findingOf(diagnostic, set && `“${nameIn(set) || "Untitled set"}”`);
  });
}

const errorWords = (findings: readonly Finding[]): string[] =>
  findings.flatMap(({ severity, words }) => (severity === "error" ? words : []));

/** Why a file that loads by itself would not load in this library. `toolsFor` gives the agent's tools for a file. */
export function conflictsOf(
  catalog: Catalog,
  { kind, path, text }: { kind: Kind; path: string; text: string },
  toolsFor: (kind: Kind, path: string, text: string) => unknown,
): string[] {
  const stored = (at: string): string | undefined => {
    const entry = catalog.get(at);
    return entry?.isValid ? entry.file.text : undefined;
  };
  const tools = toolsFor(kind, path, text);
  if (kind === "conversation") return errorWords(lintTogether(readJson(text), path, stored, tools));
  const alone = errorWords(lint([text], { tools }).map((each) => findingOf(each)));
  if (alone.length > 0) return alone;
  return catalog.usesOf(path).flatMap(({ conversation: { file, name } }) => {
    const errorsWith = (textAt: typeof stored): string[] =>
      errorWords(
        lintTogether(readJson(file.text), file.path, textAt, toolsFor("conversation", file.path, file.text)),
      );
    const errors = errorsWith((at) => (at === path ? text : stored(at)));
    // A conversation that is broken already must not stop the change that starts to mend it.
    if (errors.length === 0 || errorsWith(stored).length > 0) return [];
    return errors.map((words) => `In the conversation “${name}”: ${words}`);
  });
}
