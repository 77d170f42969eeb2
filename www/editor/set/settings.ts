import { html } from "lit";
import { closeDialog, dialog } from "../../ui/index.js";
import { button } from "../controls/buttons.js";
import { captioned, textField } from "../controls/fields.js";
import { jsonField } from "../controls/json-field.js";
import { findingNote } from "../controls/notes.js";
import type { Workspace } from "../state/workspace.js";

/** Opens the dialog for the set's `now` and `mcp`. */
export function openSetSettings(workspace: Workspace): void {
  workspace.openDialog((onClose) => {
    const { root, findings } = workspace;
    const now = root.get("now");
    const mcp = root.get("mcp");
    const clock = textField(workspace, now, {
      label: "The clock starts at",
      placeholder: "2027-01-31T09:00:00Z",
      reading: "string",
      optional: true,
      invalid: findings.hasError(now),
      edits: (json) => [now.set(json), ...root.placeBefore("now", ["records", "tools"])],
    });
    const body = html`${captioned("The clock starts at", clock)}
      <p class="muted small">It fills in <code>{{$now}}</code>, and gains a second with each write.</p>
      ${findings.within(now).map((each) => findingNote(each))}
      ${jsonField(workspace, mcp, { label: "What a mock MCP server says of itself", placeholder: '{ "instructions": "Search before you book." }' })}`;
    const actions = button("Done", closeDialog, { look: "primary" });
    return dialog({ title: "Clock and MCP server", wide: true, body, actions, onClose });
  });
}
