// Many trials' scores, added up.

import { plural, printable } from "../../base/wording.js";
import { noVerdicts } from "./score.js";
import type { SelectionScore } from "./types.js";

const MAX_CONFUSIONS_SHOWN = 10;

export interface ScoredTrial extends SelectionScore {
  /** The trial's own name, or else its place in its file. */
  name: string;
}

export interface Confusion {
  expected: string;
  called: string;
  count: number;
}

export interface Evaluation {
  version: 1;
  passed: number;
  failed: number;
  /** The verdicts of all trials, added up. */
  counts: SelectionScore["counts"];
  /** The most frequent first. */
  confusions: Confusion[];
  trials: ScoredTrial[];
}

export function evaluate(trials: ScoredTrial[]): Evaluation {
  const counts = noVerdicts();
  const confusions = new Map<string, Confusion>();
  for (const { verdict, expected, call, outOfOrder } of trials.flatMap(({ results }) => results)) {
    counts[verdict]++;
    // Two right calls that swapped places do not show that one tool was taken for the other.
    if (verdict !== "wrong-tool" || outOfOrder) continue;
    const pair = { expected: expected!.tool, called: call!.tool };
    const key = JSON.stringify(pair);
    confusions.set(key, { ...pair, count: (confusions.get(key)?.count ?? 0) + 1 });
  }
  const passed = trials.filter(({ pass }) => pass).length;
  const ranked = [...confusions.values()].sort((a, b) => b.count - a.count);
  return { version: 1, passed, failed: trials.length - passed, counts, confusions: ranked, trials };
}

export function evaluationText({ passed, counts, confusions, trials }: Evaluation): string {
  const failures = trials
    .filter(({ pass }) => !pass)
    .map(({ name, results }) => [
      `✗ ${name}`,
      ...results
        .filter(({ verdict }) => verdict !== "right")
        .map(({ verdict, message }) => `  ${verdict.padEnd(15)}  ${message}`),
    ]);
  // Rounded down, so that 100% means all.
  const percent = Math.floor((passed * 1000) / trials.length) / 10;
  const totals = [
    `Selection: ${passed.toLocaleString("en")} of ${plural(trials.length, "trial")} passed (${percent}%)`,
    ...Object.entries(counts).map(
      ([verdict, count]) => `  ${verdict.padEnd(15)}  ${count.toLocaleString("en")}`,
    ),
  ];
  const confused = confusions
    .slice(0, MAX_CONFUSIONS_SHOWN)
    .map(({ expected, called, count }) => `  ${called} in place of ${expected}, ${plural(count, "time")}`);
  const blocks = [
    ...failures,
    totals,
    ...(confused.length > 0 ? [["Most often confused", ...confused]] : []),
    [
      "No tool ran. This shows which calls the model picked, not that it handles their results or that they work.",
    ],
  ];
  return blocks.map((lines) => lines.map(printable).join("\n")).join("\n\n");
}
