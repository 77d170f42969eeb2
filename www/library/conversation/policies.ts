import { html, nothing, type TemplateResult } from "lit";
import { mayWrite } from "../../../pkg/entries/authoring.js";
import { type Choice, datalist, select } from "../../editor/controls/fields.js";
import type { Place } from "../../editor/state/place.js";
import { icon } from "../../ui/index.js";
import { type Agent, policyResponse } from "./policy-response.js";
import type { Conversation } from "./state.js";

const POLICIES: Choice[] = [
  { value: "block", label: "Block the call" },
  { value: "respond", label: "Give a response" },
  { value: "live", label: "Call the real tool" },
];

/** Past this many, a tool that the conversation does not mock gets a row only when it is asked for. */
const MOST_DEFINITIONS = 30;

/** The row for one tool's policy, or for the default policy if `tool` is undefined. */
function row(conversation: Conversation, place: Place, agent: Agent, tool?: string): TemplateResult {
  const current = place.kind === "object" ? "respond" : (place.string ?? (tool === undefined ? "block" : ""));
  const choose = (value: string): void => {
    if (tool !== undefined) conversation.keptRows.add(tool);
    if (current === "respond") conversation.setAside.set(place.pointer, place.source);
    const response = conversation.setAside.get(place.pointer) ?? '{"text":""}';
    conversation.edit([
      value === "" ? place.remove() : value === "respond" ? place.set(response) : place.write(value),
    ]);
  };
  const defined = agent.definitions.find(({ name }) => name === tool)?.readOnly;
  const isRisky = current === "live" && mayWrite({ defined });
  return html`<li>
    <div class="row wrap">
      ${tool === undefined ? html`<strong class="grow">Default for every tool</strong>` : html`<code class="grow clip">${tool}</code>`}
      ${isRisky ? html`<span class="badge warn">${icon("alert")}May change real data</span>` : nothing}
      ${select({
        label: tool === undefined ? "Default policy" : `Policy for ${tool}`,
        choices: tool === undefined ? POLICIES : [{ value: "", label: "Use the default" }, ...POLICIES],
        current,
        choose,
        at: place.pointer,
      })}
    </div>
    ${current === "respond" ? policyResponse(conversation, place, agent, tool) : nothing}
  </li>`;
}

export function policyList(conversation: Conversation, agent: Agent): TemplateResult {
  const policies = conversation.root.get("policies");
  const defined = agent.definitions.map(({ name }) => name);
  const tools = new Set([
    ...conversation.lists.flatMap((list) => conversation.listed(list)).flatMap((listed) => listed.tools),
    ...(defined.length <= MOST_DEFINITIONS ? defined : []),
    ...policies.members.map(({ key }) => key),
    ...conversation.keptRows,
  ]);
  const others = defined.filter((name) => !tools.has(name));
  const add = (event: Event): void => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const tool = String(new FormData(form).get("tool")).trim();
    if (tool === "") return;
    form.reset();
    conversation.keptRows.add(tool);
    conversation.edit([], { focus: policies.get(tool).pointer });
  };
  return html`<div class="card">
    <ul class="bare-list policies">
      ${row(conversation, conversation.root.get("policy"), agent)}
      ${[...tools].toSorted().map((tool) => row(conversation, policies.get(tool), agent, tool))}
    </ul>
    <form class="row adders" @submit=${add}>
      <input
        class="grow"
        name="tool"
        list="other-tools"
        aria-label="Another tool's name"
        placeholder="Another tool's name"
        autocomplete="off"
        spellcheck="false"
      />
      ${datalist("other-tools", others)}
      <button class="button">Add tool</button>
    </form>
  </div>`;
}
