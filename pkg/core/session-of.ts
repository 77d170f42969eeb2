import type { Session } from "./session.js";
import type { Mocks } from "./types.js";

/** Registered, so that an adapter from the CommonJS copy works on mocks from the ESM copy. */
export const SESSION: unique symbol = Symbol.for("toolmock.session");

/** How adapters reach what is behind a `Mocks`. It loads no engine. */
export function sessionOf(mocks: Mocks): Session {
  const session = (mocks as { [SESSION]?: Session } | undefined)?.[SESSION];
  if (!session) throw new TypeError("Expected the mocks that createMocks() or fork() returns.");
  return session;
}
