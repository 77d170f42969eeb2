import type { Mocks } from "../../api/types.js";
import { failureText, fetchFailed } from "../../http/network-errors.js";
import { type HttpRequest, type RequestLine, unroutedName } from "../../http/request.js";
import { redirected } from "../../http/redirect.js";
import { asFetched, checkIntegrity, isStream, plainRequest, unsendable } from "./fetch-rules.js";
import { type Caller, type Gate, isOpaque, type MockFetchOptions, openGate } from "./gate.js";
import { REAL_FETCH } from "./real-fetch.js";
import { toResponse } from "./respond.js";

/**
 * A `fetch` that the mocks answer. A request that they block rejects with a `ToolmockError`, and is
 * journalled. Only a "live" policy or `passThrough` lets one out.
 */
export function mockFetch(mocks: Mocks, options: MockFetchOptions = {}): typeof fetch {
  return fetchThrough(openGate("mockFetch", mocks, options));
}

export function fetchThrough(gate: Gate): typeof fetch {
  /** A tool cannot work if the real fetch would refuse its request, so `verify()` fails even if the tool swallows the error. */
  function refuse(request: RequestLine, error: unknown): never {
    if (!gate.passesThrough(request))
      gate.session.reject(
        unroutedName(request),
        undefined,
        "http",
        `fetch refuses this request: ${failureText(error)}`,
      );
    throw error;
  }

  function construct(input: RequestInfo | URL, init: RequestInit | undefined): Request {
    // Copying a Request is slow, and this one can be used as it is.
    if (!init && input instanceof Request && !input.bodyUsed && !input.body?.locked) return input;
    try {
      return new Request(input, init);
    } catch (error) {
      const { method = "GET", url = String(input) } = Object(input) as Partial<Request>;
      return refuse({ method: String(init?.method ?? method), url }, error);
    }
  }

  async function follow(
    first: HttpRequest,
    caller: Caller,
    mode: RequestRedirect,
    isStreamed: boolean,
  ): Promise<Response> {
    const refusal = unsendable(first);
    if (refusal) refuse(first, refusal);
    for (let sent = first, followed = 0; ; followed++) {
      caller.signal?.throwIfAborted();
      const answer = await gate.answer(sent, caller);
      const response = toResponse(answer);
      const next = redirected(sent, response, mode, followed);
      if (!next && answer.real && followed === 0) return response;
      if (!next)
        return asFetched(response, {
          url: sent.url,
          type: answer.real?.type ?? "basic",
          redirected: followed > 0,
        });
      response.body?.cancel().catch(() => {});
      if (isStreamed && sent.body && response.status !== 303)
        throw fetchFailed("a streamed body cannot be sent again");
      sent = next;
    }
  }

  const mocked: typeof fetch = async (input, init) => {
    const signal = callersSignal(input, init);
    const plain = gate.real.isSending ? undefined : plainRequest(input, init);
    if (plain)
      return follow(plain, { signal, outgoing: ({ url }, hop) => new Request(url, hop) }, "follow", false);

    const request = construct(input, init);
    const resent = gate.real.resend(request, input);
    if (resent) return resent;
    const first = await gate.hold(request, signal);
    // Only a copy keeps the settings that a Request does not show, such as the dispatcher of Node's.
    const { cache, credentials, keepalive, mode, referrer, referrerPolicy } = request;
    const settings = { ...init, cache, credentials, keepalive, mode, referrer, referrerPolicy };
    const outgoing: Caller["outgoing"] = (sent, hop) =>
      new Request(sent === first ? request : sent.url, { ...settings, ...hop });
    const caller = { signal, outgoing, isOpaque: isOpaque(request) };
    const response = await follow(first, caller, request.redirect, isStream(init?.body));
    if (request.integrity) await checkIntegrity(response, request.integrity);
    return response;
  };
  return Object.assign(mocked, { [REAL_FETCH]: gate.real.fetch });
}

/** A new Request has a signal either way, which would hide that the caller can never abort. */
function callersSignal(input: RequestInfo | URL, init?: RequestInit): AbortSignal | undefined {
  return (
    (init?.signal === undefined ? (input as Partial<Request> | undefined)?.signal : init.signal) ?? undefined
  );
}
