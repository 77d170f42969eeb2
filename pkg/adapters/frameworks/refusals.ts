import type { Journal } from "../../session/journal.js";
import type { Session } from "../../session/session.js";

export interface Refusal {
  tool: string;
  args: unknown;
  reason: string;
  /** `turn` and `id` together identify a call, because models and scripts reuse ids from turn to turn. */
  turn: unknown;
  id: unknown;
}

const journalled = new WeakMap<Journal, Map<unknown, Set<unknown>>>();

/** Journals a call that a framework refused, once, however many observers and retries report it. */
export function journalRefusal(session: Session, { tool, args, reason, turn, id }: Refusal): boolean {
  const turns = journalled.get(session.journal) ?? new Map<unknown, Set<unknown>>();
  const ids = turns.get(turn) ?? new Set();
  if (ids.has(id)) return false;
  session.reject(tool, args, "function", reason);
  journalled.set(session.journal, turns.set(turn, ids.add(id)));
  return true;
}
