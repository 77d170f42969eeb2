import { html, nothing, type TemplateResult } from "lit";
import type { Explanation } from "toolmock";
import { icon } from "../../ui/index.js";
import { button, segmented } from "../controls/buttons.js";
import { limitNote, roomLeft } from "../controls/limits.js";
import { badge, notes, notesFor, problemBadge } from "../controls/notes.js";
import { responseEditor } from "../response/response.js";
import { firstResponse } from "../response/templates.js";
import type { ToolFacts } from "../state/tool-facts.js";
import type { Workspace } from "../state/workspace.js";
import { caseCard, openCase, PAGE } from "./case.js";
import { responseWords } from "./summary.js";

function pager(workspace: Workspace, first: number, count: number): unknown {
  if (count <= PAGE) return nothing;
  const turnTo = (open: number) => (): void => workspace.show({ open });
  return html`<div class="row">
    <span class="muted small grow">Showing ${first + 1} to ${Math.min(first + PAGE, count)}</span>
    ${button("Earlier cases", turnTo(first - PAGE), { look: "small", disabled: first === 0 })}
    ${button("Later cases", turnTo(first + PAGE), { look: "small", disabled: first + PAGE >= count })}
  </div>`;
}

export function caseList(
  workspace: Workspace,
  tool: ToolFacts,
  tried: Explanation | undefined,
): TemplateResult {
  const cases = tool.place.get("cases");
  const count = cases.items.length;
  const open = openCase(workspace, tool.place);
  if (typeof open === "number") workspace.caseInView = open;
  const first = Math.floor(Math.max(0, Math.min(workspace.caseInView, count - 1)) / PAGE) * PAGE;
  const room = roomLeft(workspace, "cases", count);
  const traces = new Map(tried?.trace[0]?.cases.map((trace) => [trace.case, trace]));
  const cards = cases.items.slice(first, first + PAGE).map((mockCase, offset) => {
    const index = first + offset;
    const trace = tried && (traces.get(index) ?? "skipped");
    return caseCard(workspace, tool, mockCase, {
      index,
      count,
      isOpen: index === open,
      hasRoom: !room.isFull,
      trace,
    });
  });
  const add = (): void =>
    workspace.edit([cases.insert(`{"respond":${firstResponse(tool)}}`)], {
      show: { open: count },
      focus: cases.get(count).get("label").pointer,
      say: `Case ${count + 1} added`,
    });
  const addButton = button("Add case", add, {
    icon: "plus",
    look: count === 0 ? "primary" : "",
    disabled: room.isFull,
    at: `${cases.pointer}#add`,
  });
  const depth = cases.pointer.split("/").length;
  const aboutTheList = workspace.findings.take(cases, ({ pointer }) => pointer.split("/").length === depth);
  return html`<section class="stack" aria-label="Cases">
    <div class="row">
      <h3 class="grow">Cases <span class="muted light">The first that fits a call answers it.</span></h3>
      <span class="small ${room.tone}">${room.words}</span>
    </div>
    ${notes(workspace, aboutTheList)} ${pager(workspace, first, count)}
    ${
      count === 0
        ? html`<div class="empty blank">
            <h4>No cases yet</h4>
            <p>A case says which calls it answers, and what the agent gets back.</p>
            ${addButton}
          </div>`
        : html`<ol class="stack bare-list cases">
              ${cards}
            </ol>
            <div class="row wrap">${addButton}${room.isFull ? limitNote(workspace) : nothing}</div>`
    }
    <p id="reorder-help" hidden>Drag, or press the up and down arrows, Home or End.</p>
  </section>`;
}

/** What happens to a call that no case takes. */
export function otherwiseCard(
  workspace: Workspace,
  tool: ToolFacts,
  tried: Explanation | undefined,
): TemplateResult {
  const response = tool.place.get("otherwise");
  const responds = response.isContainer || workspace.showsAsJson(response, false);
  const isOpen = responds && openCase(workspace, tool.place) === "otherwise";
  const choose = (respond: boolean): void => {
    if (!respond) workspace.setAside.set(response.pointer, response.source);
    const json = respond
      ? (workspace.setAside.get(response.pointer) ?? firstResponse(tool))
      : '"keepLooking"';
    workspace.edit([response.set(json)], respond ? { show: { open: "otherwise" } } : {});
  };
  const toggle = (): void => workspace.show({ open: isOpen ? "none" : "otherwise" }, response.pointer);
  const result = tried?.trace[0]?.result;
  const title = responds
    ? html`<button
        type="button"
        class="case-title"
        aria-expanded=${isOpen}
        data-at=${response.pointer}
        @click=${toggle}
      >
        Otherwise ${icon("chevron-down")}
      </button>`
    : "Otherwise";
  const words = responds
    ? html`<p class="muted mono clip">→ ${responseWords(response)}</p>`
    : html`<p class="muted">
        Other calls go on to the next set. If no set answers, the conversation's policy decides, which blocks
        them unless changed.
      </p>`;
  return html`<section
    class="card case otherwise"
    aria-label="Otherwise"
    ?data-open=${isOpen}
    ?data-answers=${result === "otherwise"}
  >
    <div class="row case-head">
      <h3 class="row grow">${title}</h3>
      ${problemBadge(workspace.findings.within(response))}
      ${result === "otherwise" ? badge("good", "Answers") : result === "keepLooking" ? badge("warn", "Passed on") : nothing}
      ${segmented(
        "When no case fits",
        [
          [false, "Keep looking"],
          [true, "Respond"],
        ],
        responds,
        choose,
      )}
    </div>
    ${
      isOpen
        ? html`<div class="stack case-body">${responseEditor(workspace, { tool, response })}</div>`
        : html`<div class="stack tight case-summary">${words}${notesFor(workspace, response)}</div>`
    }
  </section>`;
}
