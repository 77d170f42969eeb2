// Reads what a client sends on a connection: HTTP/1 goes to the open network, and any other protocol is refused.

import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { MAX_HEAD_BYTES } from "../../node/unreadable-requests.js";
import type { Connection } from "./connection.js";
import { dial } from "./dial.js";
import type { Network } from "./networks.js";
import { clearTimeout, setTimeout } from "./real-globals.js";
import { socketWatch } from "./socket-watch.js";
import { addressIn, mayBeHttp } from "./target.js";

/** A client that has connected and written nothing for this long is waiting for a greeting, as in SMTP and MySQL. */
const SILENCE_MS = 50;

export class ConnectionServer {
  readonly #network: () => Network | undefined;
  readonly #http: Server;
  /** For each connection that has not yet shown its protocol, the function that stops waiting for that. */
  readonly #undecided = new WeakMap<Connection, () => void>();

  constructor(network: () => Network | undefined) {
    this.#network = network;
    const limits = { maxHeaderSize: MAX_HEAD_BYTES, requireHostHeader: false, keepAliveTimeout: 0 };
    // A client that has stopped writing still gets its answer.
    this.#http = Object.assign(createServer(limits), { httpAllowHalfOpen: true });
    const answer = (request: IncomingMessage, response: ServerResponse) => this.#answer(request, response);
    this.#http.on("request", answer).on("checkExpectation", answer);
    this.#http.on("connect", (request) => this.#tunnel(request));
    this.#http.on("upgrade", (request, connection: Connection, rest) => {
      const start = Buffer.concat([headOf(request), rest]);
      this.#otherProtocol(connection, `a ${request.headers.upgrade} connection`, start);
    });
    this.#http.on("clientError", (error, connection: Connection) => {
      const address = addressIn(connection.destination.options);
      this.#refuse(connection, `A request to ${address} could not be read as HTTP: ${error.message}.`);
    });
  }

  /** Waits for the connection's first bytes, and serves it by their protocol. */
  serve(connection: Connection): void {
    const { client } = connection;
    let start = Buffer.alloc(0);
    const decided = () => {
      clearTimeout(timer);
      connection.off("data", onData).off("close", onSilence).pause();
      client.off("newListener", onListener);
      this.#undecided.delete(connection);
    };
    const refuse = () => {
      decided();
      this.#otherProtocol(connection, "no HTTP/1.1 request", start);
    };
    const onData = (bytes: Buffer) => {
      start = Buffer.concat([start, bytes]);
      const text = start.toString("latin1", 0, MAX_HEAD_BYTES);
      if (!mayBeHttp(text)) return refuse();
      if (!text.includes("\n") && start.length < MAX_HEAD_BYTES) return;
      decided();
      connection.unshift(start);
      this.#http.emit("connection", connection);
      connection.resume();
    };
    // An HTTP client may open a connection long before it writes a request, or give up first.
    const onSilence = () =>
      connection.isFromHttpClient || socketWatch().hasHttpClient(client) ? undefined : refuse();
    // HTTP/2 writes to the connection natively, so it shows only by the listeners that its session adds.
    const refuseHttp2 = () => {
      const hasSession = client.listeners("close").some(({ name }) => name === "socketOnClose");
      if (hasSession && this.#undecided.has(connection)) refuse();
    };
    const onListener = (event: string) => event === "close" && process.nextTick(refuseHttp2);
    const timer = setTimeout(onSilence, SILENCE_MS);
    this.#undecided.set(connection, decided);
    connection.on("data", onData).on("close", onSilence).resume();
    client.on("newListener", onListener);
    refuseHttp2();
  }

  /** The client has put TLS on top of this connection, and its bytes now come on that socket. */
  handOver(connection: Connection): void {
    this.#undecided.get(connection)?.();
  }

  #answer(request: IncomingMessage, response: ServerResponse): void {
    const connection = request.socket as unknown as Connection;
    connection.response = response;
    connection.context.runInAsyncScope(() => {
      this.#network()
        ?.answer(request, response, connection.destination)
        .catch((error: Error) => connection.fail(socketErrorOf(error)));
    });
  }

  /** No proxy is dialled. What the client sends through the tunnel is served as if it went to the tunnel's end. */
  #tunnel({ url: authority = "", rawHeaders, socket }: IncomingMessage): void {
    const connection = socket as unknown as Connection;
    const [, host, port] = /^\[?(.+?)\]?:(\d+)$/.exec(authority) ?? [];
    if (host === undefined)
      return this.#refuse(connection, `A proxy was asked for a tunnel to "${authority}".`);
    const tunnel = { proxy: connection.destination, authority, headers: rawHeaders };
    connection.destination = { options: { host, port: Number(port) }, isSecure: false, tunnel };
    this.serve(connection);
    connection.write("HTTP/1.1 200 Connection Established\r\n\r\n");
  }

  /** `start` is what the client has sent so far. */
  #otherProtocol(connection: Connection, what: string, start: Buffer): void {
    const address = addressIn(connection.destination.options);
    if (!this.#network()?.gate.passThrough.hasAddress(address)) {
      const why =
        `A connection to ${address} is blocked: it is ${what}, so no mock can answer it.\n` +
        `To let it through, give mockNetwork the option passThrough: [${JSON.stringify(address)}].`;
      return this.#refuse(connection, why);
    }
    connection.unshift(start);
    dial(connection.destination)
      .then((real) => pipeline(connection, real, connection).catch(() => {}))
      .catch((error: Error) => connection.fail(error));
  }

  #refuse(connection: Connection, why: string): void {
    const gate = this.#network()?.gate;
    const name = `CONNECT ${addressIn(connection.destination.options)}`;
    if (gate) connection.fail(connection.context.runInAsyncScope(() => gate.refuse(name, why)));
  }
}

/** A live call is sent by fetch, which wraps the connection's error. A client's retries go by that error's code. */
function socketErrorOf(error: Error): Error {
  const cause = error.cause as NodeJS.ErrnoException | undefined;
  if (error.message !== "fetch failed" || !cause?.code) return error;
  return cause.code === "UND_ERR_SOCKET"
    ? Object.assign(new Error("socket hang up"), { code: "ECONNRESET" })
    : cause;
}

/** The request's head as it was sent, for a relay that begins after Node's server has read it. */
function headOf({ method, url, rawHeaders }: IncomingMessage): Buffer {
  const headers = rawHeaders.map((text, index) => text + (index % 2 === 0 ? ": " : "\r\n")).join("");
  return Buffer.from(`${method} ${url} HTTP/1.1\r\n${headers}\r\n`, "latin1");
}
