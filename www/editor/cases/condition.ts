import { html, nothing, type TemplateResult } from "lit";
import type { Check, Comparison } from "toolmock";
import type { JsonEdit } from "../../../pkg/entries/authoring.js";
import { addButton, iconButton } from "../controls/buttons.js";
import { flagEdit, select, textField } from "../controls/fields.js";
import { jsonField, otherFields } from "../controls/json-field.js";
import { notesFor } from "../controls/notes.js";
import { limitNote, roomLeft } from "../set/limits.js";
import type { Place } from "../state/place.js";
import type { ArgumentPath, ToolFacts } from "../state/tool-facts.js";
import type { Workspace } from "../state/workspace.js";
import { checkNote } from "../try/checks.js";
import { ALL_COMPARISONS, comparisonNamed, COMPARISONS, comparisonsOf, familyOf } from "./comparisons.js";
import { valueControl } from "./condition-value.js";
import { isPlainCondition, rawWords } from "./summary.js";

/** The value of the last choice in a list, which opens it up. No argument or comparison is written like this. */
const OTHER = "\u0001";

function firstComparison(argument: ArgumentPath | undefined): Comparison {
  return comparisonsOf(familyOf(argument?.type))[0] as Comparison;
}

/** Changes the comparison, and carries the value over as far as the new one can use it. */
function comparisonEdits(condition: Place, from: Comparison | undefined, to: Comparison): JsonEdit[] {
  const value = condition.get("value");
  const [before, after] = [from && COMPARISONS[from].takes, COMPARISONS[to].takes];
  const edits = [condition.get("op").write(to)];
  if (after === "none" || after === "number" || after === "range")
    edits.push(condition.get("matchCase").remove());
  if (after === "none") return [...edits, value.remove()];
  if (!value.exists || before === undefined || before === after) return edits;
  const single = value.kind === "array" && (before === "range" || before === "list") ? value.get(0) : value;
  if (!single.exists || single.typed === "") return [...edits, value.remove()];
  if (after === "range") return [...edits, value.set(`[${single.source},""]`)];
  if (after === "list") return [...edits, value.set(`[${single.source}]`)];
  return [...edits, after === "pattern" ? value.write(single.typed) : value.set(single.source)];
}

function argumentControl(
  workspace: Workspace,
  tool: ToolFacts,
  condition: Place,
  op?: Comparison,
): TemplateResult {
  const arg = condition.get("arg");
  const invalid = workspace.findings.hasError(arg);
  const isListed = arg.typed === "" || tool.paths.some(({ path }) => path === arg.typed);
  if (!isListed) workspace.marks.set(arg.pointer, true);
  if (tool.paths.length === 0 || workspace.marks.get(arg.pointer)) {
    const options = { label: "Argument", placeholder: "Argument", list: "argument-paths", invalid };
    return textField(workspace, arg, { ...options, reading: "string" });
  }
  const choose = (path: string): void => {
    if (path === OTHER) return workspace.mark(arg.pointer, true, arg.pointer);
    const chosen = tool.paths.find((each) => each.path === path);
    const stillFits = op && comparisonsOf(familyOf(chosen?.type)).includes(op);
    const anew = [condition.get("op").write(firstComparison(chosen)), condition.get("value").remove()];
    workspace.edit([arg.write(path), ...(stillFits ? [] : anew)]);
  };
  const choices = [
    ...tool.paths.map(({ path }) => ({ value: path, label: path })),
    { value: OTHER, label: "Another argument…" },
  ];
  return select({
    label: "Argument",
    choices,
    current: arg.typed,
    currentLabel: "Choose…",
    choose,
    at: arg.pointer,
    invalid,
  });
}

function comparisonControl(
  workspace: Workspace,
  condition: Place,
  op?: Comparison,
  type?: string,
): TemplateResult {
  const place = condition.get("op");
  const isUntyped = type === undefined || type === "unknown";
  const offersAll = workspace.marks.get(place.pointer) === true;
  const offered = offersAll
    ? ALL_COMPARISONS
    : comparisonsOf(familyOf(type), op ? COMPARISONS[op].family : "any");
  const choices = offered.map((name) => ({ value: name as string, label: COMPARISONS[name].words }));
  if (isUntyped && !offersAll) choices.push({ value: OTHER, label: "Numbers, true or false…" });
  const choose = (name: string): void => {
    if (name === OTHER) workspace.marks.set(place.pointer, true);
    workspace.edit(comparisonEdits(condition, op, name === OTHER ? "eq" : (name as Comparison)));
  };
  const invalid = workspace.findings.hasError(place);
  return select({
    label: "Comparison",
    choices,
    current: op ?? place.typed,
    choose,
    at: place.pointer,
    invalid,
  });
}

