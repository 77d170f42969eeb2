import { html, nothing, type TemplateResult } from "lit";
import { FAULTS } from "../cases/summary.js";
import { foldButton } from "../controls/buttons.js";
import { captioned, checkbox, flagEdit, select, textField, wordSelect } from "../controls/fields.js";
import { jsonField } from "../controls/json-field.js";
import { note, notesFor, problemBadge } from "../controls/notes.js";
import { pairs } from "../controls/pairs.js";
import type { Place } from "../state/place.js";
import type { ResponseTarget } from "../state/tool-facts.js";
import type { Workspace } from "../state/workspace.js";

export const MORE_FIELDS = ["template", "headers", "content"];

const FAULT_CHOICES = [
  { value: "", label: "None" },
  ...Object.entries(FAULTS).map(([value, label]) => ({ value, label })),
];

function numberField(workspace: Workspace, place: Place, label: string, placeholder: string): TemplateResult {
  const invalid = workspace.findings.hasError(place);
  return captioned(
    label,
    textField(workspace, place, { label, placeholder, reading: "number", optional: true, invalid }),
  );
}

function outcome(workspace: Workspace, { tool, response }: ResponseTarget): TemplateResult {
  const [isError, rpcError] = [response.get("isError"), response.get("rpcError")];
  const choices = [
    { value: "result", label: tool.kind === "mcp" ? "Content" : "Success" },
    { value: "error", label: tool.kind === "mcp" ? "Tool error" : "Error" },
    ...(tool.kind === "mcp" || rpcError.exists ? [{ value: "rpc", label: "Protocol error" }] : []),
  ];
  const choose = (value: string): void =>
    workspace.edit([
      flagEdit(isError, value === "error"),
      value === "rpc" ? rpcError.set('{"code":-32603,"message":"Internal error"}') : rpcError.remove(),
    ]);
  const current = rpcError.exists ? "rpc" : isError.isTrue ? "error" : "result";
  return captioned("Outcome", select({ label: "Outcome", choices, current, choose, at: isError.pointer }));
}

function protocolError(workspace: Workspace, rpcError: Place): TemplateResult {
  const message = textField(workspace, rpcError.get("message"), {
    label: "Error message",
    reading: "string",
  });
  return html`<div class="options">
      ${numberField(workspace, rpcError.get("code"), "Error code", "-32603")}
      <div class="wide-option">${captioned("Error message", message)}</div>
    </div>
    ${note("plain", "A protocol error is sent in place of the body.")}`;
}

function more(workspace: Workspace, { tool, response }: ResponseTarget): TemplateResult {
  const [template, headers, content] = [
    response.get("template"),
    response.get("headers"),
    response.get("content"),
  ];
  const isOpen = workspace.marks.get("more") === true;
  const inUse = [
    template.isTrue && "fills in arguments",
    headers.exists && "headers",
    content.exists && "content blocks",
  ];
  const hidden = isOpen ? [] : MORE_FIELDS.flatMap((key) => workspace.findings.take(response.get(key)));
  const title = html`More options
    <span class="muted light clip">${inUse.filter(Boolean).join(" · ")}</span>${problemBadge(hidden)}`;
  const fold = foldButton(title, isOpen, (open) => workspace.mark("more", open));
  const fillsIn = html`<span
    >Replace <code>{{name}}</code> in the body with the call's argument of that name</span
  >`;
  const blocks = {
    label: "Content blocks, sent in place of the body",
    placeholder: '[{ "type": "text", "text": "Done" }]',
  };
  const unfolded = (): TemplateResult =>
    html`${checkbox(fillsIn, template.isTrue, (on) => workspace.edit([flagEdit(template, on)]))}
    ${
      tool.kind === "http" || headers.exists
        ? html`<div class="field">
            <span>Headers</span
            >${pairs(workspace, headers, { noun: "header", stem: "x-header", isText: true })}
          </div>`
        : nothing
    }
    ${tool.kind === "mcp" || content.exists ? jsonField(workspace, content, blocks) : nothing}`;
  return html`${fold}${isOpen ? unfolded() : nothing}`;
}

/** All of a response but its body. A field that the tool's kind does not use still shows when it is there. */
export function responseOptions(workspace: Workspace, target: ResponseTarget): TemplateResult {
  const { tool, response } = target;
  const [status, rpcError, fault] = [response.get("status"), response.get("rpcError"), response.get("fault")];
  const isHttp = tool.kind === "http";
  return html`<div class="options">
      ${isHttp || status.exists ? numberField(workspace, status, "Status", "200") : nothing}
      ${!isHttp || response.get("isError").exists || rpcError.exists ? outcome(workspace, target) : nothing}
      ${numberField(workspace, response.get("delayMs"), "Delay (ms)", "0")}
      ${captioned("Fault", wordSelect(workspace, fault, "Fault", FAULT_CHOICES))}
    </div>
    ${/^5\d\d$/.test(status.source) ? note("plain", "Over HTTP the caller gets this status and body. When the tool is called as a function or over MCP, the agent gets an empty result.") : nothing}
    ${isHttp && response.get("isError").isTrue && !(Number(status.source) >= 400) ? note("warn", "Over HTTP this is a success. An error there takes a status of 400 or more.") : nothing}
    ${rpcError.exists ? protocolError(workspace, rpcError) : nothing}
    ${response.get("content").exists && !rpcError.exists ? note("plain", "The content blocks under More options are sent in place of the body.") : nothing}
    ${notesFor(workspace, status, response.get("delayMs"), fault, rpcError)} ${more(workspace, target)}`;
}
