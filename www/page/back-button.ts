// Only the playground and `toolmock edit` follow the Back button: a page that embeds the library owns its history.

import type { ToolmockLibrary } from "../library/index.js";

const OPEN = "toolmock-open";

/**
 * Makes the browser's Back button act as the library's own, by adding one entry to the history. No entry is added while
 * the address holds a shared link, so call the returned function once the link has been opened.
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
