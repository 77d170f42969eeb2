import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, Server } from "node:net";
import { ToolmockError } from "../base/errors.js";
import { printNote } from "../base/terminal.js";
import { systemReason } from "./read-file.js";
import { MAX_HEAD_BYTES, type OnRefusal, refuseUnreadable } from "./unreadable-requests.js";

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
  /** Takes what `handle` throws. By default it is printed, and answered with a 500. */
  onError?: (error: unknown, request: IncomingMessage, response: ServerResponse) => void;
  /** Called for each request that is refused before `handle` has received all of it. */
  onRefusal?: OnRefusal;
}

export type Handler = (request: IncomingMessage, response: ServerResponse) => void | Promise<void>;

const EXPOSED = "access-control-expose-headers";
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/** The ports of this process's toolmock servers. They are kept on `node:net`, which every copy of the package shares. */
const OWN_PORTS = Symbol.for("toolmock.ownPorts");
const ownPorts = () => ((Server as { [OWN_PORTS]?: Set<number> })[OWN_PORTS] ??= new Set());

/** Whether `host:port` is a server that toolmock runs in this process. `mockNetwork` leaves those alone. */
export function isOwnServer(address: string): boolean {
  return ownPorts().has(Number(/^(?:127\.0\.0\.1|localhost):(\d+)$/.exec(address)?.[1]));
}

/** Serves `handle` to this machine alone. `url` has no final slash. */
export async function listenOnLoopback(
  handle: Handler,
  options: LoopbackOptions = {},
): Promise<RunningServer> {
  const { port = 0, origins = "own", background, onError = answerWithError, onRefusal = () => {} } = options;
  const limits = { maxHeaderSize: MAX_HEAD_BYTES, requireHostHeader: false };
  const server = createServer(limits, async (request, response) => {
    try {
      const reason = refusal(request, origins);
      if (reason !== undefined) {
        onRefusal(reason, request);
        sendText(response.setHeader("x-toolmock", "error"), 403, reason);
      } else if (allowPage(request, response) !== "answered") await handle(request, response);
    } catch (error) {
      onError(error, request, response);
    }
  });
  refuseUnreadable(server, onRefusal);
  if (background) server.unref().on("connection", (socket) => socket.unref());
  try {
    await once(server.listen({ port, host: "127.0.0.1" }), "listening");
  } catch (cause) {
    throw new ToolmockError("cannot-listen", `cannot listen on port ${port}: ${systemReason(cause)}`, {
      cause,
    });
  }
  const address = server.address() as AddressInfo;
  ownPorts().add(address.port);
  return {
    url: `http://127.0.0.1:${address.port}`,
    close: () =>
      new Promise((resolve) => {
        if (server.listening) ownPorts().delete(address.port);
        server.ref().close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/**
 * Why a request is refused, if it is. Any web page can reach loopback, by its address or through a name that resolves
 * to it.
 */
function refusal({ headers }: IncomingMessage, origins: "own" | "loopback"): string | undefined {
  const { host = "" } = headers;
  // An image or a frame on another site names no origin.
  const isEmbedded = headers["sec-fetch-site"] === "cross-site" && headers["sec-fetch-dest"] !== "document";
  const origin = headers.origin ?? (isEmbedded ? "null" : undefined);
  if (!LOOPBACK_HOST.test(host)) {
    return `toolmock refused the Host ${JSON.stringify(host)}. It answers only as 127.0.0.1 or localhost.`;
  }
  if (origin === undefined || origin === `http://${host}`) return undefined;
  if (origins === "loopback" && LOOPBACK_HOST.test(origin.replace(/^https?:\/\//, ""))) return undefined;
  const allowed = origins === "own" ? "its own pages" : "pages on 127.0.0.1 or localhost";
  return `toolmock refused the Origin ${JSON.stringify(origin)}. It answers only ${allowed}.`;
}

/** Lets an admitted page of another origin read the answer. A preflight is answered here. */
function allowPage({ method, headers }: IncomingMessage, response: ServerResponse): "answered" | undefined {
  if (headers.origin === undefined || headers.origin === `http://${headers.host}`) return undefined;
  response.setHeader("access-control-allow-origin", headers.origin);
  response.setHeader("access-control-allow-credentials", "true");
  response.setHeader(EXPOSED, "*");
  const askedFor = headers["access-control-request-method"];
  if (method !== "OPTIONS" || askedFor === undefined) return undefined;
  response.setHeader("access-control-allow-methods", askedFor);
  response.setHeader("access-control-allow-headers", headers["access-control-request-headers"] ?? "");
  response.writeHead(204).end();
  return "answered";
}

/**
 * Lets a page of another origin read the headers set so far. Each is named, because "*" does not work for a request
 * with credentials.
 */
export function exposeHeaders(response: ServerResponse): ServerResponse {
  if (!response.hasHeader(EXPOSED)) return response;
  return response.setHeader(EXPOSED, ["*", ...response.getHeaderNames()].join(", "));
}

function answerWithError(error: unknown, _request: IncomingMessage, response: ServerResponse): void {
  printNote(String((error as Error | undefined)?.stack ?? error));
  if (response.headersSent) response.destroy();
  else sendText(response, 500, `toolmock failed: ${String(error)}`);
}

/** Aborts once the response has ended or its client has gone. */
export function closeSignal(response: ServerResponse): AbortSignal {
  const closing = new AbortController();
  response.once("close", () => closing.abort());
  return closing.signal;
}

export function sendText(response: ServerResponse, status: number, text: string): void {
  exposeHeaders(response).writeHead(status, {
    "content-type": "text/plain; charset=utf-8",
    "x-content-type-options": "nosniff",
  });
  response.end(`${text}\n`);
}
