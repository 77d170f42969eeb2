import { html, nothing, type TemplateResult } from "lit";
import { plural } from "../../../pkg/entries/authoring.js";
import { icon } from "../../ui/index.js";
import { addButton } from "../controls/buttons.js";
import { problemCount } from "../controls/notes.js";
import { openPaste } from "../records/paste-dialog.js";
import type { Place } from "../state/place.js";
import type { Workspace } from "../state/workspace.js";
import { openAddTool } from "./add.js";

export function unknownToolFinding(workspace: Workspace, tool: Place) {
  return workspace.findings.within(tool).find(({ code }) => code === "unknown-tool");
}

function problemFlag(workspace: Workspace, place: Place): unknown {
  const problems = problemCount(workspace.findings.within(place));
  return (
    problems &&
    html`<span class="flag ${problems.tone}" title=${problems.words}>
      ${icon(problems.tone === "bad" ? "error" : "alert")}<span class="visually-hidden"
        >${problems.words}</span
      >
    </span>`
  );
}

function tableEntry(workspace: Workspace, table: Place): TemplateResult {
  return html`<li>
    <button
      type="button"
      class="tool"
      aria-current=${table === workspace.table ? "true" : nothing}
      @click=${() => workspace.show({ table: table.key })}
    >
      <span class="row">
        <span class="tool-name clip grow" title=${table.key}>${table.key}</span>
        <span class="small muted">${plural(table.get("rows").size, "row")}</span>
        ${problemFlag(workspace, table)}
      </span>
    </button>
  </li>`;
}

function entry(workspace: Workspace, tool: Place, isCurrent: boolean): TemplateResult {
  return html`<li>
    <button
      type="button"
      class="tool"
      aria-current=${isCurrent ? "true" : nothing}
      data-at="${tool.pointer}#entry"
      @click=${() => workspace.show({ tool: tool.key })}
    >
      <span class="row"
        ><span class="tool-name clip grow" title=${tool.key}>${tool.key}</span>
        ${problemFlag(workspace, tool)}</span
      >
      <span class="row small muted">
        ${plural(tool.get("cases").items.length, "case")}
        ${tool.get("otherwise").isContainer ? nothing : html`<span class="mark">Keeps looking</span>`}
      </span>
      ${unknownToolFinding(workspace, tool) ? html`<span class="small near-limit">The agent lacks this tool</span>` : nothing}
    </button>
  </li>`;
}

export function toolList(workspace: Workspace): TemplateResult {
  const current = workspace.table ? undefined : workspace.tool;
  return html`<nav class="pane tools" aria-label="Tools and tables">
    <h2>Tools</h2>
    ${addButton("Add tool", () => openAddTool(workspace), { at: "/tools#add" })}
    <ul class="bare-list">
      ${workspace.root.get("tools").members.map((tool) => entry(workspace, tool, tool === current))}
    </ul>
    <h2>Tables</h2>
    ${addButton("Add table", () => openPaste(workspace), { at: "/records#add" })}
    <ul class="bare-list">
      ${workspace.root.get("records").members.map((table) => tableEntry(workspace, table))}
    </ul>
  </nav>`;
}
