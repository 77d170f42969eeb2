import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import type { Mocks } from "../../api/types.js";
import { ToolmockError } from "../../base/errors.js";
import { checkOptions } from "../../base/options.js";
import { readBody } from "../../base/read-body.js";
import type { Engine } from "../../engine/engine.js";
import { limits, splitRoute } from "../../engine/rules.js";
import {
  type HeaderLines,
  withoutCredentials,
  withoutFraming,
  withoutHopHeaders,
} from "../../http/headers.js";
import type { HttpRequest } from "../../http/request.js";
import { closeSignal, exposeHeaders, type Handler, type RunningServer } from "../../node/loopback.js";
import type { Call } from "../../session/call.js";
import { type Session, sessionOf } from "../../session/session.js";
import { checkTimeoutCap } from "../../session/waits.js";
import { type Listen, type ListenOptions, listenWith } from "../control/serve.js";
import { type Answer, Gate } from "./gate.js";
import { listenForCalls, sendOwnAnswer } from "./listen.js";
import { journalRefusal } from "./receive.js";
import { requestedUrl, withServedLocation } from "./served-redirects.js";
import { type Playback, type WireResponse } from "./wire.js";

export interface ServeOptions extends ListenOptions {
  /** Sends a "live" call to the host in its tool's `request`. By default, the global `fetch` as it is now. */
  live?: ((request: Request) => Promise<Response>) | undefined;
  /** How long a `timeout` fault holds the connection if the client does not leave. 30 seconds by default. */
  timeoutCapMs?: number | undefined;
}

/** Serves the http tools on loopback, each at the path of its `request`. It does not hold the process open. */
export async function serveMocks(mocks: Mocks, options: ServeOptions = {}): Promise<RunningServer> {
  const { engine } = sessionOf(mocks);
  checkOptions("serveMocks", options, ["port", "control", "live", "timeoutCapMs"]);
  checkTimeoutCap(options.timeoutCapMs);
  const atStart = options.control ? engine.fork() : undefined;
  const listen: Listen = (served, port, around) => {
    const session = sessionOf(served);
    return listenForCalls(session, "http", around(handlerOf(session, options, atStart)), port);
  };
  return listenWith(listen, mocks, options);
}

/** A request that only an origin's policy took is named by its route. */
function originIn(engine: Engine, tool: string): string | undefined {
  return (engine.tool(tool) ?? splitRoute(tool)).origin;
}

/** A route that a control route added must not send out a request that the mocks would have kept in. */
function wasLiveBefore(atStart: Engine, now: Engine, { method, url }: HttpRequest, tool: string): boolean {
  const route = now.tool(tool)?.request;
  if (route === atStart.tool(tool)?.request) return true;
  const { decision } = atStart.decideRequest({ method, url, headers: [], body: "" });
  return decision.outcome === "live" && originIn(atStart, decision.tool) === originIn(now, tool);
}

/** With control routes, `atStart` has the mocks as they were before any of those was used. */
function handlerOf(session: Session, options: ServeOptions, atStart: Engine | undefined): Handler {
  const gate = new Gate(session, options);
  const originOf = ({ tool }: Call) => originIn(session.engine, tool);

  function forwarded(sent: HttpRequest, init: RequestInit, call: Call): Request {
    const { url, headers } = sent;
    const refuse = (obstacle: string) => {
      const why = `${JSON.stringify(call.tool)} has the policy "live", but ${obstacle}.`;
      session.fail(call, why);
      return new ToolmockError("blocked", why);
    };
    const origin = originOf(call);
    if (origin === undefined) throw refuse('its "request" names no host to send it to');
    if (atStart && !wasLiveBefore(atStart, session.engine, sent, call.tool))
      throw refuse("a server with control routes never sends out a route that was added after it started");
    // Fetch cannot send a body with these methods.
    const body = init.method === "GET" || init.method === "HEAD" ? null : init.body;
    return new Request(url.startsWith("/") ? origin + url : url, {
      ...init,
      body,
      headers: withoutHopHeaders(headers),
    });
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const signal = closeSignal(response);
    const sent = await receive(session, request);
    let live: Call | undefined;
    let answer: Answer;
    try {
      // Nothing passes through here, so whatever leaves has a call.
      answer = await gate.answer(sent, {
        signal,
        outgoing: (held, init, call) => forwarded(held, init, (live = call as Call)),
      });
    } catch (error) {
      if (!live?.live) throw error;
      return sendOwnAnswer(
        response,
        502,
        "error",
        `The live call to ${originOf(live)} failed: ${live.live.error}`,
      );
    }
    const place = {
      url: sent.url,
      origin: answer.call && originOf(answer.call),
      served: `http://${request.headers.host}`,
    };
    const head = (status: number, headers: HeaderLines) =>
      writeHead(response, status, withServedLocation(status, headers, place));
    if (answer.real) {
      head(answer.real.status, withoutFraming(answer.real.headers, sent.method));
      response.flushHeaders();
      // If the real body breaks off, this drops the connection too.
      return pipeline(answer.real.body ?? [], response).catch(() => {});
    }
    const { wire, playback } = answer;
    if (wire.failure === "reset") return void response.socket?.resetAndDestroy();
    if (wire.failure) return void response.destroy();
    head(wire.status, wire.headers);
    await writeBody(response, wire, playback);
  }

  return handle;
}

async function receive(session: Session, request: IncomingMessage): Promise<HttpRequest> {
  const { method = "GET", url = "/", headersDistinct } = request;
  const head = { method, url: requestedUrl(url) };
  const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  const body = await readBody(request, limits().payloadBytes).catch((error) =>
    journalRefusal(session, head, error),
  );
  return {
    ...head,
    // The client kept its credentials only because the other origin was served here too.
    headers: head.url.startsWith("/") ? headers : withoutCredentials(headers),
    body: body.length > 0 ? body : null,
  };
}

function writeHead(response: ServerResponse, status: number, headers: HeaderLines): void {
  // Which pages may read an answer is for this server to say, not for the service that it stands in for.
  const own = new Set(response.getHeaderNames());
  for (const [name, value] of headers) if (!own.has(name.toLowerCase())) response.appendHeader(name, value);
  exposeHeaders(response).writeHead(status);
}

async function writeBody(
  response: ServerResponse,
  { parts, interruption }: WireResponse,
  { signal, pause }: Playback,
): Promise<void> {
  for (const { bytes, delayMs } of parts ?? []) {
    if (delayMs > 0) {
      response.flushHeaders();
      await pause(delayMs, signal);
    }
    response.write(bytes);
  }
  if (!interruption) return void response.end();
  response.flushHeaders();
  if (interruption === "timeout") await pause(0, signal, "timeout");
  response.write("", () => response.socket?.end());
}
