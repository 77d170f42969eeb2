import type { IncomingMessage, ServerResponse } from "node:http";
import { ToolmockError } from "../../base/errors.js";
import { printNote } from "../../base/terminal.js";
import { type Handler, listenOnLoopback, type RunningServer, sendText } from "../../node/loopback.js";
import type { Via } from "../../session/call.js";
import type { Session } from "../../session/session.js";
import { unroutedName } from "../../http/request.js";

const STATUS_BY_CODE: Record<string, number> = { blocked: 501, limit: 413, "bad-request": 400 };

/**
 * Listens for an agent's calls. A request that is turned away, or for which `handle` throws, is journalled once and
 * fails `verify()`. Whoever throws a `ToolmockError` has journalled it.
 */
export function listenForCalls(
  session: Session,
  via: Via,
  handle: Handler,
  port?: number,
): Promise<RunningServer> {
  const journalled = new WeakSet<IncomingMessage>();

  function onRefusal(reason: string, request: IncomingMessage | undefined): void {
    if (request && journalled.has(request)) return;
    if (request) journalled.add(request);
    const name = request
      ? unroutedName({ method: request.method ?? "", url: request.url ?? "" })
      : "(unreadable request)";
    try {
      session.reject(name, undefined, via, reason);
    } catch (error) {
      printNote(`${reason}\nThat could not be journalled: ${String(error)}`);
    }
  }

  function onError(error: unknown, request: IncomingMessage, response: ServerResponse): void {
    const isRefusal = error instanceof ToolmockError;
    if (isRefusal) journalled.add(request);
    if (response.destroyed) {
      // A client that leaves once its request is in has made its call.
      if (!request.complete)
        onRefusal("The connection closed before the request's body had all come.", request);
      return;
    }
    const text = isRefusal ? error.message : `toolmock failed: ${String(error)}`;
    onRefusal(text, request);
    const status = (isRefusal && STATUS_BY_CODE[error.code]) || 500;
    if (response.headersSent) response.destroy();
    else sendOwnAnswer(response, status, status === 501 ? "blocked" : "error", text);
    // A client that is still sending would not read the answer.
    request.removeAllListeners("readable").resume();
  }
  return listenOnLoopback(handle, { port, origins: "loopback", background: true, onError, onRefusal });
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
