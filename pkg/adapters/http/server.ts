import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import type { Mocks } from "../../api/types.js";
import { checkOptions } from "../../base/options.js";
import type { Reply } from "../../engine/generated/types.js";
import { splitRoute } from "../../features/real/http-request.js";
import { closeSignal, type RunningServer } from "../../node/loopback.js";
import type { Call } from "../../session/call.js";
import { type Session, sessionOf } from "../../session/session.js";
import { checkTimeoutCap } from "../../session/waits.js";
import { listenForCalls, sendOwnAnswer } from "./listen.js";
import { goLive } from "./live.js";
import { RealFetch } from "./real-fetch.js";
import { receiveBody, type Received } from "./receive.js";
import { resetsBeforeResponse, toWire, withoutFraming, withoutHopHeaders } from "./wire.js";

export interface ServeOptions {
  /** A free one by default. */
  port?: number | undefined;
  /** Sends a "live" call to the host in its tool's `request`. By default, the global `fetch` as it is now. */
  live?: ((request: Request) => Promise<Response>) | undefined;
  /** How long a `timeout` fault holds the connection if the client does not leave. 30 seconds by default. */
  timeoutCapMs?: number | undefined;
}

/** Serves the http tools on loopback, each at the path of its `request`. It does not hold the process open. */
export async function serveMocks(mocks: Mocks, options: ServeOptions = {}): Promise<RunningServer> {
  const session = sessionOf(mocks);
  checkOptions("serveMocks", options, ["port", "live", "timeoutCapMs"]);
  checkTimeoutCap(options.timeoutCapMs);
  const real = new RealFetch(options.live);

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const signal = closeSignal(response);
    const sent = await receive(session, request);
    const call = session.callRequest(sent);
    const { outcome, response: reply } = call.decision;
    if (outcome === "live") return forward(call, sent, response, signal);
    if (!reply) return sendOwnAnswer(response, 501, "blocked", call.explanation ?? "");
    await session.waits.untilDue(reply, signal, options.timeoutCapMs);
    send(reply, sent.method, response);
  }

  async function forward(
    call: Call,
    sent: Received,
    response: ServerResponse,
    signal: AbortSignal,
  ): Promise<void> {
    const { origin } = splitRoute(session.engine.tool(call.tool)?.request ?? "");
    if (origin === undefined) {
      const why = `${JSON.stringify(call.tool)} has the policy "live", but its "request" names no host to send it to.`;
      session.fail(call, why);
      return sendOwnAnswer(response, 501, "blocked", why);
    }
    const init = { ...sent, headers: withoutHopHeaders(sent.headers), signal };
    const answer = await goLive(session, call, () => real.send(new Request(origin + sent.url, init))).catch(
      () => {},
    );
    if (!answer)
      return sendOwnAnswer(response, 502, "error", `The live call to ${origin} failed: ${call.live?.error}`);
    writeHead(response, answer.status, withoutFraming(answer.headers));
    // If the real body breaks off, this drops the connection too.
    await pipeline(answer.body ?? [], response).catch(() => {});
  }

  return listenForCalls(session, "http", handle, options.port);
}

async function receive(session: Session, request: IncomingMessage): Promise<Received> {
  const { method = "GET", url = "/", headersDistinct } = request;
  // Dot segments are resolved before routing, so that a live call goes to the route that was matched.
  const { pathname, search } = new URL(url.startsWith("/") ? `http://localhost${url}` : url);
  const head = { method, url: pathname + search };
  const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  const body = await receiveBody(session, head, request);
  return { ...head, headers, body: body.length > 0 ? body : null };
}

function send(reply: Reply, method: string, response: ServerResponse): void {
  if (resetsBeforeResponse(reply, method)) return void response.socket?.resetAndDestroy();
  if (reply.fault === "timeout" || reply.fault === "throw") return void response.destroy();
  const { status, headers, body, cut } = toWire(reply, method);
  writeHead(response, status, headers);
  if (cut) response.write(body, () => response.socket?.end());
  else response.end(body ?? undefined);
}

function writeHead(response: ServerResponse, status: number, headers: [string, string][]): void {
  // Which pages may read an answer is for this server to say, not for the service that it stands in for.
  const own = new Set(response.getHeaderNames());
  for (const [name, value] of headers) if (!own.has(name.toLowerCase())) response.appendHeader(name, value);
  response.writeHead(status);
}
