import type { IncomingMessage, ServerResponse } from "node:http";
import type { Mocks } from "../../api/types.js";
import { ToolmockError } from "../../base/errors.js";
import { checkOptions } from "../../base/options.js";
import type { Engine } from "../../engine/engine.js";
import { splitRoute } from "../../engine/rules.js";
import { withoutCredentials, withoutHopHeaders } from "../../http/headers.js";
import { asksAModel } from "../../features/model/providers.js";
import { bodyText } from "../../features/model/request.js";
import { failureText } from "../../http/network-errors.js";
import { type HttpRequest, unroutedName } from "../../http/request.js";
import { closeSignal, type Handler, type RunningServer } from "../../node/loopback.js";
import type { Call } from "../../session/call.js";
import { type Session, sessionOf } from "../../session/session.js";
import { checkTimeoutCap } from "../../session/waits.js";
import { type Listen, type ListenOptions, listenWith } from "../control/serve.js";
import { recordedModels } from "./recorded-models.js";
import { type Answer, type Caller, Gate } from "./gate.js";
import { listenForCalls, sendOwnAnswer } from "./listen.js";
import { receive, respond } from "./node-messages.js";
import { requestedUrl, withServedUrls } from "./served-urls.js";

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

/** The origin of a tool's route. A call that only an origin's policy took has no tool, and its name is a route. */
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

/**
 * A request to this server names no host. Only one that is surely for a model is taken for the recorded model's,
 * since a tool's request with a mistyped path must not go out to the model's provider.
 */
function modelOriginOf(gate: Gate, request: HttpRequest): string | undefined {
  const origins = [...(recordedModels(gate.session)?.keys() ?? [])];
  if (origins.length === 0) return undefined;
  const hasHost = !request.url.startsWith("/");
  if (hasHost && !origins.includes(new URL(request.url).origin)) return undefined;
  if (gate.isRouted(request) || (!hasHost && !asksAModel(request.url, bodyText(request)))) return undefined;
  if (!hasHost && origins.length === 1) return origins[0];
  const why =
    "serveMocks can serve one recorded model, at the server's own address. For more, use mockNetwork.";
  throw gate.refuse(unroutedName(request), why);
}

/** A server with control routes has `atStart`: the mocks as they were before any control route changed them. */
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
    return new Request(url.startsWith("/") ? origin + url : url, {
      ...init,
      headers: withoutHopHeaders(headers),
    });
  }

  async function askModel(
    request: HttpRequest,
    response: ServerResponse,
    signal: AbortSignal,
  ): Promise<void> {
    const outgoing: Caller["outgoing"] = ({ url, headers }, init) =>
      new Request(url, { ...init, headers: withoutHopHeaders(headers) });
    let answer: Answer;
    try {
      answer = await gate.answer(request, { signal, outgoing });
    } catch (error) {
      if (error instanceof ToolmockError || signal.aborted) throw error;
      return sendOwnAnswer(response, 502, "error", `The model could not be reached: ${failureText(error)}`);
    }
    await respond(response, answer);
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const signal = closeSignal(response);
    const sent = await receive(session, request, requestedUrl(request.url ?? "/"));
    // A client would not have sent its credentials to another origin, had that origin not been served here too.
    if (!sent.url.startsWith("/")) sent.headers = withoutCredentials(sent.headers);
    const modelOrigin = modelOriginOf(gate, sent);
    if (modelOrigin) return askModel({ ...sent, url: modelOrigin + sent.url }, response, signal);
    let live: Call | undefined;
    let answer: Answer;
    try {
      // Nothing passes through here, so whatever else leaves has a call.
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
    const served = `http://${request.headers.host}`;
    const origin = answer.call && originOf(answer.call);
    await respond(response, withServedUrls(answer, gate, { request: sent, origin, served }));
  }

  return handle;
}
