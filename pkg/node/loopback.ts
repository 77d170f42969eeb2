import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { ToolmockError } from "../core/errors.js";
import { systemReason } from "./read-file.js";

export interface RunningServer {
  /** Where it listens. The host is always 127.0.0.1. */
  readonly url: string;
  /** Stops listening and drops every connection, hanging ones included. */
  close(): Promise<void>;
}

export interface LoopbackOptions {
  /** A free one by default. */
  port?: number | undefined;
  /** Which pages may call: only the server's own (the default), or any that this machine serves. */
  origins?: "own" | "loopback";
  /** Lets the process end while the server still listens. */
  background?: boolean | undefined;
  /** Hears of each request that the Host and Origin checks turn away. */
  onRefused?: (request: IncomingMessage, reason: string) => void;
  /** Takes what `handle` throws. By default it is printed, and answered with a 500. */
  onError?: (error: unknown, request: IncomingMessage, response: ServerResponse) => void;
}

export type Handler = (request: IncomingMessage, response: ServerResponse) => void | Promise<void>;

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/** Serves `handle` to this machine alone. `url` has no final slash. */
export async function listenOnLoopback(
  handle: Handler,
  options: LoopbackOptions = {},
): Promise<RunningServer> {
  const { port = 0, origins = "own", background, onRefused, onError = answerWithError } = options;
  const server = createServer(async (request, response) => {
    try {
      const reason = refusal(request, origins);
      if (reason === undefined) return await handle(request, response);
      onRefused?.(request, reason);
      sendText(response, 403, reason);
    } catch (error) {
      onError(error, request, response);
    }
  });
  if (background) server.unref().on("connection", (socket) => socket.unref());
  try {
    await once(server.listen({ port, host: "127.0.0.1" }), "listening");
  } catch (cause) {
    throw new ToolmockError("cannot-listen", `cannot listen on port ${port}: ${systemReason(cause)}`, {
      cause,
    });
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.ref().close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/** A web page can reach loopback too, by its address or through a name that it points there. */
function refusal({ headers: { host = "", origin } }: IncomingMessage, origins: "own" | "loopback") {
  if (!LOOPBACK_HOST.test(host)) {
    return `toolmock refused the Host ${JSON.stringify(host)}. It answers only as 127.0.0.1 or localhost.`;
  }
  if (origin === undefined || origin === `http://${host}`) return undefined;
  if (origins === "loopback" && LOOPBACK_HOST.test(origin.replace(/^https?:\/\//, ""))) return undefined;
  const allowed = origins === "own" ? "its own pages" : "pages on 127.0.0.1 or localhost";
  return `toolmock refused the Origin ${JSON.stringify(origin)}. It answers only ${allowed}.`;
}

function answerWithError(error: unknown, _request: IncomingMessage, response: ServerResponse): void {
  console.error(error);
  if (response.headersSent) response.destroy();
  else sendText(response, 500, `toolmock failed: ${String(error)}`);
}

export function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, {
    "content-type": "text/plain; charset=utf-8",
    "x-content-type-options": "nosniff",
  });
  response.end(`${text}\n`);
}
