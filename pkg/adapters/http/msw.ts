import { bypass, http, type HttpHandler, passthrough } from "msw";
import type { Mocks } from "../../api/types.js";
import { printNote } from "../../base/terminal.js";
import { withoutFraming, withoutHopHeaders } from "../../http/headers.js";
import type { HttpRequest } from "../../http/request.js";
import { redirected } from "../../http/redirect.js";
import { wayOut } from "../../http/way-out.js";
import { type Answer, type Caller, type Gate, isOpaque, type MockFetchOptions, openGate } from "./gate.js";
import { isSocketInterceptorActive } from "./msw-presence.js";
import { toResponse } from "./respond.js";

/** An MSW handler that takes every request, as `mockFetch` does. List it after any handlers of your own. */
export function mockHandler(mocks: Mocks, options: MockFetchOptions = {}): HttpHandler {
  return handlerThrough(openGate("mockHandler", mocks, options));
}

export function handlerThrough(gate: Gate): HttpHandler {
  async function answer(request: Request): Promise<Response> {
    if (wayOut()?.isLeaving()) return passthrough();
    // A Host header shows that MSW caught the request on its way to a socket, so its client follows redirects.
    const isAtSocket = request.headers.has("host");
    if ((isAtSocket || isPageAsset(request)) && gate.passesThrough(request)) return passthrough();
    // MSW 2 never fires the signal of such a request.
    const signal = isAtSocket && !isSocketInterceptorActive() ? undefined : request.signal;
    const first = await gate.hold(request.clone(), signal);
    const caller: Caller = {
      signal,
      isOpaque: isOpaque(request),
      outgoing(sent, hop) {
        const headers = liveHeaders(sent);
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
    // A client with no signal has usually given up by now, and MSW would print the error long afterwards.
    if (!caller.signal && !answered.real && answered.wire.failure === "timeout") return Response.error();
    const response = toQuietResponse(answered);
    // MSW follows a GET's redirect itself, so that other handlers see the next request. It would lose any other method.
    if (!answered.real && followed === 0 && sent.method === "GET") return response;
    const next = redirected(sent, response, mode, followed);
    if (!next) return answered.real ? relayed(response, sent.method) : response;
    response.body?.cancel().catch(() => {});
    return follow(next, caller, mode, followed + 1);
  }

  return http.all(/^https?:/, ({ request }) => answer(request).catch((error) => failRequest(error, request)));
}

/** MSW sees a live request again, and must let it go. In Node the way out marks it, and in a browser a header does. */
function liveHeaders({ url, headers }: HttpRequest): HeadersInit {
  const sent = withoutHopHeaders(headers);
  // MSW 3 cannot see a later request on a connection that it has let go, so none is kept open.
  return wayOut() ? [...sent, ["connection", "close"]] : bypass(url, { headers: sent }).headers;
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
  // In Node, MSW passes on errors that look like the system's own, to fetch and node:http alike.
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

/** MSW prints whatever a handler throws. A sweep injects many faults, so each prints as one line with no stack. */
function toQuietResponse(answered: Answer): Response {
  try {
    return toResponse(answered);
  } catch (error) {
    if (!answered.call?.decision.injected) throw error;
    const line = `toolmock: the sweep's fault for ${JSON.stringify(answered.call.tool)} (${String(error)})`;
    throw Object.defineProperty(error, Symbol.for("nodejs.util.inspect.custom"), { value: () => line });
  }
}
