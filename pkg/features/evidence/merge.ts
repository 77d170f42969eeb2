import { deepFreeze } from "../../base/objects.js";
import { countOf, type Facts, levelOf, mapCounts, total } from "./counts.js";
import { gapsOf } from "./not-proved.js";
import { checkReport, settledTools } from "./read.js";
import { addUpRecords } from "./records.js";
import { addUpRunResults } from "./run-results.js";
import type { CaseEvidence, EvidenceReport, ToolEvidence } from "./types.js";

/** Adds up reports from tests, workers or shards. Their order and grouping make no difference. */
export function mergeReports(reports: readonly EvidenceReport[]): EvidenceReport {
  if (!Array.isArray(reports)) throw new TypeError("mergeReports takes a list of reports.");
  for (const [index, report] of reports.entries()) checkReport(report, `Report ${index}`);
  const runs = reports.reduce((sum, report) => sum + report.runs, 0);
  const parts = reports.flatMap(({ tools }) => Object.entries<Facts>(tools));
  return { ...assemble(runs, parts), ...addUpRunResults(reports) };
}

/** `parts` may name a tool several times. Its counts are added up, and its level and sentences follow from the sums. */
export function assemble(runs: number, parts: Iterable<[tool: string, Facts]>): EvidenceReport {
  const byTool = new Map<string, Facts[]>();
  for (const [tool, facts] of parts) {
    if (byTool.has(tool)) byTool.get(tool)!.push(facts);
    else byTool.set(tool, [facts]);
  }
  const notProved: string[] = [];
  const tools = [...byTool.keys()].sort().map((tool): [string, ToolEvidence] => {
    const own = byTool.get(tool)!;
    const [first] = own;
    if (settledTools.get(first!) === tool && own.every((part) => part === first))
      return [tool, first as ToolEvidence];
    const { headline, evidence } = evidenceOf(tool, own);
    if (headline !== undefined) notProved.push(headline);
    return [tool, evidence];
  });
  return { version: 1, runs, tools: Object.fromEntries(tools), notProved };
}

/** The evidence of a tool that was not called. It is frozen, so that reports can share it and need not add it up again. */
export function settled(tool: string, facts: Facts): ToolEvidence {
  const { evidence } = evidenceOf(tool, [facts]);
  settledTools.set(deepFreeze(evidence), tool);
  return evidence;
}

function evidenceOf(
  tool: string,
  parts: readonly Facts[],
): { headline: string | undefined; evidence: ToolEvidence } {
  const facts = addUp(parts);
  const { headline, effect, handling } = gapsOf(tool, facts);
  const notProved = [...effect, ...handling];
  return { headline, evidence: { level: levelOf(facts), calls: total(facts.outcomes), ...facts, notProved } };
}

function addUp(parts: readonly Facts[]): Facts {
  const checked = new Set(parts.flatMap((part) => part.arguments.checked));
  const unchecked = new Set(
    parts.flatMap((part) => part.arguments.unchecked).filter((path) => !checked.has(path)),
  );
  const records = addUpRecords(parts.flatMap((part) => part.records ?? []));
  return {
    mayWrite: parts.some((part) => part.mayWrite),
    ...mapCounts((group, name) => parts.reduce((sum, part) => sum + countOf(part, group, name), 0)),
    cases: addUpCases(parts.flatMap((part) => part.cases)),
    ...(records.length > 0 && { records }),
    arguments: { checked: [...checked].sort(), unchecked: [...unchecked].sort() },
  };
}

function addUpCases(cases: readonly CaseEvidence[]): CaseEvidence[] {
  const byIdentity = new Map<string, CaseEvidence>();
  for (const { set, step, case: index, label, stub, when, id, variant, uses } of cases) {
    // This key also sorts the cases by set, step and index.
    const identity = JSON.stringify([
      set,
      step,
      String(index).padStart(6, "0"),
      label,
      when,
      id,
      variant,
      stub,
    ]);
    const place = {
      set,
      ...(step !== undefined && { step }),
      case: index,
      ...(label !== undefined && { label }),
      ...(stub !== undefined && { stub }),
    };
    const sum = uses + (byIdentity.get(identity)?.uses ?? 0);
    byIdentity.set(identity, { ...place, when, id, ...(variant !== undefined && { variant }), uses: sum });
  }
  return [...byIdentity.keys()].sort().map((identity) => byIdentity.get(identity)!);
}
