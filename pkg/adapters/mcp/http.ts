import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import type { Mocks } from "../../api/types.js";
import { closeSignal, type Handler, type RunningServer } from "../../node/loopback.js";
import { type Session, sessionOf } from "../../session/session.js";
import { type Listen, type ListenOptions, listenWith } from "../control/serve.js";
import { listenForCalls } from "../http/listen.js";
import { clientOf, PATH, readPost, sendJson } from "./endpoint.js";
import type { McpOptions } from "./options.js";
import { journalRefusal } from "./refusals.js";
import { isCall, type Message, messagesIn } from "./rpc.js";
import { Conversation } from "./server.js";

export function serveOverHttp(mocks: Mocks, options: McpOptions & ListenOptions): Promise<RunningServer> {
  const listen: Listen = async (served, port, around) => {
    const session = sessionOf(served);
    const { url, close } = await listenForCalls(session, "mcp", around(handlerOf(session, options)), port);
    return { url: url + PATH, close };
  };
  return listenWith(listen, mocks, options);
}

/** Each POST gets its own SDK server, so nothing is kept for a client that never ends its session. */
function handlerOf(session: Session, options: McpOptions): Handler {
  const unanswered = new Map<string, ServerResponse>();

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const signal = closeSignal(response);
    const input = await readPost(request, response, (...refused) => journalRefusal(session, ...refused));
    if (!input) return;
    if (!Array.isArray(input)) track(input, request, response);
    const conversation = new Conversation(session, options, () => void response.socket?.resetAndDestroy());
    for (const message of messagesIn(input)) conversation.incoming(message);
    const leave = () => conversation.end("The client left before the call was read.");
    if (signal.aborted) return leave();
    signal.addEventListener("abort", leave);

    const headers = request.headers as Record<string, string>;
    const posted = new Request(`http://127.0.0.1${PATH}`, { method: "POST", headers, signal });
    const answer = await askSdk(conversation, posted, input);
    if (answer.headers.get("content-type")?.startsWith("application/json")) {
      const body = (await answer.json()) as Message | Message[];
      const messages = messagesIn(body).map((message) => conversation.outgoing(message));
      conversation.end(messages[0]?.error?.message ?? `The server answered with status ${answer.status}.`);
      if (!response.headersSent)
        sendJson(response, answer.status, Array.isArray(body) ? messages : (messages[0] as Message));
    } else if (!response.headersSent) {
      response.writeHead(answer.status, Object.fromEntries(answer.headers));
      // A stream of notifications lasts until the client leaves.
      await pipeline(answer.body ?? [], response).catch(() => {});
    }
  }

  /** Before 2026-07-28, a client cancels a call by another POST. */
  function track(message: Message, request: IncomingMessage, response: ServerResponse): void {
    const keyOf = (requestId: unknown) => JSON.stringify([clientOf(request), requestId]);
    if (message.method === "notifications/cancelled") {
      const cancelled = unanswered.get(keyOf(message.params?.requestId));
      if (cancelled && !cancelled.headersSent) cancelled.writeHead(202).end();
    } else if (isCall(message)) {
      unanswered.set(keyOf(message.id), response);
      response.once("close", () => unanswered.delete(keyOf(message.id)));
    }
  }

  return handle;
}

async function askSdk(conversation: Conversation, request: Request, parsedBody: unknown): Promise<Response> {
  if (!(await isLegacyRequest(request, parsedBody)))
    return createMcpHandler(() => conversation.server("modern")).fetch(request, { parsedBody });
  // The SDK's handler would answer older clients with an event stream, which a plain HTTP client cannot read.
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  const server = conversation.server("legacy");
  request.signal.addEventListener("abort", () => void server.close());
  await server.connect(transport);
  return transport.handleRequest(request, { parsedBody });
}
