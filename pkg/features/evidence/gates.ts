// What `verify()` and `toolmock report` can demand of a report. Each gives a sentence for every shortfall.

import { printable } from "../../base/wording.js";
import { caseName } from "./formats/sections.js";
import { gapsOf } from "./not-proved.js";
import type { EvidenceReport, ToolEvidence } from "./types.js";

/** With `true`, every called tool that may write needs a confirmed effect. With names, those tools do. */
export function unconfirmed(report: EvidenceReport, wanted: true | readonly string[]): string[] {
  const writers = Object.entries(report.tools).filter(([, { mayWrite, calls }]) => mayWrite && calls > 0);
  const names = wanted === true ? writers.map(([name]) => name) : wanted;
  return shortfalls(report, names, ({ probes }) => probes.confirmed > 0 && probes.refuted === 0);
}

export function unexecuted(report: EvidenceReport, names: readonly string[]): string[] {
  return shortfalls(report, names, ({ outcomes }) => outcomes.executed > 0);
}

function shortfalls(
  { tools }: EvidenceReport,
  names: readonly string[],
  suffices: (tool: ToolEvidence) => boolean,
): string[] {
  return Array.from(new Set(names)).flatMap((name) => {
    const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
    if (!tool)
      return `${printable(name)} was never called, and no set or definition has a tool of that name.`;
    return suffices(tool)
      ? []
      : gapsOf(name, { ...tool, mayWrite: tool.mayWrite || tool.outcomes.executed > 0 }).effect[0]!;
  });
}

export function uncalled(report: EvidenceReport): string[] {
  return shortfalls(report, Object.keys(report.tools), ({ calls }) => calls > 0);
}

export type ResultKind = keyof ToolEvidence["exercised"];

/** Every tool that was mocked must have been mocked with each of these results. */
export function unexercised({ tools }: EvidenceReport, kinds: readonly ResultKind[]): string[] {
  return Object.entries(tools).flatMap(([name, { outcomes, exercised }]) =>
    kinds
      .filter((kind) => outcomes.mocked > 0 && exercised[kind] === 0)
      .map((kind) => `The agent was given no ${kind} result from ${printable(name)}.`),
  );
}

export function unusedCases({ tools }: EvidenceReport): string[] {
  return Object.entries(tools).flatMap(([name, { cases }]) =>
    cases
      .filter(({ uses }) => uses === 0)
      .map((entry) => `${printable(name)}: ${caseName(entry)} answered no call.`),
  );
}
