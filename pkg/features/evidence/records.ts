// Which of the mocks' own records a tool's calls changed.

import type { Decision } from "../../engine/generated/types.js";
import type { RecordEvidence } from "./types.js";

const MAX_KEYS = 50;

/** Adds one call's changes to the evidence by table. */
export function noteChanges(tables: RecordEvidence[], changes: NonNullable<Decision["changes"]>): void {
  for (const { table, key, change } of changes) {
    let evidence = tables.find((known) => known.table === table);
    if (!evidence)
      tables.push((evidence = { table, created: 0, updated: 0, deleted: 0, keys: [], moreKeys: false }));
    evidence[change]++;
    if (evidence.keys.includes(key)) continue;
    if (evidence.keys.length < MAX_KEYS) evidence.keys.push(key);
    else evidence.moreKeys = true;
  }
}

/** One entry for each table. It keeps the keys that sort first, so the order of the parts makes no difference. */
export function addUpRecords(parts: readonly RecordEvidence[]): RecordEvidence[] {
  return [...new Set(parts.map(({ table }) => table))].sort().map((table) => {
    const own = parts.filter((part) => part.table === table);
    const sum = (change: "created" | "updated" | "deleted") =>
      own.reduce((count, part) => count + part[change], 0);
    const keys = [...new Set(own.flatMap((part) => part.keys))].sort();
    return {
      table,
      created: sum("created"),
      updated: sum("updated"),
      deleted: sum("deleted"),
      keys: keys.slice(0, MAX_KEYS),
      moreKeys: keys.length > MAX_KEYS || own.some((part) => part.moreKeys),
    };
  });
}
