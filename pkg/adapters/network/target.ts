// Where a client's connection goes, and whether it carries HTTP.

import { METHODS } from "node:http";
import { isIPv6, type Socket } from "node:net";
import type { ConnectionOptions } from "node:tls";
import type { RequestLine } from "../../http/request.js";

/** The options of `net.connect` or `tls.connect`. Node's HTTP agents add `_agentKey`. */
export type ConnectOptions = ConnectionOptions & { _agentKey?: string };

/** The options that `socket.connect` was called with, in any of its forms. */
export function connectOptionsOf(args: unknown[]): ConnectOptions {
  // `net.connect` passes its arguments as one list.
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;
  if (typeof first === "object" && first !== null) return first;
  if (typeof first === "string" && Number.isNaN(Number(first))) return { path: first };
  return { port: Number(first), host: typeof second === "string" ? second : undefined };
}

/** `host:port` as a URL spells it, or the path of a socket. This is how `passThrough` names the connection. */
export function addressIn({ path, host, port }: ConnectOptions): string {
  if (path) return path;
  const name = host && isIPv6(host) ? `[${host}]` : host || "localhost";
  return `${URL.canParse(`http://${name}`) ? new URL(`http://${name}`).hostname : name}:${Number(port)}`;
}

export function schemeOf(socket: Socket): string {
  return "encrypted" in socket ? "https" : "http";
}

const METHOD = new RegExp(`^(${METHODS.join("|")}) `);
const REQUEST_LINE = /^\S+ (\S+) HTTP\/1\.[01]\r\n/;
/** The longest method, and the space after it. */
const METHOD_BYTES = 12;

/** Whether the first bytes of a connection may be those of an HTTP/1 request. Its first line may be incomplete. */
export function mayBeHttp(start: string): boolean {
  if (start.includes("\n")) return METHOD.test(start) && REQUEST_LINE.test(start);
  return METHOD.test(start) || METHODS.some((method) => method.startsWith(start));
}

/** The request whose head these bytes start with. Its URL is `host:port` for a CONNECT. */
export function requestIn(bytes: string | Buffer, socket: Socket): RequestLine | undefined {
  const method = METHOD.exec(bytes.slice(0, METHOD_BYTES).toString("latin1"))?.[1];
  if (method === undefined) return undefined;
  const head = bytes.toString("latin1");
  const target = REQUEST_LINE.exec(head)?.[1];
  if (target === undefined) return undefined;
  if (!target.startsWith("/")) return { method, url: target };
  const host = /\r\nhost: *(\S+)/i.exec(head)?.[1] ?? "localhost";
  return { method, url: `${schemeOf(socket)}://${host}${target}` };
}
