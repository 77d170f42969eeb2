// `mockFetch` and `mockHandler` see only some clients. In Node, this guard refuses a request that goes round them.

import type { Socket } from "node:net";
import type { Mocks } from "../../api/types.js";
import { type RequestLine, unroutedName } from "../../http/request.js";
import { fetchThrough } from "../http/fetch.js";
import { type Gate, type MockFetchOptions, openGate } from "../http/gate.js";
import { isMswListening, isSocketInterceptorActive } from "../http/msw-presence.js";
import { recordedModels } from "../http/recorded-models.js";
import { addressOf } from "../http/pass-through.js";
import { isNodesOwnFetch, REAL_FETCH } from "../http/real-fetch.js";
import { isOwnServer } from "../../node/loopback.js";
import { isNetworkMocked } from "./networks.js";
import { socketWatch, watchSockets, whenJestFileEnds } from "./socket-watch.js";

/** The gate of each mocked fetch, and of each wrapper on the global that was seen to call one. */
const gatesByFetch = new WeakMap<object, Gate>();
/** MSW does not tell a handler when it is removed, so the latest one counts for as long as MSW listens. */
let handlersGate: Gate | undefined;
/** The latest mocked fetch, which a wrapper may hide before any call has shown that. */
let latest: { gate: Gate; fetchAtStart: typeof fetch } | undefined;
let isWatching = false;

/** `mockFetch` for Node. It is guarded for as long as it is the global `fetch`. */
export function guardedFetch(mocks: Mocks, options: MockFetchOptions = {}): typeof fetch {
  const gate = openGate("mockFetch", mocks, options);
  const mocked = fetchThrough(gate);
  const fetchAtStart = globalThis.fetch;
  const guarded: typeof fetch = (input, init) => {
    if (mayBeWrapped(fetchAtStart)) gatesByFetch.set(globalThis.fetch, gate);
    return mocked(input, init);
  };
  gatesByFetch.set(guarded, gate);
  latest = { gate, fetchAtStart };
  startWatching();
  return Object.assign(guarded, { [REAL_FETCH]: gate.real.fetch });
}

/** Whether the global `fetch` is an unknown function, put there since a mocked fetch was made. */
function mayBeWrapped(fetchAtStart: typeof globalThis.fetch): boolean {
  const { fetch } = globalThis;
  return Boolean(fetch) && fetch !== fetchAtStart && !gatesByFetch.has(fetch) && !isNodesOwnFetch(fetch);
}

export function guardHandler(gate: Gate): Gate {
  startWatching();
  return (handlersGate = gate);
}

function startWatching(): void {
  if (isWatching) return;
  isWatching = true;
  whenJestFileEnds(watchSockets({ connecting, writing }));
}

/** The gate whose mocks the calling code is going round, if there is one. */
function gateInPlace(): Gate | undefined {
  if (isNetworkMocked() || socketWatch().isLeaving()) return undefined;
  const current = Object(globalThis.fetch) as { getMockImplementation?(): object };
  const ofFetch = gatesByFetch.get(current.getMockImplementation?.() ?? current) ?? gatesByFetch.get(current);
  const hidden = latest && mayBeWrapped(latest.fetchAtStart) ? latest.gate : undefined;
  const gate = ofFetch ?? (isMswListening() ? handlersGate : hidden);
  return gate?.session.engine.isFreed ? undefined : gate;
}

/** Some clients write nothing until they have connected, so a mocked host is not even dialled. */
function connecting(address: string): void {
  // MSW 3 connects each socket in appearance before it answers on it.
  const gate = isSocketInterceptorActive() ? undefined : gateInPlace();
  if (!gate || !isMockedAddress(gate, address)) return;
  const isListed = ["http", "https"].some((scheme) => gate.passThrough.hasUrl(`${scheme}://${address}`));
  if (!isListed) throw refusal(gate, `CONNECT ${address}`, `A connection to ${address}`);
}

function writing(_socket: Socket, request: RequestLine): boolean {
  const gate = gateInPlace();
  // A proxy's tunnel is named by its address alone.
  const url = request.method === "CONNECT" ? `https://${request.url}` : request.url;
  if (!gate || !URL.canParse(url) || gate.passesThrough({ ...request, url })) return false;
  const address = addressOf(new URL(url));
  if (isOwnServer(address)) return false;
  if (!isMockedAddress(gate, address) && !gate.isRouted({ ...request, url })) return false;
  throw refusal(gate, unroutedName(request), unroutedName(request));
}

/** A route to a host's usual port stands for that host, whether it is asked with TLS or without. */
function isMockedAddress(gate: Gate, address: string): boolean {
  const withoutUsualPort = (named: string) => named.replace(/:(80|443)$/, "");
  const origins = [...gate.session.engine.mockedOrigins(), ...(recordedModels(gate.session)?.keys() ?? [])];
  const mocked = origins.map((origin) => addressOf(new URL(origin)));
  return mocked.map(withoutUsualPort).includes(withoutUsualPort(address));
}

function refusal(gate: Gate, name: string, subject: string): Error {
  const wayIn = gate === handlersGate ? "MSW" : "mockFetch";
  return gate.refuse(
    name,
    `${subject} went round ${wayIn}, so it was refused. Its client does not use the mocked fetch.\n` +
      `To answer every client, call mockNetwork(mocks) from "toolmock/network" instead.`,
  );
}
