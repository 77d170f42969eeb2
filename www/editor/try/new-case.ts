import { html, nothing } from "lit";
import type { Decision, MockResponse } from "toolmock";
import { cleanResponse } from "../../../pkg/entries/authoring.js";
import { shortened } from "../cases/summary.js";
import { button } from "../controls/buttons.js";
import { firstResponse } from "../response/templates.js";
import { limitNote, roomLeft } from "../set/limits.js";
import { objectJson, type Place, readJson } from "../state/place.js";
import { type ToolFacts, toolFacts } from "../state/tool-facts.js";
import type { TriedCall } from "../state/trial.js";
import type { Workspace } from "../state/workspace.js";
import { newToolJson } from "../tools/add.js";

export interface UnmatchedCall extends TriedCall {
  /** What the tool answered in the transcript. */
  result?: MockResponse;
}

function conditionOn(argument: Place): string {
  const arg = ["arg", JSON.stringify(argument.key)] as const;
  if (argument.kind === "null") return objectJson([arg, ["op", '"isMissing"']]);
  if (argument.kind === "boolean")
    return objectJson([arg, ["op", argument.isTrue ? '"isTrue"' : '"isFalse"']]);
  return objectJson([arg, ["op", argument.kind === "number" ? '"eq"' : '"is"'], ["value", argument.source]]);
}

/** One condition for each argument, or a raw match where conditions cannot say it. */
function matchFor(workspace: Workspace, tool: ToolFacts, members: Place[]): [string, string][] {
  const takesArguments = tool.paths.length > 0 || tool.place.get("cases").items.length > 0;
  // With no conditions the case would answer every call, not only those without arguments.
  if (members.length === 0) return takesArguments ? [["raw", '{"equals":{}}']] : [];
  const isOver = roomLeft(workspace, "conditions", members.length).tone === "over-limit";
  if (!isOver && members.every(({ key }) => key !== ""))
    return [["when", `[${members.map(conditionOn).join(",")}]`]];
  return [["raw", objectJson([["equals", objectJson(members.map(({ key, source }) => [key, source]))]])]];
}

function addCase(workspace: Workspace, { tool: name, args, result }: UnmatchedCall): void {
  const tool = toolFacts(workspace, name);
  const cases = tool.place.get("cases");
  const sent = readJson(args);
  const members = sent.members.filter((member) => sent.get(member.key) === member);
  const named = members.filter(({ kind, typed }) => (kind === "string" || kind === "number") && typed !== "");
  const label = shortened(named.map(({ key, typed }) => `${key} ${typed}`).join(", "), 48);
  const json = objectJson([
    ...(label ? [["label", JSON.stringify(label)] as const] : []),
    ...matchFor(workspace, tool, members),
    ["respond", result ? JSON.stringify(cleanResponse(result).response) : firstResponse(tool)],
  ]);
  const index = cases.items.length;
  workspace.edit(
    [...(tool.place.exists ? [] : [tool.place.set(newToolJson(workspace, name))]), cases.insert(json)],
    {
      show: { tool: name, open: index },
      focus: cases.get(index).get("label").pointer,
      say: `Case ${index + 1} added to ${name}`,
    },
  );
}

/** Offered for a call that no case answers. No condition can hold for malformed arguments. */
export function newCaseButton(
  workspace: Workspace,
  call: UnmatchedCall,
  decision: Decision,
  name?: string,
): unknown {
  if (decision.outcome === "case" || decision.malformedArgs) return nothing;
  const count = workspace.root.get("tools").get(call.tool).get("cases").items.length;
  const disabled = roomLeft(workspace, "cases", count).isFull;
  return html`<div class="row wrap">
    ${button("Make it a case", () => addCase(workspace, call), { icon: "plus", look: "small", disabled, ...(name && { name }) })}
    ${disabled ? limitNote(workspace) : nothing}
  </div>`;
}
