// Asks the engine what it makes of a request before any tool has a route for it.

import { Engine } from "../../engine/engine.js";
import type { TextRequest } from "../../engine/generated/types.js";

/** `tool` is the method and the address, which is also a route. `args` come from the body and the query. */
export function unrouted(request: TextRequest): { tool: string; args: string } {
  const engine = Engine.load([]);
  try {
    const { decision, rawArgs } = engine.decideRequest(request);
    return { tool: decision.tool, args: rawArgs };
  } finally {
    engine.free();
  }
}
