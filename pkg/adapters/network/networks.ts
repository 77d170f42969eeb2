// The calls of `mockNetwork` that are still open. The latest one decides.

import type { IncomingMessage, ServerResponse } from "node:http";
import { Socket } from "node:net";
import type { Gate } from "../http/gate.js";
import type { Destination } from "./dial.js";

export interface Network {
  gate: Gate;
  /** Answers a call of the global `fetch`. */
  fetch: typeof fetch;
  /** Answers an HTTP request that came on a connection to `destination`. It rejects to refuse the request. */
  answer(request: IncomingMessage, response: ServerResponse, destination: Destination): Promise<void>;
}

interface Networks {
  open: Network[];
  /** Holds the process's sockets for as long as any network is open. */
  interception?: { stop(closed: Network): void } | undefined;
}

const NETWORKS = Symbol.for("toolmock.networks");

/** They are kept on `node:net`, which every copy of the package in a process shares. */
export function networks(): Networks {
  return ((Socket as { [NETWORKS]?: Networks })[NETWORKS] ??= { open: [] });
}

export function isNetworkMocked(): boolean {
  return networks().open.length > 0;
}
