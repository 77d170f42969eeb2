// Compares what a run with a fault changed with what the run with no fault changed.

import { toJsonText } from "../../base/json-text.js";
import { isObject } from "../../base/objects.js";
import type { RecordChange } from "../../engine/records.js";
import type { SessionCredentials } from "../../session/credentials.js";

const MAX_NAMED = 6;

/** Text that is the same for two lists of changes if they agree in all but the ignored fields. */
export function fingerprint(changes: readonly RecordChange[], ignore: readonly string[]): string {
  const isIgnored = (path: string) => ignore.some((name) => `.${path}`.endsWith(`.${name}`));

  /** The members are sorted, since their order does not matter either. */
  function compared(value: unknown, path: string): unknown {
    if (Array.isArray(value)) return value.map((item) => compared(item, path));
    if (!isObject(value)) return value;
    const names = Object.keys(value).filter((name) => !isIgnored(`${path}.${name}`));
    return Object.fromEntries(names.sort().map((name) => [name, compared(value[name], `${path}.${name}`)]));
  }

  const remaining = changes.flatMap(({ table, key, before, after }) => {
    const [old, now] = [before, after].map((row) => toJsonText(compared(row, table), "The row"));
    return ignore.includes(table) || old === now ? [] : [[table, key, now]];
  });
  return JSON.stringify(remaining);
}

/** Such as "created bookings b1, created bookings b2". */
export function changesInWords(changes: readonly RecordChange[], credentials: SessionCredentials): string {
  const words = changes.slice(0, MAX_NAMED).map(({ table, key, before, after }) => {
    const verb = !before ? "created" : after ? "updated" : "deleted";
    return `${verb} ${table} ${credentials.cleanKey(table, key, after ?? before)}`;
  });
  if (changes.length > MAX_NAMED) words.push(`and ${changes.length - MAX_NAMED} more`);
  return words.join(", ") || "nothing changed";
}
