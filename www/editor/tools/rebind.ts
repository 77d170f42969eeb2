import { html, type TemplateResult } from "lit";
import { rebindTool } from "toolmock";
import { editJson, plural } from "../../../pkg/entries/authoring.js";
import { messageOf } from "../../base/attempt.js";
import { closeDialog } from "../../ui/index.js";
import { button } from "../controls/buttons.js";
import { findingNote, note } from "../controls/notes.js";
import type { Workspace } from "../state/workspace.js";
import { toolPicker } from "./picker.js";

type Plan = { to: string } & Partial<ReturnType<typeof rebindTool>> & { refusal?: string };

function preview(workspace: Workspace, from: string, { to, misfits = [], refusal }: Plan): TemplateResult {
  if (refusal) return note("bad", refusal);
  const cases = plural(workspace.root.get("tools").get(from).get("cases").items.length, "case");
  const caseNumber = (pointer: string): string => {
    const [, , , part, index] = pointer.split("/");
    return part === "cases" && index ? `Case ${Number(index) + 1}: ` : "";
  };
  const verdict =
    misfits.length > 0
      ? html`<p>These no longer fit. They are kept, and marked for you to correct.</p>
          ${misfits.map((each) => findingNote({ ...each, message: caseNumber(each.pointer) + each.message }))}`
      : workspace.definitions.some(({ name }) => name === to)
        ? note("good", "Every condition fits the new tool.")
        : note("plain", "This tool has no definition, so the conditions cannot be checked against it.");
  return html`<p>${cases} will move to <b>${to}</b>.</p>
    ${verdict}`;
}

/** Moves a tool's cases to another tool, after showing what will no longer fit. */
export function openRebind(workspace: Workspace, from: string): void {
  let plan: Plan | undefined;
  const placeOf = (name: string) => workspace.root.get("tools").get(name);
  // A tool that has no cases or settings yet may be overwritten.
  const isBlank = (name: string): boolean =>
    name !== from &&
    placeOf(name).members.every(
      ({ key, children }) => ["kind", "request", "cases"].includes(key) && children.length === 0,
    );
  const picker = toolPicker(workspace, {
    byName: (name) => `Use the name “${name}”`,
    refusal: (name) => (isBlank(name) ? undefined : "Already in this set"),
    pick(to) {
      try {
        const text = editJson(workspace.text, [placeOf(to).remove()]);
        plan = { to, ...rebindTool(text, from, to, { tools: workspace.agentTools.source }) };
      } catch (error) {
        plan = { to, refusal: messageOf(error) };
      }
      workspace.show({}, "#confirm");
    },
  });
  const back = (event: Event): void => {
    closeDialog(event);
    openRebind(workspace, from);
  };
  const confirm = (event: Event): void => {
    if (plan?.text === undefined) return;
    closeDialog(event);
    const focus = `${workspace.root.get("tools").get(plan.to).pointer}#entry`;
    workspace.replace(plan.text, { show: { tool: plan.to }, focus, say: `Cases moved to ${plan.to}` });
  };
  workspace.openDialog(() => ({
    title: `Move the cases of ${from}`,
    body: plan ? preview(workspace, from, plan) : picker(),
    actions: plan && [
      button("Back", back),
      button("Move cases", confirm, { look: "primary", at: "#confirm", disabled: plan.text === undefined }),
    ],
  }));
}
