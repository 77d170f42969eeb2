import { ToolmockError } from "../../base/errors.js";
import { sendOut } from "../../http/way-out.js";

export type Send = (request: Request) => Promise<Response>;

/** A mocked fetch keeps, under this key, the fetch that it sends real requests to. */
export const REAL_FETCH: unique symbol = Symbol.for("toolmock.realFetch");

const fetchAtImport = globalThis.fetch;

/** Whether nothing has replaced Node's fetch, which is a short function that loads undici. */
export function isNodesOwnFetch(fetch: unknown): boolean {
  return typeof fetch === "function" && /lazyUndici\(|internal\/deps\/undici/.test(String(fetch));
}

/**
 * A request that has come back to the mock cannot be recognised if a wrapper waited and then copied it.
 * Such a loop shows only as ever more requests in flight.
 */
const MOST_IN_FLIGHT = 5000;

/** Sees through a mock that an earlier test left in place. */
function unmocked(fetch: Send): Send {
  return (fetch as { [REAL_FETCH]?: Send } | undefined)?.[REAL_FETCH] ?? fetch;
}

/** Node ties an abort to a Request only weakly, so each is kept for as long as its response is. */
const requests = new WeakMap<Response, Request>();

/**
 * The way out to real services. A spy or wrapper on the global may lead straight back into the mock, so a
 * request that returns is recognised, and goes to the fetch that was there before any test began.
 */
export class RealFetch {
  readonly fetch: Send;
  /** How often each request has been sent. */
  readonly #attempts = new WeakMap<Request, number>();
  /** The request whose sending is on the call stack. A wrapper may have copied it. */
  #current: Request | undefined;
  #inFlight = 0;

  constructor(live?: Send) {
    if (live !== undefined && typeof live !== "function") {
      throw new TypeError("live must be a fetch function. To let an origin through, list it in passThrough.");
    }
    this.fetch = live ?? unmocked(globalThis.fetch);
  }

  async send(request: Request, attempt = 1): Promise<Response> {
    if (attempt > 2 || this.#inFlight === MOST_IN_FLIGHT) {
      const message =
        "mockFetch cannot reach a real fetch: its requests lead back to it. Pass the real one as `live`.";
      throw new ToolmockError("bad-value", message);
    }
    this.#attempts.set(request, attempt);
    this.#inFlight++;
    try {
      const response = await this.#start(attempt === 1 ? this.fetch : unmocked(fetchAtImport), request);
      requests.set(response, request);
      return response;
    } finally {
      this.#inFlight--;
    }
  }

  #start(fetch: Send, request: Request): Promise<Response> {
    const outer = this.#current;
    this.#current = request;
    try {
      return sendOut(() => fetch(request), request);
    } finally {
      this.#current = outer;
    }
  }

  /** Whether the real fetch is being called right now, so that a request may be one that has come back. */
  get isSending(): boolean {
    return this.#current !== undefined;
  }

  /** Sends `request` on if it is, or was made from, one that is on its way out already. */
  resend(request: Request, input: unknown): Promise<Response> | undefined {
    const isCopy = request.url === this.#current?.url && request.method === this.#current.method;
    const attempts = this.#attempts.get((isCopy ? this.#current : input) as Request);
    return attempts === undefined ? undefined : this.send(request, attempts + 1);
  }
}
