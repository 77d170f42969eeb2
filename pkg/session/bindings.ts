// Remembers how a test has connected its tools to the mocks. From that, a framework's adapter can tell whether a tool
// that `mockTools` did not wrap may still reach the mocks through its own code.

import type { Session } from "./session.js";

/** `mockTools` was used, a mock MCP server was made, or `mocks.fn` made a function for the named tool. */
export type Binding = "mockTools" | "mcp" | `fn ${string}`;

/** The table is global, so that the package's ESM and CommonJS copies share it. */
const KEY = Symbol.for("toolmock.bindings");
const shared = globalThis as { [KEY]?: WeakMap<object, Set<Binding>> };

/** Under `mocksPerTest`, the session stands for every test's fork, and the engine for the current one. */
function ownersOf(session: Session): object[] {
  return [session, session.engine];
}

export function noteBinding(session: Session, binding: Binding): void {
  const bindings = (shared[KEY] ??= new WeakMap());
  for (const owner of ownersOf(session)) bindings.set(owner, (bindings.get(owner) ?? new Set()).add(binding));
}

export function hasBinding(session: Session, binding: Binding): boolean {
  return ownersOf(session).some((owner) => shared[KEY]?.get(owner)?.has(binding));
}
