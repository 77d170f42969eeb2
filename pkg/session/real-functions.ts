// Notices when a live function is itself answered by mocks, as when its own request goes to `mockFetch`. Such a function
// succeeds although nothing left the process. The state is shared, since the request may go to any mocks.

import type { AsyncLocalStorage } from "node:async_hooks";
import type { Call } from "./call.js";

/** The live calls whose functions the running code is inside. It is made only when needed, as it slows promises. */
let context: AsyncLocalStorage<readonly Call[]> | undefined;

/** The live calls whose functions are still running, and whether a mock has answered inside each. */
const running = new Map<Call, boolean>();

/** Runs the real function of a live call, or one step of its stream. */
export function runRealFunction<Result>(call: Call, body: () => Result): Result {
  if (!running.has(call)) running.set(call, false);
  const hooks = globalThis.process?.getBuiltinModule?.("node:async_hooks");
  context ??= hooks && new hooks.AsyncLocalStorage();
  return context ? context.run([...(context.getStore() ?? []), call], body) : body();
}

/** Called for each call that does not go live. */
export function noteMockedCall({ via, request }: Call): void {
  if (running.size === 0) return;
  // A server hears a call outside its sender's context, and a browser has no contexts, so any function may have sent it.
  const isServed = via === "mcp" || request?.url.startsWith("/");
  const hasUnknownSender = isServed || (!context && via === "http");
  for (const sender of hasUnknownSender ? running.keys() : (context?.getStore() ?? [])) {
    if (running.has(sender)) running.set(sender, true);
  }
}

/** Called when a live call has ended. Says whether a mock answered inside its function. */
export function endRealFunction(call: Call): boolean {
  const wasMockedInside = running.get(call) === true;
  running.delete(call);
  return wasMockedInside;
}
