// Reads a request from one of Node's HTTP servers, and plays the gate's answer on its response.

import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { readBody } from "../../base/read-body.js";
import { limits } from "../../engine/rules.js";
import { type HeaderLines, withoutFraming } from "../../http/headers.js";
import type { HttpRequest } from "../../http/request.js";
import { exposeHeaders } from "../../node/loopback.js";
import type { Session } from "../../session/session.js";
import type { Answer } from "./gate.js";
import { journalRefusal } from "./receive.js";

/** The whole request, as one for `url`. A body that is past the limit is journalled, and then thrown. */
export async function receive(session: Session, request: IncomingMessage, url: string): Promise<HttpRequest> {
  const { method = "GET", headersDistinct } = request;
  const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  const body = await readBody(request, limits().payloadBytes).catch((error) =>
    journalRefusal(session, { method, url }, error),
  );
  return { method, url, headers, body: body.length > 0 ? body : null };
}

/** A scripted fault happens to the connection, as a real one would. */
export async function respond(response: ServerResponse, answer: Answer): Promise<void> {
  if (answer.real) {
    const { status, headers, body } = answer.real;
    writeHead(response, status, withoutFraming(headers, response.req.method ?? "GET"));
    response.flushHeaders();
    // If the real body breaks off, the pipeline drops this connection too.
    return pipeline(body ?? [], response).catch(() => {});
  }
  const { failure, status, headers, parts, interruption } = answer.wire;
  const { signal, pause } = answer.playback;
  if (failure === "reset") return void response.socket?.resetAndDestroy();
  if (failure) return void response.destroy();
  writeHead(response, status, headers);
  for (const { bytes, delayMs } of parts ?? []) {
    if (delayMs > 0) {
      response.flushHeaders();
      await pause(delayMs, signal);
    }
    response.write(bytes);
  }
  if (!interruption) return void response.end();
  response.flushHeaders();
  if (interruption === "timeout") await pause(0, signal, "timeout");
  response.write("", () => response.socket?.end());
}

function writeHead(response: ServerResponse, status: number, headers: HeaderLines): void {
  // The server's own CORS headers say which pages may read an answer, so they win over the service's.
  const own = new Set(response.getHeaderNames());
  for (const [name, value] of headers) if (!own.has(name.toLowerCase())) response.appendHeader(name, value);
  exposeHeaders(response).writeHead(status);
}
