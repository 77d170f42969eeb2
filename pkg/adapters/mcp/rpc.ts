// JSON-RPC messages, as MCP uses them.

import { isMcpRead } from "../../features/real/mcp-result.js";

export type Fields = Record<string, unknown>;

export interface RpcFailure extends Fields {
  code: number;
  message: string;
}

export type Answer = { result: Fields } | { error: RpcFailure };

/** A request, a notification or an answer. */
export interface Message {
  jsonrpc?: "2.0";
  id?: unknown;
  method?: string;
  params?: Fields;
  result?: Fields;
  error?: RpcFailure;
}

export const CODES = {
  parseError: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internalError: -32603,
  connectionClosed: -32000,
  requestTimeout: -32001,
} as const;

/** `mark` goes in `data.toolmock`, to tell toolmock's own errors from scripted ones. */
export function failure(code: number, message: string, mark?: "blocked" | "error"): { error: RpcFailure } {
  return { error: { code, message, ...(mark && { data: { toolmock: mark } }) } };
}

export function answerTo({ id = null }: Message, answer: Answer): Message {
  return { jsonrpc: "2.0", id, ...answer };
}

/** Whether the sets decide the answer: to a tool call, a resource read or a prompt. */
export function isCall(input: unknown): input is Message {
  const method = (input as Message | null | undefined)?.method;
  return method === "tools/call" || isMcpRead(method);
}

/** The messages of a batch, or the one message. */
export function messagesIn(input: unknown): Message[] {
  return [input].flat().map((message) => Object(message) as Message);
}
