import type { Mocks } from "../../api/types.js";
import { deepFreeze } from "../../base/objects.js";
import type { CaseUsage, Decision } from "../../engine/generated/types.js";
import { type Facts, noCounts } from "../../features/evidence/counts.js";
import { assemble } from "../../features/evidence/merge.js";
import { TALLY, tallyOf } from "../../features/evidence/tally.js";
import type { CaseEvidence, EvidenceReport } from "../../features/evidence/types.js";
import { verify } from "../../features/verify/verify.js";
import { isFailure, Journal } from "../../session/journal.js";
import { SESSION } from "../../session/session.js";
import { pathText, readFile } from "../read-file.js";
import type { CallLine, StartLine } from "./format.js";
import { readLines } from "./read.js";

/** The calls in a journal file. The Vitest and Jest matchers take it as they take mocks. */
export type LoadedJournal = Pick<Mocks, "calls" | "verify" | "report">;

type CountedCase = CaseUsage & CaseEvidence;

/** Reads the `--journal` file of `toolmock serve` or `toolmock mcp` as it is now. The server may still run. */
export function loadJournal(file: string | URL): LoadedJournal {
  const path = pathText(file);
  return parseJournal(new TextDecoder().decode(readFile(path)), path);
}

export function parseJournal(text: string, file: string): LoadedJournal {
  const { starts, calls } = readLines(text, file);
  const journal = new Journal([TALLY]);
  for (const { call } of calls) {
    journal.add(deepFreeze(call));
    if (call.explanation !== undefined && !isFailure(call)) journal.addFailure(call);
  }
  const usage = () => countedCases(starts, calls);
  const report = () => evidence(starts, calls, journal);
  const loaded: LoadedJournal = {
    calls: journal.calls,
    verify: (options) => verify({ journal, usage, report }, options),
    report,
  };
  // All that the matchers read of a session.
  return Object.defineProperty(loaded, SESSION, { value: { journal } });
}

/** Runs share a case only if it is the same one, since the sets may have changed between them. */
function countedCases(starts: readonly StartLine[], calls: readonly CallLine[]): CountedCase[] {
  const byIdentity = new Map<string, CountedCase>();
  const byRun = new Map<string, CountedCase>();
  for (const { run, cases } of starts) {
    for (const listed of cases) {
      const identity = caseKey(listed.id, listed);
      const counted = byIdentity.get(identity) ?? { ...listed, depth: 0, uses: 0 };
      byIdentity.set(identity, counted);
      byRun.set(caseKey(run, listed), counted);
    }
  }
  for (const { run, call } of calls) {
    const used = byRun.get(caseKey(run, call.decision));
    if (used) used.uses++;
  }
  return [...byIdentity.values()];
}

function caseKey(scope: string, place: Omit<Decision, "outcome">): string {
  return JSON.stringify([scope, place.tool, place.step, place.set, place.setIndex, place.case]);
}

/** Each line gives a part of what is known of a tool, and `assemble` adds the parts up. */
function evidence(
  starts: readonly StartLine[],
  calls: readonly CallLine[],
  journal: Journal,
): EvidenceReport {
  const nothing = { ...noCounts(), mayWrite: false, cases: [], arguments: { checked: [], unchecked: [] } };
  const part = (tool: string, facts: Partial<Facts>): [string, Facts] => [tool, { ...nothing, ...facts }];
  const tools = starts.flatMap((start) => start.tools);
  const named = new Set(tools.map(({ name }) => name));
  return assemble(starts.length, [
    ...tools.map(({ name, mayWrite }) => part(name, { mayWrite })),
    ...countedCases(starts, calls).map((counted) => part(counted.tool, { cases: [counted] })),
    ...calls.map((line) => part(line.call.tool, { arguments: line.arguments })),
    ...Array.from(tallyOf(journal).tools, ([tool, counts]) =>
      part(tool, { ...counts, mayWrite: !named.has(tool) }),
    ),
  ]);
}
