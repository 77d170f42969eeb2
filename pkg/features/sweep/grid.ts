// A sweep in words: a grid of calls by faults, and then each run that needs a look.

import { toJsonText } from "../../base/json-text.js";
import { aligned } from "../../base/table.js";
import { indent, plural, printable } from "../../base/wording.js";
import type { RecordChange } from "../../engine/inputs.js";
import type { SessionCredentials } from "../../session/credentials.js";
import type { SweepRun } from "./types.js";

const CELLS = { passed: "passed", failed: "FAILED", notReached: "not reached" };
const MAX_DETAILED = 20;
const MAX_NAMED = 6;
const MAX_ERROR_LINES = 12;

/** `credentialsOf` gives those that a run's calls showed, or with no run those of the clean one. */
export function sweepText(
  runs: readonly SweepRun[],
  clean: readonly RecordChange[],
  credentialsOf: (run?: SweepRun) => SessionCredentials,
): string {
  const expected = toJsonText(clean, "The changes");
  const differing = new Set(runs.filter(({ changes }) => toJsonText(changes, "The changes") !== expected));
  const failed = runs.filter(({ outcome }) => outcome === "failed");
  const detailed = [...new Set([...failed, ...differing])];

  const usual = inWords(clean, credentialsOf());
  const detail = (run: SweepRun) => {
    const own = inWords(run.changes, credentialsOf(run));
    const changed = differing.has(run) ? `: ${own}${own === usual ? ", with other values" : ""}` : "";
    const error =
      run.outcome === "failed"
        ? `\n${indent(excerpt(credentialsOf(run).clean(messageOf(run.error))), 4)}`
        : "";
    return `${callOf(run)}, ${run.fault}${changed}${error}`;
  };
  const blocks = [
    headline(runs, failed.length),
    indent(aligned(grid(runs, differing)).join("\n"), 2),
    differing.size > 0 ? `* Its changes differ from those with no fault (${usual}).` : "",
    indent(detailed.slice(0, MAX_DETAILED).map(detail).join("\n"), 2),
    detailed.length > MAX_DETAILED
      ? `sweep.runs has ${plural(detailed.length - MAX_DETAILED, "more such run")}.`
      : "",
  ];
  return blocks.filter(Boolean).join("\n\n").split("\n").map(printable).join("\n");
}

function headline(runs: readonly SweepRun[], failed: number): string {
  const missed = runs.filter(({ outcome }) => outcome === "notReached").length;
  if (failed === 0 && missed === runs.length)
    return `Fault sweep: no fault was reached in ${plural(runs.length, "run")}, so nothing is proved.`;
  return `Fault sweep: ${failed} of ${plural(runs.length, "run")} failed${missed > 0 ? `, and ${missed} did not reach their fault` : ""}.`;
}

function grid(runs: readonly SweepRun[], differing: ReadonlySet<SweepRun>): string[][] {
  const faults = [...new Set(runs.map(({ fault }) => fault))];
  const rows = new Map<string, string[]>();
  for (const run of runs) {
    const row = rows.get(callOf(run)) ?? [callOf(run), ...faults.map(() => "-")];
    row[1 + faults.indexOf(run.fault)] = CELLS[run.outcome] + (differing.has(run) ? "*" : "");
    rows.set(callOf(run), row);
  }
  return runs.length === 0 ? [] : [["Call", ...faults.map(printable)], ...rows.values()];
}

function callOf({ tool, nth }: SweepRun): string {
  return `${printable(tool)} #${nth}`;
}

/** Such as "created bookings b1, created bookings b2". */
function inWords(changes: readonly RecordChange[], credentials: SessionCredentials): string {
  const words = changes.slice(0, MAX_NAMED).map(({ table, key, before, after }) => {
    const verb = !before ? "created" : after ? "updated" : "deleted";
    return `${verb} ${table} ${credentials.cleanKey(table, key, after ?? before)}`;
  });
  if (changes.length > MAX_NAMED) words.push(`and ${changes.length - MAX_NAMED} more`);
  return words.join(", ") || "nothing changed";
}

function messageOf(error: unknown): string {
  return String((error as Error | undefined)?.message ?? error);
}

function excerpt(message: string): string {
  const lines = message.split(/\r?\n/).filter((line) => line.trim() !== "");
  const cut = lines.slice(0, MAX_ERROR_LINES).map((line) => line.slice(0, 300));
  return [...cut, ...(lines.length > cut.length ? ["…"] : [])].join("\n");
}
