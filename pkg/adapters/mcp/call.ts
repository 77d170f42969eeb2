// Answers one call, whichever transport it came by.

import { ToolmockError } from "../../base/errors.js";
import { isMcpRead, scriptedMcpAnswer } from "../../features/real/mcp-result.js";
import { checkArguments } from "../../schema/validate.js";
import { type Call, isMocked } from "../../session/call.js";
import { textOf } from "../../session/reply-text.js";
import type { Session } from "../../session/session.js";
import { textAsSent } from "./exact-json.js";
import { namesOf, offeredTools } from "./listing.js";
import { argumentsOf, journalRefusal, toolOf } from "./refusals.js";
import { refusalOf, toReadResult, toToolResult } from "./result.js";
import { type Answer, CODES, failure, type Message } from "./rpc.js";

export interface Exchange {
  session: Session;
  request: Message;
  /** Whether the client speaks revision 2026-07-28 or later. */
  isModern: boolean;
  timeoutCapMs: number | undefined;
  /** The `tools` option of a mock server. */
  tools?: readonly string[] | undefined;
  /** Fires when the client cancels or leaves. */
  signal: AbortSignal;
  /** Breaks the connection, for a `reset` fault. */
  drop(): void | Promise<void>;
  /** Gets the real server's answer. It throws if there is none. */
  forward: ((call: Call) => Promise<Answer>) | undefined;
  /** Whether the real server put a question to the client before it gave this answer. */
  askedBefore?(answer: Answer): boolean;
  /** Whether the real server offers a tool that the definitions lack. */
  isListed?(tool: string): boolean;
}

/** Journals the call exactly once. A failure in toolmock itself fails `verify()`, and the error says so. */
export async function answerCall(exchange: Exchange): Promise<Answer> {
  const { session, request, signal } = exchange;
  const callsBefore = session.journal.total;
  let call: Call | Answer;
  try {
    call = decide(exchange);
  } catch (error) {
    if (session.journal.total === callsBefore) journalRefusal(session, request, ownFault(error));
    return failure(CODES.internalError, ownFault(error), "error");
  }
  if (!("decision" in call)) return call;
  try {
    return await carryOut(call, exchange);
  } catch (error) {
    if (!signal.aborted && call.explanation === undefined) session.fail(call, ownFault(error));
    return failure(CODES.internalError, ownFault(error), "error");
  }
}

function ownFault(error: unknown): string {
  return error instanceof ToolmockError ? error.message : `toolmock failed: ${String(error)}`;
}

/** The journalled call, or the answer to one that a real server would refuse before its tool ran. */
function decide(exchange: Exchange): Call | Answer {
  const { session, request } = exchange;
  const tool = toolOf(request);
  const args = argumentsOf(request);
  const invalid = request.method === "tools/call" && invalidRequest(exchange, tool, args);
  if (invalid) {
    session.reject(tool, args, "mcp", invalid);
    return failure(CODES.invalidParams, invalid, "blocked");
  }
  const schema = session.definition(tool)?.inputSchema;
  const check = schema && checkArguments(schema, args, { strictNull: true });
  // A real server checks arguments before its tool runs, and tells the model. A live call is left to the real server.
  if (check?.valid === false && session.engine.decide(tool, args).outcome !== "live") {
    const text = [`Invalid arguments for tool ${tool}:`, ...check.errors].join("\n");
    session.reject(tool, args, "mcp", text, check);
    return { result: { content: [{ type: "text", text }], isError: true } };
  }
  return session.call(tool, args, "mcp");
}

