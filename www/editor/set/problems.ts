import { html, nothing, type TemplateResult } from "lit";
import type { Diagnostic } from "toolmock";
import { keysOf } from "../../../pkg/entries/authoring.js";
import { closeDialog } from "../../ui/index.js";
import { ADVANCED_FIELDS } from "../cases/advanced.js";
import { caseTitle } from "../cases/summary.js";
import { openLimits } from "../controls/limits.js";
import { findingNote, needsJsonView, showInJson } from "../controls/notes.js";
import { showRow } from "../records/grid.js";
import { MORE_FIELDS } from "../response/options.js";
import type { Workspace } from "../state/workspace.js";
import { openSetSettings } from "./settings.js";

const MOST_LISTED = 100;
const ORDER = { error: 0, warning: 1, info: 2 };

function placeWords(workspace: Workspace, finding: Diagnostic): string {
  const [top, tool, part, index] = keysOf(finding.pointer);
  if (workspace.showsJson && finding.line) return `Line ${finding.line}, column ${finding.column}`;
  if (top === "records" && tool !== undefined) return `Table ${tool}`;
  if (top !== "tools" || tool === undefined) return "This set";
  if (part !== "cases" || index === undefined) return part === "otherwise" ? `${tool} › Otherwise` : tool;
  const label = workspace.root.get("tools").get(tool).get("cases").get(Number(index)).get("label").string;
  return `${tool} › ${Number(index) + 1}. ${caseTitle(label)}`;
}

/** Opens whatever hides the finding's control, and focuses it. */
function reveal(workspace: Workspace, finding: Diagnostic): void {
  const [top, tool, part, index, field, ...inner] = keysOf(finding.pointer);
  if (workspace.showsJson || needsJsonView(finding)) return showInJson(workspace, finding);
  if (top === "limits") return openLimits(workspace);
  if (top === "now" || top === "mcp") return openSetSettings(workspace);
  if (top === "records" && tool !== undefined) {
    const rows = workspace.root.get(top).get(tool).get("rows");
    workspace.show({ table: tool }, finding.pointer);
    return showRow(
      workspace,
      rows.children.findIndex(({ key }) => part === "rows" && key === index),
    );
  }
  if (top !== "tools" || tool === undefined) return workspace.show({}, finding.pointer);
  const open =
    part === "otherwise" ? part : part === "cases" && index !== undefined ? Number(index) : undefined;
  workspace.show({ tool, open, turn: (field === "respond" && Number(inner[0])) || 0 }, finding.pointer);
  if (field && ADVANCED_FIELDS.includes(field)) workspace.marks.set("advanced", true);
  if ([index, ...inner.slice(0, 2)].some((step) => step && MORE_FIELDS.includes(step)))
    workspace.marks.set("more", true);
}

/** Lists every finding, the most severe first. Each has a link to its control. */
export function problemList(workspace: Workspace): TemplateResult {
  const all = workspace.findings.all.toSorted((a, b) => ORDER[a.severity] - ORDER[b.severity]);
  const item = (finding: Diagnostic): TemplateResult => {
    const go = (event: Event): void => {
      closeDialog(event);
      reveal(workspace, finding);
    };
    return html`<li>
      <button type="button" class="link" @click=${go}>${placeWords(workspace, finding)}</button
      >${findingNote(finding)}
    </li>`;
  };
  return html`<ul class="bare-list stack problems">
    ${all.slice(0, MOST_LISTED).map(item)}
    ${all.length > MOST_LISTED ? html`<li class="muted">And ${all.length - MOST_LISTED} more.</li>` : nothing}
  </ul>`;
}

export function openProblems(workspace: Workspace): void {
  workspace.openDialog(() => {
    const lead =
      workspace.findings.all.length > 0
        ? "Tests cannot load a set that has errors or is unfinished. Warnings and tips point at likely mistakes."
        : "Nothing to fix. Tests can load this set.";
    const body = html`<p class="muted">${lead}</p>
      ${problemList(workspace)}`;
    return { title: "Checks", wide: true, body };
  });
}
