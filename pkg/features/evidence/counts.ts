import type { EvidenceLevel, ToolEvidence } from "./types.js";

/** What is counted for a tool. A tool's level and sentences are worked out from these counts. */
export type Counts = Pick<ToolEvidence, "outcomes" | "layers" | "exercised" | "probes">;
export type Facts = Counts & Pick<ToolEvidence, "mayWrite" | "cases" | "arguments" | "records">;

export function noCounts(): Counts {
  return {
    outcomes: { unanswered: 0, mocked: 0, executed: 0, failed: 0, pending: 0 },
    layers: { direct: 0, function: 0, http: 0, mcp: 0 },
    exercised: { success: 0, error: 0, timeout: 0, malformed: 0 },
    probes: { confirmed: 0, refuted: 0, ignored: 0 },
  };
}

/** Builds a set of counts by calling `count` for each one. */
export function mapCounts(count: (group: keyof Counts, name: string) => number): Counts {
  const counts = noCounts();
  for (const [group, names] of Object.entries(counts) as [keyof Counts, Record<string, number>][]) {
    for (const name of Object.keys(names)) names[name] = count(group, name);
  }
  return counts;
}

export function countOf(counts: Counts, group: keyof Counts, name: string): number {
  return (counts[group] as Record<string, number>)[name]!;
}

export function total(group: Readonly<Record<string, number>>): number {
  return Object.values(group).reduce((sum, count) => sum + count, 0);
}

export function levelOf({ outcomes, probes }: Counts): EvidenceLevel {
  if (outcomes.executed > 0) return probes.confirmed > 0 ? "effect-confirmed" : "executed";
  if (outcomes.mocked > 0) return "mocked";
  return total(outcomes) > 0 ? "unanswered" : "not-called";
}
