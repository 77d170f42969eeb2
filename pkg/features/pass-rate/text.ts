import { aligned } from "../../base/table.js";
import { indent, plural, printable } from "../../base/wording.js";
import { passRateHeadline, pathText, runNumbers } from "../evidence/formats/run-wording.js";
import type { PassRateEvidence } from "../evidence/types.js";
import type { PassRateRun } from "./types.js";

const MAX_PATHS = 20;

/** `causes` has the runs of each of the summary's failures. */
export function passRateText(summary: PassRateEvidence, causes: readonly PassRateRun[][]): string {
  const failures = summary.failures.map(({ runs, error }, index) => {
    const timeline = `Run ${runs[0]}:\n${indent(causes[index]![0]!.timeline.text, 2)}`;
    return `${plural(runs.length, "run")} failed like this (${runNumbers(runs)}):\n${indent(`${error}\n${timeline}`, 2)}`;
  });
  const rows = summary.paths
    .slice(0, MAX_PATHS)
    .map(({ steps, runs, passed }) => [`${passed} of ${runs}`, printable(pathText(steps))]);
  const more = summary.paths.length - rows.length;
  if (more > 0) rows.push(["", `… and ${plural(more, "more path")}`]);
  const paths = indent(aligned([["Passed", "Path"], ...rows]).join("\n"), 2);
  const blocks = [`Pass rate: ${passRateHeadline(summary)}`, paths, ...failures];
  return blocks.join("\n\n").split("\n").map(printable).join("\n");
}