function invalidRequest(
  { session, tools, isListed }: Exchange,
  tool: string,
  args: string,
): string | undefined {
  const { engine } = session;
  // A defined MCP tool is always offered, which spares most calls the whole list.
  const isDefined = !tools && engine.tool(tool)?.defined && engine.tool(tool)?.kind !== "http";
  const offered = isDefined ? [{ name: tool }] : offeredTools(session, tools);
  // With no definitions the list may be incomplete, so a policy can still answer for a name that nothing mentions.
  const isLeftToPolicy = () =>
    !tools &&
    !engine.tool(tool) &&
    !isMcpRead(tool) &&
    !offered.some(({ name }) => engine.tool(name)?.defined) &&
    engine.decide(tool, "{}").outcome !== "blocked";
  if (!offered.some(({ name }) => name === tool) && !isListed?.(tool) && !isLeftToPolicy()) {
    const why = engine.tool(tool)?.mocked ? ` It is mocked, but ${whyNotOffered(session, tool, tools)}.` : "";
    return `Unknown tool ${JSON.stringify(tool)}.${why} The tools are: ${namesOf(offered) || "none"}.`;
  }
  return args.startsWith("{") ? undefined : `The arguments of ${JSON.stringify(tool)} must be a JSON object.`;
}

function whyNotOffered({ engine }: Session, tool: string, tools: Exchange["tools"]): string {
  if (tools) return `is not in this server's "tools" option`;
  return engine.tool(tool)?.kind === "http" ? "as an HTTP route" : "is not among the tool definitions";
}

/** Turns a call's decision into the answer for the client. */
async function carryOut(call: Call, exchange: Exchange): Promise<Answer> {
  const computing = exchange.session.compute(call, exchange.signal);
  if (computing) await computing;
  if (call.decision.outcome === "live") return goLive(call, exchange);
  if (isMocked(call.decision)) return play(call, exchange);
  return failure(CODES.internalError, call.explanation ?? "", "blocked");
}

async function play(call: Call, exchange: Exchange): Promise<Answer> {
  const { session, request, isModern } = exchange;
  const reply = await session.play(call, exchange);
  const definition = session.definition(call.tool);
  const result =
    request.method === "tools/call"
      ? toToolResult(call.tool, reply, definition, isModern)
      : toReadResult(reply, request, session);
  const refusal = !reply.fault && !reply.rpcError && refusalOf(request, result, definition, isModern);
  if (refusal)
    session.fail(call, `An MCP client refuses the response of ${JSON.stringify(call.tool)}: ${refusal}`);
  switch (reply.fault) {
    case "timeout":
      return failure(CODES.requestTimeout, "Request timed out");
    case "reset":
      await exchange.drop();
      return failure(CODES.connectionClosed, "Connection closed");
    case "throw":
      return failure(CODES.internalError, textOf(reply) || `${call.tool} failed`);
    case "malformed":
      return { result };
    case undefined:
      if (reply.rpcError) return { error: { ...reply.mcp, ...reply.rpcError } };
      // Only a tool's result can say that it is an error.
      if (reply.isError && request.method !== "tools/call")
        return failure(CODES.internalError, textOf(reply));
      return { result };
  }
}

async function goLive(call: Call, { session, request, forward, askedBefore }: Exchange): Promise<Answer> {
  if (!forward) {
    const why = `${JSON.stringify(call.tool)} has the policy "live", but this MCP server has no real one to call.`;
    session.fail(call, why);
    return failure(CODES.internalError, why, "blocked");
  }
  const started = performance.now();
  let answer: Answer;
  try {
    answer = await forward(call);
  } catch (thrown) {
    const { message = String(thrown) } = Object(thrown) as { message?: string };
    session.settleLive(call, { ok: false, durationMs: performance.now() - started, error: message });
    return failure(CODES.internalError, `The live call failed: ${message}`, "error");
  }
  // A replay asks nobody, so an answer that rests on the user's confirmation is not kept.
  const restsOnClient = request.params?.inputResponses !== undefined || askedBefore?.(answer);
  const response = restsOnClient
    ? undefined
    : scriptedMcpAnswer(request.method ?? "", answer, session.definition(call.tool), textAsSent);
  session.settleLive(call, {
    ok: "result" in answer && answer.result.isError !== true,
    durationMs: performance.now() - started,
    ...("error" in answer && { error: answer.error.message }),
    ...(response && { response }),
  });
  return answer;
}
