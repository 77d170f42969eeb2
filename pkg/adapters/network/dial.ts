// Reaches the real service for a request that may leave, in the way that its client would have.

import { once } from "node:events";
import { ClientRequest, type IncomingMessage, type ServerResponse } from "node:http";
import { Socket } from "node:net";
import { pipeline } from "node:stream/promises";
import { connect as connectSecurely } from "node:tls";
import { socketWatch } from "./socket-watch.js";
import type { ConnectOptions } from "./target.js";

/** Where a client believes that its connection goes. */
export interface Destination {
  /** The client's own options, with its certificates and its way of looking up names. */
  options: ConnectOptions;
  isSecure: boolean;
  /** The proxy that the client asked for a tunnel, and the headers of that request. */
  tunnel?: { proxy: Destination; authority: string; headers: string[] } | undefined;
}

export async function dial({ options, isSecure, tunnel }: Destination): Promise<Socket> {
  const { ownSockets } = socketWatch();
  let socket: Socket;
  if (tunnel) socket = await openTunnel(tunnel);
  else {
    socket = new Socket();
    ownSockets.add(socket);
    await once(
      socket.connect({ ...options, port: Number(options.port), path: options.path || undefined }),
      "connect",
    );
  }
  if (!isSecure) return socket;
  const secure = connectSecurely({ ...options, socket, session: undefined, ALPNProtocols: undefined });
  ownSockets.add(secure);
  await once(secure, "secureConnect");
  return secure;
}

async function openTunnel({
  proxy,
  authority,
  headers,
}: NonNullable<Destination["tunnel"]>): Promise<Socket> {
  const asking = requestOn(await dial(proxy), "CONNECT", authority, headers).end();
  const [{ statusCode }, socket] = (await once(asking, "connect")) as [IncomingMessage, Socket];
  if (statusCode === 200) return socket;
  socket.destroy();
  throw new Error(`The proxy answered ${statusCode} when asked for a tunnel to ${authority}.`);
}

/** MSW 2 and nock 14 replace `http.request`, and would otherwise see the request a second time. */
function requestOn(
  socket: Socket,
  method: string | undefined,
  path: string,
  headers: string[],
): ClientRequest {
  return new ClientRequest({ createConnection: () => socket, method, path, headers: headers as never });
}

/** Streams a request to the real service and its answer back, with the headers and bytes as they are. */
export async function relay(
  request: IncomingMessage,
  response: ServerResponse,
  destination: Destination,
  path: string,
): Promise<void> {
  const socket = await dial(destination);
  if (response.destroyed) return void socket.destroy();
  response.once("close", () => socket.destroy());
  const outgoing = request.pipe(requestOn(socket, request.method, path, request.rawHeaders));
  // A failure after the answer has begun also ends the answer's stream, and is met there.
  outgoing.on("error", () => {});
  const [real] = (await once(outgoing, "response")) as [IncomingMessage];
  response.writeHead(real.statusCode ?? 502, real.statusMessage, real.rawHeaders).flushHeaders();
  await pipeline(real, response).catch(() => {});
}
