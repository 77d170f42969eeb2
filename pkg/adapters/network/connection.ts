import type { AsyncResource } from "node:async_hooks";
import type { ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { Duplex, finished } from "node:stream";
import type { Destination } from "./dial.js";
import { nextTick, setTimeout } from "./real-globals.js";
import { socketWatch } from "./socket-watch.js";

/** How long a pool is given to send its next waiting request on a connection that has become free. */
const REUSE_MS = 50;

/** Gives bytes to a client as if they came from the network. */
export interface Delivery {
  write(bytes: Buffer, done: () => void): void;
  end(): void;
}

/** The far end of a client's socket. It reads what the client writes, and nothing goes over a network. */
export class Connection extends Duplex {
  readonly client: Socket;
  destination: Destination;
  /** Whether `node:http` or undici opened the connection. */
  isFromHttpClient = false;
  /** The async context of the client's latest write. Mocks that follow tests find the test by it. */
  context: AsyncResource;
  /** The response to the client's latest request. */
  response: ServerResponse | undefined;
  readonly #delivery: Delivery;

  constructor(client: Socket, destination: Destination, delivery: Delivery) {
    super();
    this.client = client;
    this.destination = destination;
    this.context = socketWatch().contextOf(client);
    this.#delivery = delivery;
    client.once("finish", () => this.push(null)).once("close", () => this.destroy());
  }

  /** Takes bytes that the client wrote. */
  receive(bytes: Buffer): void {
    this.context = socketWatch().contextOf(this.client);
    this.push(bytes);
  }

  /** The client's request fails with this error. */
  fail(error: Error): void {
    this.client.destroy(error);
    this.destroy();
  }

  /**
   * Ends the connection because the network is being given back. A client that awaits an answer still gets it.
   * Otherwise it would retry, and its pool would send the requests that wait, to the real service.
   */
  release(): void {
    if (this.response?.headersSent === false) this.#endWhenIdle(this.response);
    else this.client.destroy();
  }

  #endWhenIdle(response: ServerResponse): void {
    const check = () =>
      this.response && this.response !== response ? this.#endWhenIdle(this.response) : this.end();
    finished(response, () => setTimeout(check, REUSE_MS).unref());
  }

  /** Node's server calls this on a socket, and the client then meets what a TCP reset gives. */
  resetAndDestroy(): void {
    this.fail(
      Object.assign(new Error("read ECONNRESET"), { errno: -104, code: "ECONNRESET", syscall: "read" }),
    );
  }

  override _read(): void {}

  /** A client may reply at once, as it does to "100 Continue", and Node's parser must have returned by then. */
  override _write(bytes: Buffer, _encoding: string, done: () => void): void {
    nextTick(() =>
      this.client.destroyed || bytes.length === 0 ? done() : this.#delivery.write(bytes, done),
    );
  }

  /** A response's head and body reach the client together, as they would in one packet. */
  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    this._write(Buffer.concat(writes.map(({ chunk }) => chunk)), "buffer", done);
  }

  override _final(done: () => void): void {
    this.#delivery.end();
    done();
  }

  override _destroy(_error: Error | null, done: () => void): void {
    // The end comes after a write that is still on its way.
    if (!this.writableFinished) nextTick(() => this.client.destroyed || this.#delivery.end());
    done();
  }
}
