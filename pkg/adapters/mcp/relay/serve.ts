// Serves the relay on stdio or over HTTP.

import { setMaxListeners } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { closeSignal, listenOnLoopback, type RunningServer } from "../../../node/loopback.js";
import { clientOf, isEndpoint, PATH, readPost, sendJson } from "../endpoint.js";
import { messageText, Unreadable } from "../exact-json.js";
import { messagesIn } from "../rpc.js";
import { GRACE_MS, LineTransport } from "../stdio.js";
import type { Peer } from "./real-server.js";
import type { Relay } from "./relay.js";

/** Relays until the input ends, a signal comes, a `reset` fault ends it, or `serverEnded` resolves. */
export function relayOnStdio(relay: Relay, serverEnded: Promise<unknown>): Promise<void> {
  return new Promise((resolve, reject) => {
    const close = () => transport.close();
    const transport = new LineTransport(() => void relay.settle(GRACE_MS).catch(reject).finally(close));
    const closing = new AbortController();
    const send: Peer["send"] = (message) => void transport.send(message);
    const peer = { client: "", signal: closing.signal, send, drop: close };
    // Each open request listens to this signal.
    setMaxListeners(0, closing.signal);
    relay.real.listeners.add(peer);
    transport.onmessage = (input) => void relay.receive(input, peer);
    transport.onclose = () => {
      closing.abort();
      resolve();
    };
    // Open requests get their errors first.
    void serverEnded.then(() => setImmediate(close));
    void transport.start();
  });
}

/** All clients share the one real server. */
export async function relayOverHttp(relay: Relay, port: number): Promise<RunningServer> {
  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method === "GET" && isEndpoint(request)) {
      const listener = peerOf(request, response, false);
      relay.real.listeners.add(listener);
      response.once("close", () => relay.real.listeners.delete(listener));
      return startStream(response);
    }
    const input = await readPost(request, response, (...refused) => relay.refuse(...refused));
    if (!input) return;
    const peer = peerOf(request, response, !Array.isArray(input));
    await Promise.all(messagesIn(input).map((message) => relay.receive(message, peer)));
    (response.headersSent ? response : response.writeHead(202)).end();
  }
  const refused = new WeakSet<IncomingMessage>();
  function onRefusal(reason: string, request: IncomingMessage | undefined): void {
    if (request && refused.has(request)) return;
    if (request) refused.add(request);
    relay.refuse(new Unreadable(""), reason);
  }
  function onError(error: unknown, request: IncomingMessage, response: ServerResponse): void {
    onRefusal(`The request could not be read: ${String(error)}`, request);
    response.destroy();
  }
  const options = { port, origins: "loopback", background: true, onRefusal, onError } as const;
  const { url, close } = await listenOnLoopback(handle, options);
  return { url: url + PATH, close };
}

/** With `takesJson`, an answer that is the first message is sent as plain JSON. Other messages are sent as events. */
function peerOf(request: IncomingMessage, response: ServerResponse, takesJson: boolean): Peer {
  return {
    client: clientOf(request),
    signal: closeSignal(response),
    drop: () => void response.socket?.resetAndDestroy(),
    send(message) {
      if (response.writableEnded || response.destroyed) return;
      if (!response.headersSent) {
        if (takesJson && message.method === undefined) return sendJson(response, 200, message);
        startStream(response);
      }
      response.write(`event: message\ndata: ${messageText(message)}\n\n`);
    },
  };
}

function startStream(response: ServerResponse): void {
  response
    .writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache" })
    .flushHeaders();
}
