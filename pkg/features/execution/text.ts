import { plural, printable } from "../../base/wording.js";
import type { ExecutionFinding, ExecutionResult } from "./types.js";

const MARKS = { pass: "✓", fail: "✗", skipped: "-" };

export function executionText(results: readonly ExecutionResult[]): string {
  const passes = results.filter(({ pass }) => pass).length;
  const heading = `Execution: ${passes} of ${plural(results.length, "check")} passed.`;
  return [heading, ...results.map(describe)].join("\n\n");
}

function describe({ tool, name, pass, findings }: ExecutionResult): string {
  // What does not apply to this kind of check is left out.
  const hidden =
    findings.denial.status === "skipped" ? ["ran", "denial"] : ["ran", "success", "authentication", "shape"];
  const shown = (Object.entries(findings) as [string, ExecutionFinding][]).filter(([finding, { status }]) =>
    findings.ran.status === "fail" ? status === "fail" : !hidden.includes(finding),
  );
  const lines = shown.map(
    ([finding, { status, message }]) => `  ${MARKS[status]} ${finding.padEnd(14)}  ${message}`,
  );
  const title = `${MARKS[pass ? "pass" : "fail"]} ${tool}${name === undefined ? "" : `: ${name}`}`;
  return [title, ...lines].map(printable).join("\n");
}
