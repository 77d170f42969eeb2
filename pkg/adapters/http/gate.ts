// The one place where an HTTP request is decided, and the only way from a test's requests to a real service.

import { ToolmockError } from "../../base/errors.js";
import type { Reply } from "../../engine/generated/types.js";
import { limits } from "../../engine/rules.js";
import { headerOf } from "../../http/headers.js";
import { type HttpRequest, type RequestLine, unroutedName, withoutFragment } from "../../http/request.js";
import { unpacked, withTextBody } from "../../http/request-body.js";
import { type Call, isMocked } from "../../session/call.js";
import type { Session } from "../../session/session.js";
import { goLive } from "./live.js";
import type { MockFetchOptions } from "./options.js";
import { passThroughTest } from "./pass-through.js";
import { RealFetch } from "./real-fetch.js";
import { heldBody, journalRefusal } from "./receive.js";
import { type Playback, toWire, type WireResponse } from "./wire.js";

/** What a way in knows of the client. */
export interface Caller {
  /** Absent when the client can never abort. */
  signal: AbortSignal | undefined;
  /** See `isOpaque`. */
  isOpaque?: boolean;
  /** Makes the request that leaves. It must have all of `init`. `call` is absent for `passThrough`. */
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

/** An opaque request is sent under CORS, which fails it afterwards unless its origin allows that. Its caller reads nothing either way. */
function orEmpty(sending: Promise<Response>, caller: Caller): Promise<Response> {
  if (!caller.isOpaque) return sending;
  return sending.catch((error) => (error instanceof TypeError ? new Response() : Promise.reject(error)));
}

export class Gate {
  readonly real: RealFetch;
  /** Whether a request goes out unjournalled. */
  readonly passesThrough: (request: RequestLine) => boolean;
  readonly #session: Session;
  readonly #timeoutCapMs: number | undefined;

  constructor(session: Session, options: MockFetchOptions) {
    this.passesThrough = passThroughTest(session, options.passThrough);
    this.real = new RealFetch(options.live);
    this.#session = session;
    this.#timeoutCapMs = options.timeoutCapMs;
  }

  /** Reads a request whole. One that passes through may have any size. */
  async hold(request: Request, signal: AbortSignal | undefined): Promise<HttpRequest> {
    const head = { method: request.method, url: withoutFragment(request.url), headers: [...request.headers] };
    const limit = this.passesThrough(head) ? Infinity : limits().payloadBytes;
    return { ...head, body: await heldBody(this.#session, request, signal, limit) };
  }

  /**
   * Answers one request and never follows a redirect, so each hop comes here again.
   * A request that is blocked or cannot be read is journalled, and then thrown as a `ToolmockError`.
   */
  async answer(sent: HttpRequest, caller: Caller): Promise<Answer> {
    const { signal } = caller;
    if (this.passesThrough(sent))
      return { call: undefined, real: await orEmpty(this.#send(sent, caller, undefined), caller) };
    const session = this.#session;
    const isPacked = headerOf(sent.headers, "content-encoding") !== undefined;
    const readable = isPacked
      ? await unpacked(sent).catch((error) => journalRefusal(session, sent, error))
      : sent;
    const call = session.callRequest(withTextBody(readable));
    if (call.decision.outcome === "live") {
      const sending = goLive(session, call, { method: sent.method, signal }, this.#send(sent, caller, call));
      return { call, real: await orEmpty(sending, caller) };
    }
    if (!isMocked(call.decision))
      throw new ToolmockError("blocked", call.explanation ?? `${call.tool} is blocked.`);

    const [{ waits }, timeoutCapMs] = [session, this.#timeoutCapMs];
    const playback: Playback = {
      signal,
      pause: (delayMs, until, fault) => waits.untilDue({ delayMs, fault }, until, timeoutCapMs),
    };
    const hangs = (reply: Reply) => toWire(reply, sent.method).failure === "timeout";
    const reply = await session.play(call, { signal, timeoutCapMs, hangs });
    return { call, reply, wire: toWire(reply, sent.method), playback };
  }

  #send(sent: HttpRequest, caller: Caller, call: Call | undefined): Promise<Response> {
    const [{ method, headers, body }, { signal, outgoing }] = [sent, caller];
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
        if (call) this.#session.fail(call, why);
        else this.#session.reject(unroutedName(sent), undefined, "http", why);
      }
      return response;
    });
  }
}
