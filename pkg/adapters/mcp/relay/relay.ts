// Stands between clients and a real server. The sets and policies decide the calls, and other messages pass unchanged.

import { randomUUID } from "node:crypto";
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  LATEST_PROTOCOL_VERSION,
  PROTOCOL_VERSION_META_KEY,
} from "@modelcontextprotocol/server";
import { version } from "../../../../package.json";
import { printNote } from "../../../base/terminal.js";
import { type McpProcess, START_TIMEOUT_MS } from "../../../node/mcp-process.js";
import type { Session } from "../../../session/session.js";
import { answerCall } from "../call.js";
import { faultOf, journalRefusal } from "../refusals.js";
import { type Answer, answerTo, CODES, failure, type Fields, isCall, type Message } from "../rpc.js";
import { metaOf, type Peer, RealServer } from "./real-server.js";

/** What the relay needs from the recorder. */
export interface Observer {
  /** Gets each result of the real server, except the results of calls. */
  saw(method: string, result: Fields): void;
  /** Gives the sets and policies, once the server has listed its tools. */
  open(): Session;
  isListed(tool: string): boolean;
  /** Runs before each answer goes out. */
  save(): void;
  timeoutCapMs: number | undefined;
}

const ENVELOPE = [PROTOCOL_VERSION_META_KEY, CLIENT_INFO_META_KEY, CLIENT_CAPABILITIES_META_KEY];

export class Relay {
  readonly real: RealServer;
  readonly #observer: Observer;
  /** By client and id. */
  readonly #cancellers = new Map<string, AbortController>();
  readonly #working = new Set<Promise<unknown>>();
  /** The server is initialized once, however many clients come. */
  #initialized: Promise<Answer> | undefined;
  #discovered: Promise<Answer> | undefined;
  #hasSaidInitialized = false;
  #session: Promise<Session> | undefined;
  readonly #earlyRefusals: [input: unknown, reason: string][] = [];

  constructor(process: McpProcess, observer: Observer) {
    this.real = new RealServer(process);
    this.#observer = observer;
  }

