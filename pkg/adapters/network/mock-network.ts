import type { IncomingMessage, ServerResponse } from "node:http";
import type { Mocks } from "../../api/types.js";
import { ToolmockError } from "../../base/errors.js";
import { checkOptions } from "../../base/options.js";
import { withoutHopHeaders } from "../../http/headers.js";
import { closeSignal, isOwnServer } from "../../node/loopback.js";
import { fetchThrough } from "../http/fetch.js";
import { type Gate, openGate } from "../http/gate.js";
import { isSocketInterceptorActive } from "../http/msw-presence.js";
import { receive, respond } from "../http/node-messages.js";
import { isNodesOwnFetch } from "../http/real-fetch.js";
import { type Destination, relay } from "./dial.js";
import { hasOwnGlobalDispatcher } from "./global-dispatcher.js";
import { BESIDE_INTERCEPTOR, Interception } from "./intercept.js";
import { type Network, networks } from "./networks.js";
import { shutOutJestFile, socketWatch, whenJestFileEnds } from "./socket-watch.js";
import { addressIn } from "./target.js";

export interface NetworkOptions {
  /**
   * What the process may reach for real: an origin for HTTP, `host:port` for any protocol, or a host for all
   * its ports. A request that fits a route is still the mocks' to decide.
   */
  passThrough?: readonly string[] | undefined;
  /** How long a `timeout` fault hangs if the client does not give up. 30 seconds by default. */
  timeoutCapMs?: number | undefined;
}

export interface MockedNetwork {
  /** Gives the network back, or hands it to the `mockNetwork` call that had it before. */
  close(): void;
  [Symbol.dispose](): void;
}

/**
 * Answers every HTTP/1.1 request of the process from the mocks, whatever its client, and refuses every other
 * connection. Only a "live" policy or `passThrough` lets anything out.
 */
export function mockNetwork(mocks: Mocks, options: NetworkOptions = {}): MockedNetwork {
  checkOptions("mockNetwork", options, ["passThrough", "timeoutCapMs"]);
  const gate = openGate("mockNetwork", mocks, options);
  if (isSocketInterceptorActive()) throw new ToolmockError("bad-value", BESIDE_INTERCEPTOR);
  const network: Network = {
    gate,
    fetch: fetchThrough(gate),
    answer: (request, response, destination) => answer(gate, request, response, destination),
  };
  const shared = networks();
  shared.interception ??= new Interception(() => shared.open.at(-1));
  shared.open.push(network);
  replaceFetch();

  function close(): void {
    shared.open = shared.open.filter((other) => other !== network);
    if (shared.open.length > 0) return;
    shared.interception?.stop(network);
    shared.interception = undefined;
    if (globalThis.fetch === quickFetch) globalThis.fetch = nodesFetch;
  }
  whenJestFileEnds(() => {
    close();
    shutOutJestFile();
  });
  return { close, [Symbol.dispose]: close };
}

let nodesFetch = globalThis.fetch;

/** Answers without a socket, which is many times quicker. A client that keeps this function follows later networks. */
const quickFetch: typeof fetch = (input, init) => {
  const network = networks().open.at(-1);
  const url = String((input as Request | undefined)?.url ?? input);
  // A dispatcher has retries and timeouts of its own, which run only if the request goes through it.
  const hasDispatcher =
    (init as { dispatcher?: unknown } | undefined)?.dispatcher || hasOwnGlobalDispatcher();
  return network && !hasDispatcher && !needsSocket(network, url)
    ? network.fetch(input, init)
    : nodesFetch(input, init);
};

/** What may leave is streamed on a socket, with its client's own settings. Beside MSW 3, the socket refuses it. */
function needsSocket({ gate }: Network, url: string): boolean {
  const address = /^http:\/\/([^/?#]+)/.exec(url)?.[1] ?? "";
  const mayLeave = socketWatch().isLeaving() || gate.passThrough.hasUrl(url) || isOwnServer(address);
  return mayLeave || isSocketInterceptorActive();
}

/** A fetch that other code has put in place stays, and whatever it sends is caught at the socket. */
function replaceFetch(): void {
  if (!isNodesOwnFetch(globalThis.fetch)) return;
  nodesFetch = globalThis.fetch;
  globalThis.fetch = quickFetch;
}

/** Where each live request was going, so that it reaches the real service in the way that its client would have. */
const destinations = new WeakMap<Request, { destination: Destination; path: string }>();

async function answer(
  gate: Gate,
  request: IncomingMessage,
  response: ServerResponse,
  destination: Destination,
): Promise<void> {
  const { method = "GET", url: path = "/" } = request;
  const watch = socketWatch();
  if (watch.isLeaving()) {
    const way = (watch.leavingRequest && destinations.get(watch.leavingRequest)) ?? { destination, path };
    return relay(request, response, way.destination, way.path);
  }
  const url = urlOf(gate, request, destination);
  if (gate.passesThrough({ method, url }, destination.options.path))
    return relay(request, response, destination, path);

  const signal = closeSignal(response);
  const answered = await gate.answer(await receive(gate.session, request, url), {
    signal,
    outgoing({ headers }, init) {
      const live = new Request(url, { ...init, headers: withoutHopHeaders(headers) });
      destinations.set(live, { destination, path });
      return live;
    },
  });
  await respond(response, answered);
}

/**
 * A request to a proxy has its whole URL. Any other is for the host that was dialled, unless its Host header
 * names one that is mocked, as it does when a client has looked up the address by itself.
 */
function urlOf(gate: Gate, request: IncomingMessage, { options, isSecure }: Destination): string {
  const { method = "GET", url: path = "/", headers } = request;
  if (/^https?:/i.test(path)) return new URL(path).href;
  const at = (host: string) =>
    `${isSecure ? "https" : "http"}://${host}${path.startsWith("/") ? "" : "/"}${path}`;
  const dialled = new URL(at(options.path ? "localhost" : addressIn(options))).href;
  const named = headers.host && URL.canParse(at(headers.host)) ? new URL(at(headers.host)).href : dialled;
  return named !== dialled && gate.isRouted({ method, url: named }) ? named : dialled;
}
