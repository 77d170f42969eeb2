// The one place where an HTTP request is decided, and the only way from a test's requests to a real service.

import type { Mocks } from "../../api/types.js";
import { ToolmockError } from "../../base/errors.js";
import { checkOptions } from "../../base/options.js";
import type { Reply } from "../../engine/generated/types.js";
import { limits } from "../../engine/rules.js";
import { headerOf } from "../../http/headers.js";
import { type HttpRequest, type RequestLine, unroutedName, withoutFragment } from "../../http/request.js";
import { unpacked, withTextBody } from "../../http/request-body.js";
import { type Call, isMocked } from "../../session/call.js";
import { type Session, sessionOf } from "../../session/session.js";
import { checkTimeoutCap } from "../../session/waits.js";
import { goLive } from "./live.js";
import { PassThroughList } from "./pass-through.js";
import { RealFetch } from "./real-fetch.js";
import { heldBody, journalRefusal } from "./receive.js";
import { type AnswerModel, recordedModels } from "./recorded-models.js";
import { type Playback, toWire, type WireResponse } from "./wire.js";

export interface MockFetchOptions {
  /** Sends what may go to a real service. By default, the global `fetch` as it is now. */
  live?: ((request: Request) => Promise<Response>) | undefined;
  /** Origins or hosts, such as the model's API, where a request that fits no route goes out unjournalled. */
  passThrough?: readonly string[] | undefined;
  /** How long a `timeout` fault hangs if nothing aborts it. 30 seconds by default. */
  timeoutCapMs?: number | undefined;
}

/** What a way in knows of the client. */
export interface Caller {
  /** There is no signal when the client can never abort. */
  signal: AbortSignal | undefined;
  /** Whether the client is a page that cannot read the response. */
  isOpaque?: boolean;
  /** Makes the real request, with all of `init`. A request that passes through, or asks a model, has no `call`. */
  outgoing(sent: HttpRequest, init: RequestInit, call: Call | undefined): Request;
}

export type Answer =
  /** A scripted response, whose delay has passed. */
  | { call: Call; reply: Reply; wire: WireResponse; playback: Playback; real?: undefined }
  | { call: Call | undefined; real: Response };

/** Whether it is a page's `no-cors` request to another origin, whose response the page cannot read. */
export function isOpaque({ mode, url }: Request): boolean {
  return mode === "no-cors" && globalThis.origin !== undefined && new URL(url).origin !== globalThis.origin;
}

/**
 * The gate sends an opaque request under CORS, so the browser may fail it after it was sent.
 * The page could not have read the response anyway, and so gets an empty one.
 */
function orEmpty(sending: Promise<Response>, caller: Caller): Promise<Response> {
  if (!caller.isOpaque) return sending;
  return sending.catch((error) => (error instanceof TypeError ? new Response() : Promise.reject(error)));
}

/** The gate of a way in that takes the options of `mockFetch`. `owner` is its name, for errors. */
export function openGate(owner: string, mocks: Mocks, options: MockFetchOptions): Gate {
  const session = sessionOf(mocks);
  checkOptions(owner, options, ["live", "passThrough", "timeoutCapMs"]);
  checkTimeoutCap(options.timeoutCapMs);
  return new Gate(session, options);
}

export class Gate {
  readonly session: Session;
  readonly real: RealFetch;
  readonly passThrough: PassThroughList;
  readonly #timeoutCapMs: number | undefined;

  constructor(session: Session, options: MockFetchOptions) {
    this.session = session;
    this.real = new RealFetch(options.live);
    this.passThrough = new PassThroughList(options.passThrough);
    this.#timeoutCapMs = options.timeoutCapMs;
  }

  /** Whether a tool's route fits the request, or so nearly that a server might take it for the same. */
  isRouted({ method, url }: RequestLine): boolean {
    return this.session.engine.decideRequest({ method, url, headers: [], body: "" }).routed;
  }

  /** Whether a request goes out unjournalled: it fits no route, and its origin or its socket's path is listed. */
  passesThrough(request: RequestLine, socketPath?: string): boolean {
    // These URLs hold their own content, and reach no network.
    if (request.url.startsWith("data:") || request.url.startsWith("blob:")) return true;
    const isListed = socketPath
      ? this.passThrough.hasAddress(socketPath)
      : this.passThrough.hasUrl(request.url);
    return isListed && !this.#modelAt(request.url) && !this.isRouted(request);
  }