  /** Handles a client's message. Resolves when the answer, if one is due, has been sent. */
  receive(input: unknown, peer: Peer): Promise<void> {
    const work = this.#handle(input, peer)
      .catch((error: unknown) => printNote(`toolmock failed: ${String(error)}`))
      .finally(() => this.#working.delete(work));
    this.#working.add(work);
    return work;
  }

  refuse(input: unknown, reason: string): void {
    if (!this.#session) return void this.#earlyRefusals.push([input, reason]);
    const journalled = (session: Session) => journalRefusal(session, input, reason);
    this.#session.then(journalled, () => {});
  }

  /**
   * Called when the input has ended. Throws if the sets failed to load, and otherwise waits `graceMs` for open requests.
   * A client may start the command only to ask which revisions it speaks, and that must leave no file behind.
   */
  async settle(graceMs: number): Promise<void> {
    const isProbe =
      this.#discovered && !this.#initialized && !this.#session && this.#earlyRefusals.length === 0;
    if (isProbe) await this.#discovered?.catch(() => {});
    else await (this.#session ?? this.#introduce());
    const patience = new Promise((resolve) => setTimeout(resolve, graceMs).unref());
    await Promise.race([Promise.allSettled(this.#working), patience]);
  }

  async #handle(input: unknown, peer: Peer): Promise<void> {
    const message = Object(input) as Message;
    const fault = faultOf(input);
    if (fault) {
      this.refuse(input, fault.error.message);
      return peer.send(answerTo(message, fault));
    }
    if (message.method === undefined || message.id === undefined) return this.#pass(message, peer);
    const key = JSON.stringify([peer.client, message.id]);
    const canceller = new AbortController();
    const cancel = () => canceller.abort();
    this.#cancellers.set(key, canceller);
    peer.signal.addEventListener("abort", cancel);
    const answer = await this.#answer(message, peer, canceller.signal).catch((error: Error) =>
      failure(CODES.internalError, error.message, "error"),
    );
    peer.signal.removeEventListener("abort", cancel);
    this.#cancellers.delete(key);
    this.#observer.save();
    if (!canceller.signal.aborted) peer.send(answerTo(message, answer));
  }

  #pass(message: Message, { client }: Peer): void {
    if (message.method === "notifications/cancelled") {
      const canceller = this.#cancellers.get(JSON.stringify([client, message.params?.requestId]));
      return canceller?.abort();
    }
    if (message.method !== "notifications/initialized") return this.real.send(message);
    if (!this.#hasSaidInitialized) this.real.send(message);
    this.#hasSaidInitialized = true;
    void this.#open(undefined);
  }

  async #answer(request: Message, peer: Peer, signal: AbortSignal): Promise<Answer> {
    if (request.method === "initialize") return (this.#initialized ??= this.#initialize(request, peer));
    if (request.method === "server/discover") return (this.#discovered = this.#ask(request, peer));
    const meta = metaOf(request);
    const isModern = PROTOCOL_VERSION_META_KEY in meta;
    const envelope = isModern ? Object.fromEntries(ENVELOPE.map((key) => [key, meta[key]])) : undefined;
    if (isModern) void this.#open(envelope);
    if (request.method === "tools/list") return this.#listTools(request, peer, signal);
    if (!isCall(request)) return this.#ask(request, peer, signal);

    const answer = await answerCall({
      session: await this.#open(envelope),
      request,
      isModern,
      signal,
      timeoutCapMs: this.#observer.timeoutCapMs,
      drop: () => peer.drop(),
      forward: () => this.real.request(withSafeNumbers(request), peer, signal),
      askedBefore: (real) => this.real.answersAfterQuestions.has(real),
      isListed: (tool) => this.#observer.isListed(tool),
    });
    // From revision 2026-07-28 a result needs `resultType`. A real server's result already has it.
    const isUnmarked = isModern && "result" in answer && answer.result.resultType === undefined;
    return isUnmarked
      ? { result: { ...cacheFields(request), ...answer.result, resultType: "complete" } }
      : answer;
  }

  async #initialize(request: Message, peer: Peer | undefined): Promise<Answer> {
    const answer = await this.#ask(request, peer);
    // The next client may offer a revision that the server accepts.
    if ("error" in answer) this.#initialized = undefined;
    return answer;
  }

  async #ask(request: Message, peer?: Peer, signal = AbortSignal.timeout(START_TIMEOUT_MS)): Promise<Answer> {
    const answer = await this.real.request(request, peer, signal);
    if ("result" in answer) this.#observer.saw(request.method ?? "", answer.result);
    return answer;
  }

  /** The tools are listed only now, since a server may list them by what its client can do. */
  #open(envelope: Fields | undefined): Promise<Session> {
    if (this.#session) return this.#session;
    this.#session = this.#survey(envelope).then(() => {
      const session = this.#observer.open();
      for (const refused of this.#earlyRefusals.splice(0)) journalRefusal(session, ...refused);
      return session;
    });
    // Each call reports the failure, and so does `settle`.
    this.#session.catch(() => {});
    return this.#session;
  }

  async #survey(envelope: Fields | undefined): Promise<void> {
    const params = envelope ? { _meta: envelope } : {};
    // The client may have sent its own `server/discover` to an earlier process.
    if (envelope && !this.#discovered) await this.#ask(ownRequest("server/discover", params));
    const listed = await this.#listTools(ownRequest("tools/list", params));
    if ("error" in listed && listed.error.code !== CODES.methodNotFound)
      printNote(`toolmock: the real server did not list its tools (error ${listed.error.code})`);
  }

  /** Joins all pages of the tool list into one, as a replay lists them. */
  async #listTools(request: Message, peer?: Peer, signal?: AbortSignal): Promise<Answer> {
    const first = await this.#ask(request, peer, signal);
    if ("error" in first || !first.result.nextCursor) return first;
    const { nextCursor, ...result } = first.result;
    const pages = [result.tools];
    const cursors = new Set<unknown>();
    for (let cursor: unknown = nextCursor; cursor && !cursors.has(cursor);) {
      cursors.add(cursor);
      const page = await this.#ask(ownRequest("tools/list", { ...request.params, cursor }), peer, signal);
      if ("error" in page) return page;
      pages.push(page.result.tools);
      cursor = page.result.nextCursor;
    }
    return { result: { ...result, tools: pages.flat() } };
  }

  /** No client got as far as the tools, so the relay opens the conversation itself. */
  async #introduce(): Promise<Session> {
    const clientInfo = { name: "toolmock", version };
    const hello = { protocolVersion: LATEST_PROTOCOL_VERSION, capabilities: {}, clientInfo };
    const answer = await (this.#initialized ?? this.#initialize(ownRequest("initialize", hello), undefined));
    if ("result" in answer) this.real.send({ jsonrpc: "2.0", method: "notifications/initialized" });
    const [revision] = "error" in answer ? (Object(answer.error.data).supported ?? []) : [];
    return this.#open(
      revision && {
        [PROTOCOL_VERSION_META_KEY]: revision,
        [CLIENT_INFO_META_KEY]: clientInfo,
        [CLIENT_CAPABILITIES_META_KEY]: {},
      },
    );
  }
}

function ownRequest(method: string, params: Fields): Message {
  return { jsonrpc: "2.0", id: randomUUID(), method, params };
}

/** From 2026-07-28, a resource must say how long it may be cached. */
function cacheFields({ method }: Message): Fields {
  return method === "resources/read" ? { ttlMs: 0, cacheScope: "private" } : {};
}

/** A server that reads numbers as doubles would round a long id, and reach the wrong record. */
function withSafeNumbers(request: Message): Message {
  JSON.stringify(request.params?.arguments, (_key, value: unknown) => {
    if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
    throw new Error("its arguments hold a number past 2^53, which the real server might round");
  });
  return request;
}
