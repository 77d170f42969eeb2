import { html } from "lit";
import { doneButton } from "../controls/buttons.js";
import { checkedField } from "../controls/fields.js";
import { jsonField } from "../controls/json-field.js";
import { findingNote } from "../controls/notes.js";
import type { Workspace } from "../state/workspace.js";

/** Opens the dialog for the set's `now` and `mcp`. */
export function openSetSettings(workspace: Workspace): void {
  workspace.openDialog(() => {
    const { root, findings } = workspace;
    const now = root.get("now");
    const mcp = root.get("mcp");
    const clock = checkedField(workspace, now, {
      label: "The clock starts at",
      placeholder: "2027-01-31T09:00:00Z",
      optional: true,
      edits: (json) => [now.set(json), ...root.placeBefore("now", ["records", "tools"])],
    });
    const body = html`${clock}
      <p class="muted small">It fills in <code>{{$now}}</code>, and gains a second with each write.</p>
      ${findings.within(now).map((each) => findingNote(each))}
      ${jsonField(workspace, mcp, { label: "What a mock MCP server says of itself", placeholder: '{ "instructions": "Search before you book." }' })}`;
    return { title: "Clock and MCP server", wide: true, body, actions: doneButton() };
  });
}
