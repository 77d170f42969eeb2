import { ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import { ToolmockError } from "../../base/errors.js";
import type { Reply } from "../../engine/generated/types.js";
import { scriptedMcpResult } from "../../features/real/mcp-result.js";
import { checkArguments } from "../../schema/validate.js";
import type { Call } from "../../session/call.js";
import { textOf } from "../../session/reply-text.js";
import type { Session } from "../../session/session.js";
import { argumentsAsSent } from "./exact-json.js";
import { namesOf, offeredTools } from "./listing.js";
import type { McpOptions } from "./options.js";
import { refusalOf, toResult } from "./result.js";

export interface Exchange {
  session: Session;
  options: McpOptions;
  /** Fires when the client cancels or leaves. */
  signal: AbortSignal;
  /** Breaks the connection, as suits the transport. */
  drop(): void | Promise<void>;
}

/** The SDK sends these fields of whatever is thrown. Its own error class would put a prefix on the message. */
export class ProtocolError extends Error {
  readonly code: number;
  readonly data: object | undefined;

  /** `mark` is for an error that no set scripted. */
  constructor(code: number, message: string, mark?: "blocked" | "error") {
    super(message);
    this.code = code;
    this.data = mark && { toolmock: mark };
  }
}

/** Answers `tools/call`. Whatever goes wrong on our side fails `verify()`, and is marked as ours. */
export async function callTool(params: Record<string, unknown>, exchange: Exchange): Promise<object> {
  const { session } = exchange;
  const callsBefore = session.journal.total;
  try {
    return await answer(params, exchange);
  } catch (error) {
    if (error instanceof ProtocolError || exchange.signal.aborted) throw error;
    const text = error instanceof ToolmockError ? error.message : `toolmock failed: ${String(error)}`;
    const isJournalled = error instanceof ToolmockError && session.journal.total > callsBefore;
    if (!isJournalled) session.reject(String(params.name), undefined, "mcp", text);
    throw new ProtocolError(ErrorCode.InternalError, text, "error");
  }
}

function answer(params: Record<string, unknown>, exchange: Exchange): object | Promise<object> {
  const { session } = exchange;
  const tool = typeof params.name === "string" ? params.name : "";
  const args = argumentsAsSent(params.arguments);
  const invalid = invalidRequest(session, tool, args);
  if (invalid) {
    session.reject(tool, args, "mcp", invalid);
    throw new ProtocolError(ErrorCode.InvalidParams, invalid, "blocked");
  }
  const schema = session.definition(tool)?.inputSchema;
  const check = schema && checkArguments(schema, args);
  // A real server checks arguments before its tool runs, and tells the model. A live one does so for itself.
  if (check?.valid === false && session.engine.decide(tool, args).outcome !== "live") {
    const text = [`Invalid arguments for tool ${tool}:`, ...check.errors].join("\n");
    session.reject(tool, args, "mcp", text, check);
    return { content: [{ type: "text", text }], isError: true };
  }
  const call = session.call(tool, args, "mcp");
  if (call.decision.outcome === "live") return goLive(call, exchange);
  if (call.decision.response) return play(call, call.decision.response, exchange);
  throw new ProtocolError(ErrorCode.InternalError, call.explanation ?? "", "blocked");
}

function invalidRequest(session: Session, tool: string, args: string): string | undefined {
  // With no definitions the list may be incomplete, so a policy can still answer for any name.
  const isKnown =
    session.definitions().length > 0
      ? session.definition(tool)
      : session.engine.tool(tool) || session.engine.decide(tool, "{}").outcome !== "blocked";
  if (!isKnown) {
    const why = session.engine.tool(tool) ? " It is mocked, but is not among the tool definitions." : "";
    return `Unknown tool ${JSON.stringify(tool)}.${why} The tools are: ${namesOf(offeredTools(session)) || "none"}.`;
  }
  return args.startsWith("{") ? undefined : `The arguments of ${JSON.stringify(tool)} must be a JSON object.`;
}

async function play(call: Call, reply: Reply, { session, options, signal, drop }: Exchange): Promise<object> {
  const definition = session.definition(call.tool);
  const result = toResult(reply, definition);
  const refusal = !reply.fault && !reply.rpcError && refusalOf(result, definition);
  if (refusal)
    session.fail(call, `An MCP client refuses the response of ${JSON.stringify(call.tool)}: ${refusal}`);
  await session.waits.untilDue(reply, signal, options.timeoutCapMs);
  switch (reply.fault) {
    case "timeout":
      throw new ProtocolError(ErrorCode.RequestTimeout, "Request timed out");
    case "reset":
      await drop();
      throw new ProtocolError(ErrorCode.ConnectionClosed, "Connection closed");
    case "throw":
      throw new ProtocolError(ErrorCode.InternalError, textOf(reply) || `${call.tool} failed`);
    case "malformed":
      return result;
    case undefined:
      if (reply.rpcError) throw new ProtocolError(reply.rpcError.code, reply.rpcError.message);
      return result;
  }
}

async function goLive(call: Call, { session, options, signal }: Exchange): Promise<object> {
  if (!options.live) {
    const why = `${JSON.stringify(call.tool)} has the policy "live", but this MCP server has no real one to call.`;
    session.fail(call, why);
    throw new ProtocolError(ErrorCode.InternalError, why, "blocked");
  }
  const started = performance.now();
  let result: Record<string, unknown>;
  try {
    result = { ...(await options.live(call.tool, JSON.parse(call.rawArgs), signal)) };
  } catch (thrown) {
    const { code, message = String(thrown) } = Object(thrown) as { code?: number; message?: string };
    // The SDK's client puts the code before the server's own message.
    const rpcError = Number.isInteger(code) &&
      !signal.aborted && { code: Number(code), message: message.replace(`MCP error ${code}: `, "") };
    const durationMs = performance.now() - started;
    session.settleLive(call, {
      ok: false,
      durationMs,
      error: message,
      ...(rpcError && { response: { rpcError } }),
    });
    if (rpcError) throw new ProtocolError(rpcError.code, rpcError.message);
    throw new ProtocolError(ErrorCode.InternalError, `The live call failed: ${message}`, "error");
  }
  const durationMs = performance.now() - started;
  session.settleLive(call, { ok: result.isError !== true, durationMs, response: scriptedMcpResult(result) });
  return result;
}
