import type { Mocks } from "../../api/types.js";
import { sessionOf } from "../../session/session.js";
import { goLive } from "./live.js";
import { checkFetchOptions, type MockFetchOptions } from "./options.js";
import { passThroughTest } from "./pass-through.js";
import { REAL_FETCH, RealFetch } from "./real-fetch.js";
import { blockedError, receive } from "./receive.js";
import { redirected } from "./redirect.js";
import { respond } from "./respond.js";

export type { MockFetchOptions };

/**
 * A `fetch` that the mocks answer. A request that they block rejects with a `ToolmockError`, and is
 * journalled. Only a "live" policy or `passThrough` lets one out.
 */
export function mockFetch(mocks: Mocks, options: MockFetchOptions = {}): typeof fetch {
  const session = sessionOf(mocks);
  checkFetchOptions("mockFetch", options);
  const passesThrough = passThroughTest(session, options.passThrough);
  const real = new RealFetch(options.live);

  async function answer(request: Request, signal: AbortSignal | undefined, followed = 0): Promise<Response> {
    if (passesThrough(request)) return real.send(request);
    const sent = await receive(session, request, signal);
    const call = session.callRequest(sent);
    if (call.decision.outcome === "live") {
      // An empty body has been read too, and the copy cannot take it over.
      const body = sent.body ?? (request.bodyUsed ? new Uint8Array() : null);
      return goLive(session, call, () =>
        real.send(new Request(request, { method: sent.method, body, signal })),
      );
    }
    if (!call.decision.response) throw blockedError(call);
    const caller = { method: sent.method, signal, timeoutCapMs: options.timeoutCapMs, waits: session.waits };
    const response = await respond(call.tool, call.decision.response, caller);
    const next = redirected(sent, response, request.redirect, followed);
    if (!next) return withFields(response, { url: sent.url, type: "basic" });
    const last = await answer(new Request(next.url, { ...next, signal }), signal, followed + 1);
    return withFields(last, { redirected: true });
  }

  const mocked: typeof fetch = async (input, init) => {
    const request = new Request(input, init);
    return real.resend(request, input) ?? answer(request, callersSignal(input, init));
  };
  return Object.assign(mocked, { [REAL_FETCH]: real.fetch });
}

/** A new Request has a signal either way, which would hide that the caller can never abort. */
function callersSignal(input: RequestInfo | URL, init?: RequestInit): AbortSignal | undefined {
  return (init?.signal === undefined ? (input as Partial<Request>).signal : init.signal) ?? undefined;
}

/** Sets what only a real fetch can set, on the response and on its clones. */
function withFields(response: Response, fields: Partial<Response>): Response {
  const clone = response.clone.bind(response);
  for (const [name, value] of Object.entries({ ...fields, clone: () => withFields(clone(), fields) })) {
    Object.defineProperty(response, name, { value, configurable: true });
  }
  return response;
}
