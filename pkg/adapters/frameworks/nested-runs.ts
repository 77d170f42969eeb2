// Tracks which mocks guard the run that is under way. A tool may start another agent, and that inner run belongs to
// the same test, so the same mocks guard it.

import type { Session } from "../../session/session.js";

// Browsers have no AsyncLocalStorage. There, an agent is guarded only if it has mocked tools of its own.
const hooks = globalThis.process?.getBuiltinModule?.("node:async_hooks");
const storage = hooks && new hooks.AsyncLocalStorage<Set<Session>>();

/** Runs `work`, so that everything it starts is guarded by these sessions. */
export function guarding<T>(sessions: readonly Session[], work: () => T): T {
  return storage ? storage.run(new Set(sessions), work) : work();
}

/** The sessions that guard a run: those of its own mocked tools, and those of the runs around it. */
export function guardsOf(own: readonly Session[] = []): Session[] {
  return [...new Set([...own, ...(storage?.getStore() ?? [])])];
}

/** Adds a session to the guards of the run that is under way. */
export function joinGuards(session: Session): void {
  storage?.getStore()?.add(session);
}
