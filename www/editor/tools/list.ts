import { html, nothing, type TemplateResult } from "lit";
import { plural } from "../../../pkg/entries/authoring.js";
import { icon } from "../../ui/index.js";
import { addButton } from "../controls/buttons.js";
import { problemCount } from "../controls/notes.js";
import type { Place } from "../state/place.js";
import type { Workspace } from "../state/workspace.js";
import { openAddTool } from "./add.js";

export function unknownToolFinding(workspace: Workspace, tool: Place) {
  return workspace.findings.within(tool).find(({ code }) => code === "unknown-tool");
}

function entry(workspace: Workspace, tool: Place, isCurrent: boolean): TemplateResult {
  const problems = problemCount(workspace.findings.within(tool));
  const flag =
    problems &&
    html`<span class="flag ${problems.tone}" title=${problems.words}>
      ${icon(problems.tone === "bad" ? "error" : "alert")}<span class="visually-hidden"
        >${problems.words}</span
      >
    </span>`;
  return html`<li>
    <button
      type="button"
      class="tool"
      aria-current=${isCurrent ? "true" : nothing}
      data-at="${tool.pointer}#entry"
      @click=${() => workspace.show({ tool: tool.key })}
    >
      <span class="row"><span class="tool-name clip grow" title=${tool.key}>${tool.key}</span> ${flag}</span>
      <span class="row small muted">
        ${plural(tool.get("cases").items.length, "case")}
        ${tool.get("otherwise").isContainer ? nothing : html`<span class="mark">Keeps looking</span>`}
      </span>
      ${unknownToolFinding(workspace, tool) ? html`<span class="small near-limit">The agent lacks this tool</span>` : nothing}
    </button>
  </li>`;
}

export function toolList(workspace: Workspace): TemplateResult {
  const current = workspace.tool;
  return html`<nav class="pane tools" aria-label="Tools">
    <h2>Tools</h2>
    ${addButton("Add tool", () => openAddTool(workspace), { at: "/tools#add" })}
    <ul class="bare-list">
      ${workspace.root.get("tools").members.map((tool) => entry(workspace, tool, tool === current))}
    </ul>
  </nav>`;
}
