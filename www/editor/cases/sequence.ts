import { html, type TemplateResult } from "lit";
import { iconButton, segmented } from "../controls/buttons.js";
import { notes } from "../controls/notes.js";
import { responseEditor } from "../response/response.js";
import type { Place } from "../state/place.js";
import type { ToolFacts } from "../state/tool-facts.js";
import type { Workspace } from "../state/workspace.js";

/** Appends a copy of the last response. A single response becomes a sequence of two. */
export function addTurn(workspace: Workspace, respond: Place): void {
  const isList = respond.kind === "array";
  const last = (isList ? respond.items.at(-1) : respond)?.source || "{}";
  const turn = isList ? respond.items.length : 1;
  const edit = isList ? respond.insert(last) : respond.set(`[${last},${last}]`);
  workspace.edit([edit], {
    show: { turn },
    focus: `${respond.pointer}#turns`,
    say: `Response ${turn + 1} added`,
  });
}

/** The editor for a case's response. For a sequence, it also has buttons that choose which response to edit. */
export function caseResponse(workspace: Workspace, tool: ToolFacts, mockCase: Place): TemplateResult {
  const respond = mockCase.get("respond");
  if (respond.kind !== "array") return responseEditor(workspace, { tool, mockCase, response: respond });
  const { items } = respond;
  const turn = Math.max(0, Math.min(workspace.view.turn, items.length - 1));
  const response = respond.get(turn);
  const names = items.map(
    (_, index) => [index, `Call ${index + 1}${index === items.length - 1 ? " and later" : ""}`] as const,
  );
  const remove = (): void => {
    const edit = items.length > 2 ? response.remove() : respond.set(respond.get(1 - turn).source);
    workspace.edit([edit], { show: { turn: Math.max(0, turn - 1) }, say: `Response ${turn + 1} removed` });
  };
  const move = (to: number): void => workspace.edit([response.move(to)], { show: { turn: to } });
  const turns = html`<div class="row turns" data-at="${respond.pointer}#turns">
    ${segmented("Sequence", names, turn, (index) => workspace.show({ turn: index }))}
    ${iconButton("Add a response", "plus", () => addTurn(workspace, respond))}
    ${iconButton("Give this response one call earlier", "back", () => move(turn - 1), turn === 0)}
    ${iconButton("Remove this response", "trash", remove, items.length < 2)}
  </div>`;
  const editor = responseEditor(workspace, { tool, mockCase, response }, turns);
  const elsewhere = items.flatMap((item, index) =>
    workspace.findings
      .take(item)
      .map((finding) => ({ ...finding, message: `Call ${index + 1}: ${finding.message}` })),
  );
  return html`${editor}${notes(workspace, elsewhere)}`;
}
