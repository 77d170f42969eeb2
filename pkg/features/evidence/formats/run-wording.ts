// How sweeps, pass rates and the model are put in words, alike in their own errors and in reports.

import { plural } from "../../../base/wording.js";
import type { ModelEvidence, PassRateEvidence, SweepEvidence, SweepRunEvidence } from "../types.js";

const MAX_RUN_NUMBERS = 10;

export const SWEEP_OUTCOMES: Record<SweepRunEvidence["outcome"], string> = {
  passed: "passed",
  failed: "FAILED",
  notReached: "not reached",
};

export function sweepHeadline({ runs }: SweepEvidence): string {
  const failed = runs.filter(({ outcome }) => outcome === "failed").length;
  const missed = runs.filter(({ outcome }) => outcome === "notReached").length;
  if (missed === runs.length)
    return `no fault was reached in ${plural(runs.length, "run")}, so nothing is proved.`;
  return `${failed} of ${plural(runs.length, "run")} failed${missed > 0 ? `, and ${missed} did not reach their fault` : ""}.`;
}

/** A row for each call, with a cell for each fault. A fault that does not apply to the call has no run. */
export function sweepGrid({ runs }: SweepEvidence): {
  faults: string[];
  rows: [call: string, cells: (SweepRunEvidence | undefined)[]][];
} {
  const faults = [...new Set(runs.map(({ fault }) => fault))];
  const rows = new Map<string, (SweepRunEvidence | undefined)[]>();
  for (const run of runs) {
    if (!rows.has(run.call))
      rows.set(
        run.call,
        faults.map(() => undefined),
      );
    rows.get(run.call)![faults.indexOf(run.fault)] = run;
  }
  return { faults, rows: [...rows] };
}

export function percent(share: number): string {
  const rounded = Math.round(share * 1000) / 10;
  // One failure in ten thousand runs must not read as 100%.
  return `${share > 0 && share < 1 ? Math.min(Math.max(rounded, 0.1), 99.9) : rounded}%`;
}

export function passRateHeadline({ runs, passed, min, interval, unrecorded }: PassRateEvidence): string {
  const verdict = passed / runs >= min ? "which reaches" : "which is below";
  const sentences = [
    `${passed} of ${plural(runs, "run")} passed (${percent(passed / runs)}), ${verdict} the minimum of ${percent(min)}.`,
    `The 95% interval is ${interval.map(percent).join(" to ")}.`,
  ];
  if (unrecorded > 0)
    sentences.push(
      `The rate does not count, as the model's recording lacks a turn of ${plural(unrecorded, "run")}.`,
    );
  return sentences.join(" ");
}

export function pathText(steps: readonly string[]): string {
  return steps.join(" → ") || "(no call)";
}

export function runNumbers(runs: readonly number[]): string {
  const more = runs.length > MAX_RUN_NUMBERS ? ", …" : "";
  return `${runs.length === 1 ? "run" : "runs"} ${runs.slice(0, MAX_RUN_NUMBERS).join(", ")}${more}`;
}

export function modelSentences({ turns, recordedAt }: ModelEvidence): string[] {
  const days = [...new Set(recordedAt?.map((time) => time.slice(0, 10)))];
  const when = days.length === 0 ? "" : days.length === 1 ? ` on ${days[0]}` : ` from ${days.join(" to ")}`;
  const asked = turns.recorded + turns.live;
  return [
    turns.replayed > 0 &&
      `The model was replayed for ${plural(turns.replayed, "turn")}, recorded${when || " earlier"}. It may answer otherwise today.`,
    asked > 0 && `The real model answered ${plural(asked, "turn")}.`,
    turns.blocked > 0 && `The recording had no answer for ${plural(turns.blocked, "turn")}.`,
  ].filter((sentence) => sentence !== false);
}