  #modelAt(url: string): AnswerModel | undefined {
    const models = recordedModels(this.session);
    return models && URL.canParse(url) ? models.get(new URL(url).origin) : undefined;
  }

  /** Journals what could not be answered, so that `verify()` fails. Gives the error for its client. */
  refuse(name: string, why: string): Error {
    try {
      return new ToolmockError(
        "blocked",
        this.session.reject(name, undefined, "http", why).explanation ?? why,
      );
    } catch (error) {
      // Mocks that follow tests throw for a call that belongs to no test, and report that by themselves.
      return error as Error;
    }
  }

  /** Reads a request whole. The limit on a body's size does not apply to a request that passes through. */
  async hold(request: Request, signal: AbortSignal | undefined): Promise<HttpRequest> {
    const head = { method: request.method, url: withoutFragment(request.url), headers: [...request.headers] };
    const limit = this.passesThrough(head) ? Infinity : limits().payloadBytes;
    return { ...head, body: await heldBody(this.session, request, signal, limit) };
  }

  /**
   * Answers one request and never follows a redirect, so each hop comes here again.
   * A request that is blocked or cannot be read is journalled, and then thrown as a `ToolmockError`.
   */
  async answer(sent: HttpRequest, caller: Caller): Promise<Answer> {
    const { signal } = caller;
    if (this.passesThrough(sent))
      return { call: undefined, real: await orEmpty(this.#send(sent, caller, undefined), caller) };
    const { session } = this;
    if (sent.method !== sent.method.toUpperCase()) {
      const why = `The method ${JSON.stringify(sent.method)} is not in capitals, so a real server would refuse it. fetch corrects that for GET, POST, PUT and DELETE, but not for PATCH.`;
      journalRefusal(session, sent, new ToolmockError("blocked", why));
    }
    const isPacked = headerOf(sent.headers, "content-encoding") !== undefined;
    const readable = isPacked
      ? await unpacked(sent).catch((error) => journalRefusal(session, sent, error))
      : sent;
    const answerModel = this.#modelAt(sent.url);
    if (answerModel && !this.isRouted(sent)) {
      const send = async () => this.#send(sent, caller, undefined);
      return { call: undefined, real: await answerModel({ session, request: readable, signal, send }) };
    }
    const call = session.callRequest(withTextBody(readable));
    const computing = session.compute(call, signal);
    if (computing) await computing;
    if (call.decision.outcome === "live") {
      const sending = goLive(session, call, { method: sent.method, signal }, this.#send(sent, caller, call));
      return { call, real: await orEmpty(sending, caller) };
    }
    if (!isMocked(call.decision))
      throw new ToolmockError("blocked", call.explanation ?? `${call.tool} is blocked.`);

    const { waits } = session;
    const timeoutCapMs = this.#timeoutCapMs;
    const playback: Playback = {
      signal,
      pause: (delayMs, until, fault) => waits.untilDue({ delayMs, fault }, until, timeoutCapMs),
    };
    const hangs = (reply: Reply) => toWire(reply, sent.method).failure === "timeout";
    const reply = await session.play(call, { signal, timeoutCapMs, hangs });
    return { call, reply, wire: toWire(reply, sent.method), playback };
  }

  #send(sent: HttpRequest, caller: Caller, call: Call | undefined): Promise<Response> {
    const { method, headers } = sent;
    // A client on a socket may send a body with these methods, which fetch cannot.
    const body = method === "GET" || method === "HEAD" ? null : sent.body;
    const { signal, outgoing } = caller;
    // In `no-cors` mode a browser follows every redirect.
    const mode = caller.isOpaque && { mode: "cors" as const };
    let request: Request;
    try {
      request = outgoing(
        sent,
        { method, headers, body, signal, redirect: "manual", integrity: "", ...mode },
        call,
      );
    } catch (error) {
      // A refusal means that nothing was tried. Any other error is the real call's failure.
      if (error instanceof ToolmockError) throw error;
      return Promise.reject(error);
    }
    return this.real.send(request).then((response) => {
      if (response.redirected) {
        const why =
          "The `live` function followed a redirect by itself, so no policy was asked about where it led. " +
          "Have it send the Request that it is given.";
        if (call) this.session.fail(call, why);
        else this.session.reject(unroutedName(sent), undefined, "http", why);
      }
      return response;
    });
  }
}
