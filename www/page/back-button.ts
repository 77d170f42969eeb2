// Only the playground and `toolmock edit` follow the Back button: a page that embeds the library owns its history.

import type { ToolmockLibrary } from "../library/index.js";

const OPEN = "toolmock-open";

/**
 * Makes the browser's Back button do what the library's own does, through one extra entry in the history.
 * Returns what adds that entry, which is put off for as long as the address holds a shared link.
 */
export function followBackButton(library: ToolmockLibrary): () => void {
  const isAtStart = (): boolean => history.state !== OPEN && location.hash === "";
  function addEntry(): void {
    if (library.state?.draft && isAtStart()) history.pushState(OPEN, "");
  }
  library.addEventListener("navigate", addEntry);
  addEventListener("popstate", async () => {
    if (!isAtStart()) return;
    // The entry was left over from a file that is closed by now.
    if (!library.state?.draft) return history.back();
    if (!library.state.prompts.isAsking) await library.back();
    addEntry();
  });
  return addEntry;
}
