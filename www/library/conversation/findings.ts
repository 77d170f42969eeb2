import { scenarioErrors } from "../../../pkg/entries/authoring.js";
import { memoizeLast } from "../../base/memoize.js";
import type { Catalog } from "../store/catalog.js";
import { type Finding, findingOf, lintTogether } from "../store/together.js";
import type { Conversation } from "./state.js";

/** Gives a function for what is wrong with the conversation, and with its sets when they are loaded together. */
export function checker(conversation: Conversation): (tools: unknown) => Finding[] {
  const together = memoizeLast((_parts: string, catalog: Catalog, tools: unknown) =>
    lintTogether(conversation.root, conversation.draft.path, (path) => catalog.get(path)?.file.text, tools),
  );
  return (tools) => {
    const { root, lists, draft, library } = conversation;
    // A blank name shows on its field.
    const own = scenarioErrors(draft.text).filter(
      ({ pointer }) => pointer !== "/scenario" && !pointer.startsWith("/polic"),
    );
    const parts = [...lists, ...["policy", "policies", "records", "now"].map((key) => root.get(key))]
      .map(({ source }) => source)
      .join("\0");
    return [...own.map((error) => findingOf(error)), ...together(parts, library.catalog, tools)];
  };
}
