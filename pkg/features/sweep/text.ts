// A sweep in words: a grid of calls by faults, and then each run that needs a look.

import { aligned } from "../../base/table.js";
import { indent, plural, printable } from "../../base/wording.js";
import { SWEEP_OUTCOMES, sweepGrid, sweepHeadline } from "../evidence/formats/run-wording.js";
import type { SweepEvidence } from "../evidence/types.js";
import type { SweepRun } from "./types.js";

const MAX_DETAILED = 20;

/** `runs` are those of the summary, in the same order. */
export function sweepText(summary: SweepEvidence, runs: readonly SweepRun[]): string {
  const pairs = summary.runs.map((shown, index) => ({ ...shown, run: runs[index]! }));
  const failed = pairs.filter(({ outcome }) => outcome === "failed");
  const differing = pairs.filter(({ changes }) => changes !== undefined);
  const detailed = [...new Set([...failed, ...differing])];
  const details = detailed.slice(0, MAX_DETAILED).map(({ call, fault, changes, error, run }) => {
    const heading = printable(`${call}, ${fault}${changes === undefined ? "" : `: ${changes}`}`);
    return error === undefined ? heading : `${heading}\n${indent(`${error}\n${run.timeline.text}`, 4)}\n`;
  });
  const more = detailed.length - details.length;
  const blocks = [
    `Fault sweep: ${sweepHeadline(summary)}`,
    runs.length > 0 && indent(aligned(gridCells(summary)).join("\n"), 2),
    differing.length > 0 && `* Its changes differ from those with no fault (${printable(summary.changes)}).`,
    indent(details.join("\n").trimEnd(), 2),
    more > 0 && `sweep.runs has ${plural(more, "more such run")}.`,
  ];
  return blocks.filter(Boolean).join("\n\n").split("\n").map(printable).join("\n");
}

function gridCells(summary: SweepEvidence): string[][] {
  const { faults, rows } = sweepGrid(summary);
  const body = rows.map(([call, runs]) => [
    printable(call),
    ...runs.map((run) => (run ? SWEEP_OUTCOMES[run.outcome] + (run.changes === undefined ? "" : "*") : "-")),
  ]);
  return [["Call", ...faults.map(printable)], ...body];
}
