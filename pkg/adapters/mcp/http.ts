import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import { type RunningServer, sendText } from "../../node/loopback.js";
import type { Session } from "../../session/session.js";
import { listenForCalls } from "../http/listen.js";
import { receiveBody } from "../http/receive.js";
import { messageText, parseMessage } from "./exact-json.js";
import type { McpOptions } from "./options.js";
import { buildServer } from "./server.js";

const PATH = "/mcp";
const SESSION_HEADER = "mcp-session-id";

interface Message {
  id?: unknown;
  method?: unknown;
  params?: { requestId?: unknown };
}

/**
 * Each POST gets an SDK server of its own, so nothing is kept for a client that leaves without a word.
 * A session's id only tells whose request a cancellation means.
 */
export async function serveOverHttp(
  session: Session,
  options: McpOptions,
  port?: number,
): Promise<RunningServer> {
  const unanswered = new Map<string, ServerResponse>();

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = "", url = "" } = request;
    if (url.replace(/\/?(\?.*)?$/, "") !== PATH)
      return sendText(response, 404, `The MCP endpoint is ${PATH}.`);
    if (method === "DELETE") return void response.end();
    if (method !== "POST")
      return sendText(response.setHeader("allow", "POST, DELETE"), 405, "Send MCP messages by POST.");
    const message = parse(await receiveBody(session, { method, url }, request, "mcp"));
    if (message === undefined) return sendParseError(response);
    track(Object(message) as Message, request, response);

    const server = buildServer(session, options, () => response.socket?.resetAndDestroy());
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: undefined,
      enableJsonResponse: true,
    });
    // The SDK would round the numbers in a tool's result.
    if ((message as Message | null)?.method === "tools/call")
      transport.send = async (answer) => sendJson(response, 200, answer);
    response.once("close", () => void server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response, message);
  }

  function track({ id, method, params }: Message, request: IncomingMessage, response: ServerResponse): void {
    const keyOf = (requestId: unknown) => JSON.stringify([request.headers[SESSION_HEADER], requestId]);
    if (method === "initialize") response.setHeader(SESSION_HEADER, randomUUID());
    if (method === "notifications/cancelled") {
      const cancelled = unanswered.get(keyOf(params?.requestId));
      if (cancelled && !cancelled.headersSent) cancelled.writeHead(202).end();
    }
    if (method === "tools/call") {
      unanswered.set(keyOf(id), response);
      response.once("close", () => unanswered.delete(keyOf(id)));
    }
  }

  const { url, close } = await listenForCalls(session, "mcp", handle, port);
  return { url: url + PATH, close };
}

function parse(body: Uint8Array): unknown {
  try {
    return parseMessage(new TextDecoder().decode(body));
  } catch {
    return undefined;
  }
}

function sendParseError(response: ServerResponse): void {
  const error = { code: ErrorCode.ParseError, message: "Parse error: the body is not JSON" };
  sendJson(response, 400, { jsonrpc: "2.0", id: null, error });
}

function sendJson(response: ServerResponse, status: number, message: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(messageText(message));
}
