import { bypass, http, type HttpHandler, passthrough } from "msw";
import type { Mocks } from "../../api/types.js";
import { sessionOf } from "../../session/session.js";
import { goLive, relayed } from "./live.js";
import { checkFetchOptions, type MockFetchOptions } from "./options.js";
import { passThroughTest } from "./pass-through.js";
import { RealFetch } from "./real-fetch.js";
import { blockedError, receive } from "./receive.js";
import { respond } from "./respond.js";
import { withoutHopHeaders } from "./wire.js";

export type { MockFetchOptions };

/** An MSW handler that takes every request, as `mockFetch` does. List it after any handlers of your own. */
export function mockHandler(mocks: Mocks, options: MockFetchOptions = {}): HttpHandler {
  const session = sessionOf(mocks);
  checkFetchOptions("mockHandler", options);
  const passesThrough = passThroughTest(session, options.passThrough);
  const real = new RealFetch(options.live);

  async function answer(request: Request): Promise<Response> {
    if (passesThrough(request)) return passthrough();
    // Only node:http sends a Host header through MSW, and its signal never fires.
    const signal = request.headers.has("host") ? undefined : request.signal;
    const sent = await receive(session, request.clone(), signal);
    const call = session.callRequest(sent);
    if (call.decision.outcome === "live") {
      const headers = withoutHopHeaders(sent.headers);
      const outgoing = bypass(sent.url, { ...sent, headers, signal, redirect: request.redirect });
      return relayed(await goLive(session, call, () => real.send(outgoing)));
    }
    if (!call.decision.response) throw blockedError(call);
    const caller = { method: sent.method, signal, timeoutCapMs: options.timeoutCapMs, waits: session.waits };
    const answering = respond(call.tool, call.decision.response, caller);
    // Such a client has usually given up unheard, and MSW would print what is thrown long afterwards.
    const mayHaveLeft = !signal && call.decision.response.fault === "timeout";
    return mayHaveLeft ? answering.catch(() => Response.error()) : answering;
  }

  return http.all(/^https?:/, ({ request }) => answer(request).catch((error) => failRequest(error, request)));
}

/** MSW serves what a handler throws as a 500, which would pass for a scripted one. This fails the request. */
function failRequest(thrown: unknown, request: Request): Response | Promise<never> {
  // The caller has its error already, and MSW objects to a second answer.
  if (request.signal.aborted) return new Promise<never>(() => {});
  if (!globalThis.process?.versions?.node) {
    console.error(thrown);
    return Response.error();
  }
  // In Node it passes on errors that look like the system's own, to fetch and node:http alike.
  const { message = String(thrown), code, cause } = Object(thrown) as NodeJS.ErrnoException;
  const error = thrown instanceof Error ? thrown : new TypeError(message, { cause });
  throw Object.defineProperties(error, {
    code: {
      value: code ?? (cause as NodeJS.ErrnoException | undefined)?.code,
      configurable: true,
      writable: true,
    },
    errno: { value: undefined, configurable: true, writable: true },
  });
}
