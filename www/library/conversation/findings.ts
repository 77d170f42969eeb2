import { type Diagnostic, lint, type Policy } from "toolmock";
import { scenarioErrors } from "../../../pkg/entries/authoring.js";
import { memoizeLast } from "../../base/memoize.js";
import type { Place } from "../../editor/state/place.js";
import type { Catalog } from "../store/catalog.js";
import type { Conversation } from "./state.js";

export interface Finding {
  severity: Diagnostic["severity"];
  words: string;
}

/** The loader takes a policy as the bytes of its JSON too. */
const asWritten = ({ source }: Place) => new TextEncoder().encode(source) as unknown as Policy;

function finding({ severity, message, help }: Diagnostic, where?: string): Finding {
  const cause =
    where === undefined ? message.charAt(0).toUpperCase() + message.slice(1) : `${where}: ${message}`;
  return { severity, words: `${cause}.${help ? ` ${help}` : ""}` };
}

function lintTogether(conversation: Conversation, tools: unknown): Finding[] {
  const { root } = conversation;
  const lists = conversation.lists.map((list) =>
    conversation.listed(list).filter(({ path, entry }) => path === undefined || entry),
  );
  const [sets = [], ...ofSteps] = lists.map((list) =>
    list.map(({ entry, place }) => entry?.file.text ?? place.source),
  );
  const found = lint(sets, {
    // Numbered, so that typing a step's name needs no new analysis.
    steps: Object.fromEntries(ofSteps.map((each, index) => [String(index + 1), each])),
    policy: root.get("policy").exists ? asWritten(root.get("policy")) : undefined,
    policies: Object.fromEntries(
      root.get("policies").members.map((policy) => [policy.key, asWritten(policy)]),
    ),
    tools,
  });
  // Notes on a single set are for its own screen.
  return found.flatMap((diagnostic) => {
    const set = lists[Number(diagnostic.step ?? 0)]?.[diagnostic.setIndex];
    return diagnostic.severity === "info" ? [] : finding(diagnostic, set && `“${set.name}”`);
  });
}

/** Gives a function for what is wrong with the conversation, and with its sets when they are loaded together. */
export function checker(conversation: Conversation): (tools: unknown) => Finding[] {
  const together = memoizeLast((_parts: string, _catalog: Catalog, tools: unknown) =>
    lintTogether(conversation, tools),
  );
  return (tools) => {
    const { root, lists, draft, library } = conversation;
    // A blank name shows on its field.
    const own = scenarioErrors(draft.text).filter(
      ({ pointer }) => pointer !== "/scenario" && !pointer.startsWith("/polic"),
    );
    const parts = [...lists, root.get("policy"), root.get("policies")].map(({ source }) => source).join("\0");
    return [...own.map((error) => finding(error)), ...together(parts, library.catalog, tools)];
  };
}
