import { ToolmockError } from "../../base/errors.js";
import { isObject } from "../../base/objects.js";
import { printable } from "../../base/wording.js";
import { mapCounts } from "./counts.js";
import { isCase, isCount, isTable, isTexts, listOf, RUN_RESULTS } from "./shapes.js";
import type { EvidenceReport, ToolEvidence } from "./types.js";

/** The frozen evidence that `settled` made, with the name of the tool that each is for. */
export const settledTools: WeakMap<object, string> = new WeakMap();

/** Refuses anything that a merge would miscount. `subject` names it in the error. */
export function checkReport(value: unknown, subject: string): asserts value is EvidenceReport {
  const report = value as Partial<EvidenceReport> | undefined;
  if (typeof report?.version === "number" && report.version > 1) {
    const message = `${subject} has version ${report.version}, which is newer than this release reads (1). Upgrade toolmock.`;
    throw new ToolmockError("version", message);
  }
  if (report?.version !== 1 || !isCount(report.runs) || !isObject(report.tools)) {
    const message = `${subject} is not an evidence report. A report is what mocks.report() returns, as JSON.`;
    throw new ToolmockError("bad-value", message);
  }
  for (const [name, fits] of Object.entries(RUN_RESULTS)) {
    if (!fits(Reflect.get(report, name)))
      throw new ToolmockError("bad-value", `${subject} is damaged: its ${name} cannot be read.`);
  }
  for (const [name, tool] of Object.entries(report.tools!)) {
    const fault = !settledTools.has(tool) && faultIn(tool);
    if (fault)
      throw new ToolmockError("bad-value", `${subject} is damaged: for ${printable(name)}, ${fault}.`);
  }
}

function faultIn(tool: ToolEvidence | undefined): string | undefined {
  let fault: string | undefined;
  const { outcomes, probes } = mapCounts((group, name) => {
    const count = (tool?.[group] as Record<string, number> | undefined)?.[name];
    if (!isCount(count)) fault ??= `${group}.${name} is not a count`;
    return count!;
  });
  if (fault || !tool) return fault;
  if (typeof tool.mayWrite !== "boolean") return "mayWrite is not true or false";
  if (!listOf(isCase)(tool.cases)) return "cases is not a list of cases";
  if (!listOf(isTable)(tool.records ?? [])) return "records is not a list of tables";
  if (!isTexts(tool.arguments?.checked) || !isTexts(tool.arguments?.unchecked)) {
    return "arguments is not two lists of paths";
  }
  // Merged with another report's real call, it would pass for a confirmed effect.
  if (probes.confirmed > outcomes.executed) return "an effect is confirmed without a real call";
  return undefined;
}