function conditionRow(workspace: Workspace, tool: ToolFacts, when: Place, condition: Place, check?: Check) {
  const number = Number(condition.key) + 1;
  const op = comparisonNamed(condition.get("op").typed);
  const argument = tool.paths.find(({ path }) => path === condition.get("arg").typed);
  const matchCase = condition.get("matchCase");
  const hasLetters = op && ["text", "pattern", "list"].includes(COMPARISONS[op].takes);
  const remove = (): void => {
    for (const each of when.items) workspace.marks.delete(each.get("arg").pointer);
    const edit = (when.items.length > 1 ? condition : when).remove();
    workspace.edit([edit], { focus: `${when.pointer}#add`, say: `Condition ${number} removed` });
  };
  if (workspace.showsAsJson(condition, !isPlainCondition(condition))) {
    const emptied = when.items.length > 1 ? condition : when;
    return jsonField(workspace, condition, {
      label: `Condition ${number}, as JSON`,
      placeholder: "",
      emptied,
    });
  }
  return html`<div
    class="condition"
    role="group"
    aria-label="Condition ${number}"
    data-at=${condition.pointer}
  >
    <div class="condition-row">
      ${argumentControl(workspace, tool, condition, op)}
      ${comparisonControl(workspace, condition, op, argument?.type)}
      <div class="condition-value">${valueControl(workspace, condition.get("value"), op, argument)}</div>
      <div class="condition-actions">
        <button
          type="button"
          class="button quiet small icon-only"
          aria-label="Aa: match case"
          title="Match case: tell capitals from small letters"
          aria-pressed=${matchCase.isTrue}
          ?hidden=${!hasLetters}
          @click=${() => workspace.edit([flagEdit(matchCase, !matchCase.isTrue)])}
        >
          Aa
        </button>
        ${iconButton(`Remove condition ${number}`, "close", remove)}
      </div>
    </div>
    ${otherFields(workspace, condition, ["arg", "op", "value", "matchCase"])}
    ${notesFor(workspace, condition)} ${check ? checkNote(check) : nothing}
  </div>`;
}

/** The "When" section of an open case. */
export function conditions(workspace: Workspace, tool: ToolFacts, mockCase: Place, checks: readonly Check[]) {
  const when = mockCase.get("when");
  if (workspace.showsAsJson(when, when.kind === "object"))
    return jsonField(workspace, when, { label: "When, as JSON", placeholder: "" });
  const count = when.items.length;
  const room = roomLeft(workspace, "conditions", count);
  const add = (): void => {
    const used = when.items.map((each) => each.get("arg").typed);
    const next = tool.paths.find(({ path }) => !used.includes(path)) ?? tool.paths[0];
    const json = JSON.stringify({ arg: next?.path ?? "", op: firstComparison(next) });
    const respondAt = mockCase.members.findIndex(({ key }) => key === "respond");
    const beforeResponse = when.exists || respondAt < 0 ? [] : [when.move(respondAt)];
    workspace.edit([when.insert(json), ...beforeResponse], { focus: when.get(count).pointer });
  };
  const whenChecks = checks.filter(({ kind }) => kind === "when");
  const raw = rawWords(mockCase);
  const hasOtherNeeds = mockCase.get("raw").exists || mockCase.get("whenState").exists;
  const none = hasOtherNeeds
    ? "No conditions, apart from those under Advanced."
    : "No conditions, so this case answers every call.";
  return html`<div class="stack tight">
    <div class="row">
      <h4 class="grow">
        When ${count > 1 ? html`<span class="muted light">all of these hold</span>` : nothing}
      </h4>
      <span class="small ${room.tone}">${room.words}</span>
    </div>
    ${raw ? html`<p class="muted">The ${raw}. Change that under Advanced.</p>` : nothing}
    ${count === 0 && !raw ? html`<p class="muted">${none}</p>` : nothing}
    ${when.items.map((each, index) => conditionRow(workspace, tool, when, each, whenChecks[index]))}
    ${notesFor(workspace, when)}
    <div class="row wrap">
      ${addButton("Add condition", add, { at: `${when.pointer}#add`, disabled: room.isFull })}
      ${room.isFull ? limitNote(workspace) : nothing}
    </div>
  </div>`;
}
