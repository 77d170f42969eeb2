import type { IncomingMessage, ServerResponse } from "node:http";
import { ToolmockError } from "../../base/errors.js";
import { type Handler, listenOnLoopback, type RunningServer, sendText } from "../../node/loopback.js";
import type { Via } from "../../session/call.js";
import type { Session } from "../../session/session.js";
import { unroutedName } from "./receive.js";

/** Listens for an agent's calls. Whatever `handle` throws fails `verify()`, and is marked as ours. */
export function listenForCalls(
  session: Session,
  via: Via,
  handle: Handler,
  port?: number,
): Promise<RunningServer> {
  function onError(error: unknown, request: IncomingMessage, response: ServerResponse): void {
    if (response.destroyed) return;
    // A refusal is in the journal already.
    const isRefusal = error instanceof ToolmockError;
    const text = isRefusal ? error.message : `toolmock failed: ${String(error)}`;
    if (response.headersSent) response.destroy();
    else sendOwnAnswer(response, isRefusal && error.code === "limit" ? 413 : 500, "error", text);
    // A client that is still sending would not read the answer.
    request.removeAllListeners("readable").resume();
    try {
      if (!isRefusal)
        session.reject(unroutedName(request.method ?? "", request.url ?? ""), undefined, via, text);
    } catch {
      console.error(error);
    }
  }
  return listenOnLoopback(handle, { port, origins: "loopback", background: true, onError });
}

/** An answer that no set scripted. Its header tells it from one that a set did. */
export function sendOwnAnswer(
  response: ServerResponse,
  status: number,
  kind: "blocked" | "error",
  text: string,
): void {
  sendText(response.setHeader("x-toolmock", kind), status, text);
}
