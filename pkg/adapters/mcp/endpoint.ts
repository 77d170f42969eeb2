// What the mock server and the relay share of Streamable HTTP.

import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { ToolmockError } from "../../base/errors.js";
import { readBody } from "../../base/read-body.js";
import { decodeUtf8 } from "../../base/text.js";
import { limits } from "../../engine/rules.js";
import { exposeHeaders, sendText } from "../../node/loopback.js";
import { messageText, parseMessage, Unreadable } from "./exact-json.js";
import { faultOf } from "./refusals.js";
import { answerTo, CODES, failure, type Message, messagesIn } from "./rpc.js";

export const PATH = "/mcp";
const SESSION_HEADER = "mcp-session-id";

export function isEndpoint({ url = "" }: IncomingMessage): boolean {
  return url.replace(/\/?(\?.*)?$/, "") === PATH;
}

/** The client's session id. It is used only to find the request that a cancellation refers to. */
export function clientOf(request: IncomingMessage): string {
  return String(request.headers[SESSION_HEADER] ?? "");
}

/**
 * The well-formed message or batch that was posted. Any other request is answered here, and gives `undefined`.
 * `refuse` hears of each body that is turned away. Throws if the body is cut short.
 */
export async function readPost(
  request: IncomingMessage,
  response: ServerResponse,
  refuse: (input: unknown, reason: string) => void,
): Promise<Message | Message[] | undefined> {
  let text: string;
  try {
    text = decodeUtf8(await readBody(request, limits().payloadBytes));
  } catch (error) {
    if (!(error instanceof ToolmockError)) throw error;
    const reason = error.message;
    refuse(new Unreadable(""), reason);
    // The rest of the body is drained, because a client that is still sending would not read the answer.
    request.removeAllListeners("readable").resume();
    const answer = answerTo({}, failure(CODES.invalidRequest, reason, "error"));
    return void sendJson(exposeHeaders(response.setHeader("x-toolmock", "error")), 413, answer);
  }
  const input = parseMessage(text);
  const turnAway = (status: number, reason: string): undefined => {
    if (!(input instanceof Unreadable)) refuse(input, reason);
    sendText(response, status, reason);
  };
  if (!isEndpoint(request)) return turnAway(404, `The MCP endpoint is ${PATH}.`);
  if (request.method === "DELETE" && text === "") return void response.end();
  if (request.method !== "POST") {
    response.setHeader("allow", "POST, DELETE");
    return turnAway(405, "Send MCP messages by POST.");
  }
  const fault = (Array.isArray(input) ? input : [input]).map(faultOf).find(Boolean);
  if (fault) {
    refuse(input, fault.error.message);
    return void sendJson(response, 400, answerTo(Object(input), fault));
  }
  if (messagesIn(input).some(({ method }) => method === "initialize"))
    exposeHeaders(response.setHeader(SESSION_HEADER, randomUUID()));
  return input as Message | Message[];
}

export function sendJson(response: ServerResponse, status: number, message: Message | Message[]): void {
  response.writeHead(status, { "content-type": "application/json" }).end(messageText(message));
}
