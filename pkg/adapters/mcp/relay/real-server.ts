// The connection to the real server behind the relay. It routes each of the server's messages to the right client.

import { randomUUID } from "node:crypto";
import { SUBSCRIPTION_ID_META_KEY } from "@modelcontextprotocol/server";
import type { McpProcess } from "../../../node/mcp-process.js";
import { messageText, parseMessage } from "../exact-json.js";
import { type Answer, type Fields, type Message, messagesIn } from "../rpc.js";

/** The channel to one client: standard output, or the response to one HTTP request. */
export interface Peer {
  /** The same for all requests of one client. */
  client: string;
  /** Fires when nothing more can be sent. */
  signal: AbortSignal;
  send(message: Message): void;
  /** Breaks the connection, for a `reset` fault. */
  drop(): void | Promise<void>;
}

interface OpenRequest {
  /** As the client sent it. */
  request: Message;
  /** As the real server got it. */
  sent: Message;
  /** Absent for the relay's own requests, and after the client has cancelled. */
  peer: Peer | undefined;
  hasAsked?: boolean;
  resolve(answer: Answer): void;
  reject(reason: unknown): void;
}

export function metaOf({ params }: Message): Fields {
  return Object(params?._meta) as Fields;
}

function withMeta(message: Message, fields: Fields): Message {
  return { ...message, params: { ...message.params, _meta: { ...metaOf(message), ...fields } } };
}

export class RealServer {
  /** Where messages go that belong to no request. */
  readonly listeners: Set<Peer> = new Set();
  /** The answers to requests that were open when the server asked the client's user or model something. */
  readonly answersAfterQuestions: WeakSet<Answer> = new WeakSet();
  readonly #process: McpProcess;
  readonly #open = new Map<unknown, OpenRequest>();

  constructor(process: McpProcess) {
    this.#process = process;
    process.onLine((line) => {
      for (const message of messagesIn(parseMessage(line))) this.#route(message);
    });
    void process.ended.then((error) => {
      for (const { reject } of this.#open.values()) reject(error);
    });
  }

  /** Sends a notification, or a client's answer to the server's own request. */
  send(message: Message): void {
    this.#process.write(messageText(message));
  }

  /** Rejects if the server goes, or the signal fires. The server is then told that the request is cancelled. */
  async request(request: Message, peer: Peer | undefined, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    if (this.#process.failure) throw this.#process.failure;
    const sent = this.#withFreeId(request);
    const cancel = () => {
      const open = this.#open.get(sent.id);
      if (open?.sent !== sent) return;
      // The id stays taken, as the answer may already be on its way.
      open.peer = undefined;
      open.reject(signal.reason);
      const { progressToken: _token, ...meta } = metaOf(request);
      const params = { requestId: sent.id, ...(Object.keys(meta).length > 0 && { _meta: meta }) };
      this.send({ jsonrpc: "2.0", method: "notifications/cancelled", params });
    };
    signal.addEventListener("abort", cancel);
    return new Promise<Answer>((resolve, reject) => {
      this.send(sent);
      this.#open.set(sent.id, { request, sent, peer, resolve, reject });
    }).finally(() => signal.removeEventListener("abort", cancel));
  }

  /** Over HTTP, two clients may use the same id at once. The SDKs also use the id as the progress token. */
  #withFreeId(request: Message): Message {
    if (!this.#open.has(request.id)) return request;
    const id = randomUUID();
    const renamed = { ...request, id };
    return metaOf(request).progressToken === undefined ? renamed : withMeta(renamed, { progressToken: id });
  }

  #route(message: Message): void {
    const { id, method, params, result, error } = message;
    if (method === undefined) {
      // A line with no method, result or error is stray output of the server.
      if (!result && !error) return;
      const answer = error ? { error } : { result: result as Fields };
      if (this.#open.get(id)?.hasAsked) this.answersAfterQuestions.add(answer);
      this.#open.get(id)?.resolve(answer);
      return void this.#open.delete(id);
    }
    if (method === "elicitation/create" || method === "sampling/createMessage")
      for (const open of this.#open.values()) open.hasAsked = true;
    if (method === "notifications/progress") {
      const owner = [...this.#open.values()].find(
        ({ sent }) => metaOf(sent).progressToken === params?.progressToken,
      );
      const progressToken = owner && metaOf(owner.request).progressToken;
      return owner?.peer?.send({ ...message, params: { ...params, progressToken } });
    }
    const subscription = this.#open.get(metaOf(message)[SUBSCRIPTION_ID_META_KEY]);
    if (subscription)
      return subscription.peer?.send(
        withMeta(message, { [SUBSCRIPTION_ID_META_KEY]: subscription.request.id }),
      );
    // Nothing says which request a log or a question is about, so the latest is taken.
    const latest = [...this.#open.values()].findLast(({ peer }) => peer)?.peer;
    const isForAll = id === undefined && (method !== "notifications/message" || !latest);
    const peers =
      isForAll && this.listeners.size > 0 ? this.listeners : [latest ?? [...this.listeners].at(-1)];
    for (const peer of peers) peer?.send(message);
  }
}
