import type { Engine } from "../../engine/engine.js";
import type { CaseUsage } from "../../engine/generated/types.js";
import { credentialMask } from "../../redact/mask.js";
import { Redactor } from "../../redact/redactor.js";
import type { Session } from "../../session/session.js";
import { type Facts, noCounts } from "./counts.js";
import { assemble } from "./merge.js";
import { runResultsOf } from "./run-results.js";
import { tallyOf, type ToolTally } from "./tally.js";
import type { CaseEvidence, EvidenceReport } from "./types.js";

/** The evidence for every tool that was called, or that a set, a policy or a definition names. */
export function report(session: Session): EvidenceReport {
  const { engine } = session;
  const tallies = tallyOf(session.journal).tools;
  const cases = casesByTool(engine);
  const named = engine.tools().map(({ name }) => name);
  const parts = Array.from(new Set([...named, ...tallies.keys()]), (tool): [string, Facts] => {
    const tally = tallies.get(tool);
    const own = { mayWrite: engine.mayWrite(tool), cases: cases.get(tool) ?? [] };
    const records = tally?.records.map(({ table, keys, ...counts }) => ({
      table,
      ...counts,
      keys: keys.map((key) => shownKey(session, table, key)),
    }));
    // A request that no route took is named by its URL.
    const name = engine.tool(tool) ? tool : session.credentials.clean(tool);
    return [name, { ...(tally ?? noCounts()), ...own, records, arguments: coverage(engine, tool, tally) }];
  });
  return { ...assemble(1, parts), ...runResultsOf(session.journal) };
}

/** A changed record's key, without credentials. */
function shownKey({ engine, credentials }: Session, table: string, key: string): string {
  return credentials.cleanKey(table, key, engine.records.get(table, key));
}

export function describedCases(engine: Engine): (CaseUsage & CaseEvidence)[] {
  // A set made in code may compare a header with a real key.
  const cases = engine.describedCases(credentialMask(new Redactor()));
  return cases.map(({ usage, ...identity }) => ({ ...usage, ...identity }));
}

function casesByTool(engine: Engine): Map<string, CaseEvidence[]> {
  const cases = new Map<string, CaseEvidence[]>(engine.tools().map(({ name }) => [name, []]));
  for (const described of describedCases(engine)) cases.get(described.tool)?.push(described);
  return cases;
}

export function coverage(engine: Engine, tool: string, tally: ToolTally | undefined): Facts["arguments"] {
  if (!tally?.outcomes.mocked) return { checked: [], unchecked: [] };
  return engine.coverage(tool, tally.sent.text, [...tally.fallbacks.values()], tally.sent.inQuery);
}
