import { bypass, http, type HttpHandler, passthrough } from "msw";
import type { Mocks } from "../../api/types.js";
import { printNote } from "../../base/terminal.js";
import { withoutFraming, withoutHopHeaders } from "../../http/headers.js";
import type { HttpRequest } from "../../http/request.js";
import { redirected } from "../../http/redirect.js";
import { sessionOf } from "../../session/session.js";
import { type Caller, Gate, isOpaque } from "./gate.js";
import { checkFetchOptions, type MockFetchOptions } from "./options.js";
import { toResponse } from "./respond.js";

export type { MockFetchOptions };

/** An MSW handler that takes every request, as `mockFetch` does. List it after any handlers of your own. */
export function mockHandler(mocks: Mocks, options: MockFetchOptions = {}): HttpHandler {
  const session = sessionOf(mocks);
  checkFetchOptions("mockHandler", options);
  const gate = new Gate(session, options);

  async function answer(request: Request): Promise<Response> {
    // A Host header shows that MSW caught it at the socket, as with node:http. Redirects are then the client's
    // to follow, and the signal never fires.
    const isAtSocket = request.headers.has("host");
    if ((isAtSocket || isPageAsset(request)) && gate.passesThrough(request)) return passthrough();
    const signal = isAtSocket ? undefined : request.signal;
    const first = await gate.hold(request.clone(), signal);
    const caller: Caller = {
      signal,
      isOpaque: isOpaque(request),
      outgoing(sent, hop) {
        const { headers } = bypass(sent.url, { headers: withoutHopHeaders(sent.headers) });
        // Only a copy keeps the settings that a Request does not show, such as the dispatcher of Node's.
        return new Request(sent === first ? request : sent.url, {
          ...hop,
          headers,
          credentials: request.credentials,
        });
      },
    };
    return follow(first, caller, isAtSocket ? "manual" : request.redirect, 0);
  }

  async function follow(
    sent: HttpRequest,
    caller: Caller,
    mode: RequestRedirect,
    followed: number,
  ): Promise<Response> {
    const answered = await gate.answer(sent, caller);
    // Such a client has usually given up unheard, and MSW would print what is thrown long afterwards.
    if (!caller.signal && !answered.real && answered.wire.failure === "timeout") return Response.error();
    const response = toResponse(answered);
    // MSW follows this by itself, so that other handlers see the next request too. It loses any other method or body.
    if (!answered.real && followed === 0 && sent.method === "GET") return response;
    const next = redirected(sent, response, mode, followed);
    if (!next) return answered.real ? relayed(response, sent.method) : response;
    response.body?.cancel().catch(() => {});
    return follow(next, caller, mode, followed + 1);
  }

  return http.all(/^https?:/, ({ request }) => answer(request).catch((error) => failRequest(error, request)));
}

/** An image, script or style sheet of another origin. No code may read it, so only the browser can fetch it. */
function isPageAsset(request: Request): boolean {
  return isOpaque(request) && request.method === "GET" && request.credentials === "include";
}

/** Fetch has already decoded a real answer's body. */
function relayed(real: Response, method: string): Response {
  const { status, statusText } = real;
  return new Response(real.body, { status, statusText, headers: withoutFraming(real.headers, method) });
}

/** MSW serves what a handler throws as a 500, which would pass for a scripted one. This fails the request. */
function failRequest(thrown: unknown, request: Request): Response | Promise<never> {
  // The caller has its error already, and MSW objects to a second answer.
  if (request.signal.aborted) return new Promise<never>(() => {});
  if (!globalThis.process?.versions?.node) {
    printNote(String(thrown));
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
