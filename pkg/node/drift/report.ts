import { briefly, plural, printable } from "../../base/wording.js";
import { storedArguments } from "./cases.js";
import type { Finding, Verdict } from "./check.js";

const HEADINGS: Record<Verdict, string> = {
  status: "Status changed",
  shape: "Shape changed",
  value: "Only values changed",
  failed: "No answer",
  skipped: "Not called",
  same: "Unchanged",
};
const VERDICTS = Object.keys(HEADINGS) as Verdict[];
const MAX_CHANGES_SHOWN = 5;

export function driftData(findings: readonly Finding[]): object {
  const count = (verdict: Verdict) => findings.filter((finding) => finding.verdict === verdict).length;
  return {
    version: 1,
    totals: Object.fromEntries(VERDICTS.map((verdict) => [verdict, count(verdict)])),
    cases: findings.map(({ recorded, verdict, changes, reason, updated = false }) => {
      const { set, pointer, tool, index } = recorded;
      return { file: set.file, pointer, tool, case: index, verdict, changes, reason, updated };
    }),
  };
}

export function driftText(findings: readonly Finding[]): string {
  const groups = VERDICTS.map((verdict) => ({
    verdict,
    group: findings.filter((one) => one.verdict === verdict),
  }));
  const present = groups.filter(({ group }) => group.length > 0);
  const sections = present.flatMap(({ verdict, group }) => {
    if (verdict === "same") return [];
    const lines =
      verdict === "failed" || verdict === "skipped" ? reasonLines(group) : group.flatMap(changeLines);
    return [`${HEADINGS[verdict]}:`, ...lines, ""];
  });
  const totals = present.map(({ verdict, group }) => `${group.length} ${HEADINGS[verdict].toLowerCase()}`);
  const lines = [...sections, `${plural(findings.length, "recorded case")}: ${totals.join(", ")}.`];
  // A line break in what a service sent must not pass for a line of the report.
  return lines.map(printable).join("\n");
}

function changeLines({ recorded, changes, reason, updated }: Finding): string[] {
  const { tool, set, index } = recorded;
  const hidden = changes.length - MAX_CHANGES_SHOWN;
  const shown = changes.slice(0, MAX_CHANGES_SHOWN).map(({ kind, path, was, now }) => {
    return `    ${[kind, path].join(" ").trim()}: ${briefly(was)} -> ${briefly(now)}`;
  });
  return [
    `  ${tool} ${briefly(storedArguments(recorded) ?? "")} (${set.file}, case ${index})${updated ? ": updated" : ""}`,
    ...shown,
    ...(hidden > 0 ? [`    and ${plural(hidden, "more change")}`] : []),
    ...(reason ? [`    kept as recorded, since ${reason}`] : []),
  ];
}

function reasonLines(findings: readonly Finding[]): string[] {
  const counts = new Map<string, { tool: string; reason?: string; count: number }>();
  for (const { recorded, reason } of findings) {
    const { tool } = recorded;
    const key = JSON.stringify([tool, reason]);
    counts.set(key, { tool, reason, count: (counts.get(key)?.count ?? 0) + 1 });
  }
  return Array.from(
    counts.values(),
    ({ tool, reason, count }) => `  ${tool} (${plural(count, "case")}): ${reason}`,
  );
}
