// Node's server refuses some requests by itself, and tells no handler. They are answered here, so that each refusal is
// reported.

import { type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from "node:http";
import type { Socket } from "node:net";

/** `request` is absent if its head could not be read. */
export type OnRefusal = (reason: string, request: IncomingMessage | undefined) => void;

/** The limit on a request's URL and headers together. Node's default of 16 KiB is less than some services take. */
export const MAX_HEAD_BYTES: number = 2 ** 20;

export function refuseUnreadable(server: Server, onRefusal: OnRefusal): void {
  const latest = new WeakMap<Socket, ServerResponse>();
  const refused = new WeakSet<Socket>();

  function refuse(socket: Socket, status: number, reason: string, request?: IncomingMessage): void {
    if (refused.has(socket)) return;
    refused.add(socket);
    onRefusal(reason, request);
    const pending = latest.get(socket);
    if (!socket.writable || (pending?.headersSent && !pending.writableFinished)) return void socket.destroy();
    const head = [
      `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
      "connection: close",
      "content-type: text/plain; charset=utf-8",
      "x-toolmock: error",
    ];
    // The socket keeps reading, so that a client that is still sending can finish and see the answer.
    socket.end(`${head.join("\r\n")}\r\n\r\n${reason}\n`).resume();
  }

  server.prependListener("request", (request, response) => latest.set(request.socket, response));
  server.on("checkExpectation", (request) =>
    refuse(request.socket, 417, "The request's Expect header is not 100-continue.", request),
  );
  server.on("connect", (request) => {
    const { socket } = request;
    refuse(socket, 405, "toolmock is no proxy. Give the client its address as the base URL.", request);
    // After a CONNECT request, Node no longer handles this socket's errors or closes it.
    socket.on("error", () => {}).destroySoon();
  });
  server.on("clientError", (error: NodeJS.ErrnoException, socket: Socket) => {
    const request = latest.get(socket)?.req;
    const unfinished = request?.complete ? undefined : request;
    const isTimeout = error.code === "ERR_HTTP_REQUEST_TIMEOUT";
    const hadBegun = unfinished || error.code?.startsWith("HPE_") || (isTimeout && socket.bytesRead > 0);
    if (!hadBegun) socket.destroy();
    else if (error.code === "HPE_HEADER_OVERFLOW")
      refuse(socket, 431, "The request's URL and headers are past the fixed limit of 1 MiB.", unfinished);
    else
      refuse(
        socket,
        isTimeout ? 408 : 400,
        `The request could not be read as HTTP: ${error.message}.`,
        unfinished,
      );
  });
}
