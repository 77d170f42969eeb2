// Journals the messages that are refused before any set is asked, so that `verify()` fails.

import { isJSONRPCNotification, isJSONRPCRequest, isJSONRPCResponse } from "@modelcontextprotocol/server";
import { unlessItThrows } from "../../base/errors.js";
import { printNote } from "../../base/terminal.js";
import type { Session } from "../../session/session.js";
import { argumentsAsSent, Unreadable } from "./exact-json.js";
import { CODES, failure, type Fields, isCall, type Message, messagesIn, type RpcFailure } from "./rpc.js";

/** The journal's name for a message that could not be read, and so may have been a call of any tool. */
const UNREADABLE = "(unreadable MCP message)";

/** The error to answer with, if the input is not one well-formed message. */
export function faultOf(input: unknown): { error: RpcFailure } | undefined {
  if (input instanceof Unreadable) return failure(CODES.parseError, "Parse error: the message is not JSON");
  if (isJSONRPCRequest(input) || isJSONRPCResponse(input)) return undefined;
  if (!isJSONRPCNotification(input))
    return failure(CODES.invalidRequest, "Invalid Request: not a JSON-RPC 2.0 message");
  return isCall(input) ? failure(CODES.invalidRequest, "Invalid Request: a call needs an id") : undefined;
}

/** The name under which the sets and the journal know a call. */
export function toolOf({ method = "", params }: Message): string {
  if (method !== "tools/call") return method;
  return typeof params?.name === "string" ? params.name : "";
}

/** A tool's arguments. For a resource or a prompt they are the parameters that say which one is meant. */
export function argumentsOf({ method, params }: Message): string {
  const { uri, name, arguments: args }: Fields = params ?? {};
  if (method === "tools/call") return argumentsAsSent(args);
  return argumentsAsSent(method === "resources/read" ? { uri } : { name, arguments: args ?? {} });
}

/** Journals each call in a message or batch. Text that cannot be read counts as one, since it may have been. */
export function journalRefusal(session: Session, input: unknown, reason: string): void {
  const reject = (tool: string, args: string | undefined) => {
    try {
      session.reject(tool, args, "mcp", reason);
    } catch (error) {
      // The journal's file could not be written. The client is still to be answered.
      printNote(`toolmock: ${(error as Error).message}`);
    }
  };
  if (input instanceof Unreadable) return reject(UNREADABLE, input.text);
  for (const message of messagesIn(input).filter(isCall)) {
    const args = unlessItThrows(() => argumentsOf(message));
    reject(toolOf(message), args);
  }
}
