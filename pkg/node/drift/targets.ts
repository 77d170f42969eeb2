// Decides whether a recorded call may be repeated, and where. Nothing else in drift calls anything real.

import { ToolmockError } from "../../base/errors.js";
import type { KnownTool, MockResponse } from "../../engine/generated/types.js";
import { mayWrite } from "../../engine/rules.js";
import { member, readSpans, type Span, stringAt } from "../../engine/spans.js";
import { buildRequest } from "../../features/real/build-request.js";
import { isMcpRead, scriptedMcpResult } from "../../features/real/mcp-result.js";
import { callReadOnly } from "../../features/real/read-only.js";
import { survivesParsing } from "../../features/recording/clean.js";
import type { Session } from "../../session/session.js";
import type { McpConnection } from "../mcp-client.js";
import { argumentsOf, headersOf, layoutOf, type RecordedCase, takesRequest } from "./cases.js";

export interface Access {
  baseUrl: string | undefined;
  headers: Record<string, string>;
  /** The values of the arguments that were removed as credentials, by path. */
  credentials: ReadonlyMap<string, string>;
  timeoutMs: number;
}

export interface McpService {
  connection: McpConnection;
  /** The server's origin, or its command. */
  address: string;
  /** Each listed tool's `readOnlyHint`. */
  hints: Map<string, unknown>;
}

export type Plan =
  | { skip: string }
  /** The server no longer lists the tool. */
  | { gone: true }
  | { address: string; call: () => Promise<MockResponse> };

export function planCall(
  recorded: RecordedCase,
  session: Session,
  access: Access,
  mcp: McpService | undefined,
): Plan {
  const tool = session.engine.tool(recorded.tool);
  const stated = session.definition(recorded.tool)?.readOnly;
  try {
    if (recorded.responses.length === 0) return { skip: "its response is a fault or a template" };
    const writer = tool?.writerOnRoute;
    if (writer !== undefined) return { skip: `it may write: it shares its route with ${writer}` };
    if (tool?.keptFromReal) return { skip: 'its policy is "block"' };
    // A refusal lists all the calls before it, but only those that wrote can have changed the service.
    const needed = member(recorded.span, "whenState")?.children ?? [];
    if (needed.some(({ name, kind }) => kind !== "null" && name !== "all calls"))
      return { skip: "it was recorded in a state that drift cannot set up" };
    if (tool?.request) return planHttp(recorded, tool, tool.request, { ...access, session });
    if (tool?.kind === "http") return { skip: "the tool has no request" };
    if (isMcpRead(recorded.tool))
      return { skip: "it reads an MCP resource or prompt, and only tools are checked" };
    if (mcp?.hints.has(recorded.tool)) return planMcp(recorded, stated, access, mcp);
    if (mcp) return tool?.kind === "mcp" ? { gone: true } : { skip: "the MCP server has no such tool" };
    return { skip: "it has no HTTP request, and no MCP server was given (-- COMMAND, or --mcp-url)" };
  } catch (error) {
    if (error instanceof ToolmockError) return { skip: error.message };
    throw error;
  }
}

function planHttp(
  recorded: RecordedCase,
  tool: KnownTool,
  route: string,
  access: Access & { session: Session },
): Plan {
  const { method, origin } = tool;
  if (tool.mayWrite)
    return {
      skip: `it may write: ${tool.defined ? "its definition is not read-only" : `it is a ${method}`}`,
    };
  const from = stringAt(member(recorded.span, "recorded"), "from") ?? "";
  const baseUrl = access.baseUrl ?? origin ?? (/^https?:\/\/[^/]+$/.test(from) ? from : undefined);
  if (baseUrl === undefined) return { skip: "its request names no host: give --base-url" };
  const args = argumentsOf(recorded, access.credentials);
  const options = {
    ...access,
    ...layoutOf(recorded),
    inputSchema: access.session.definition(tool.name)?.inputSchema,
    headers: { ...access.headers, ...headersOf(recorded) },
    baseUrl,
    followRedirects: !recorded.responses.some(
      ({ response: { status = 0 } }) => status >= 300 && status < 400,
    ),
  };
  // The route names the recorded host, and no base URL's path.
  const request = buildRequest(route, args, {
    ...options,
    baseUrl: origin ?? new URL(baseUrl).origin,
  });
  const headers = { ...Object.fromEntries(request.headers), ...options.headers };
  if (!takesRequest(recorded, route, { ...request, headers }))
    return { skip: "the case depends on a part of the request that is not an argument" };
  return {
    address: new URL(baseUrl).origin,
    call: () => callReadOnly(route, args, options),
  };
}

function planMcp(
  recorded: RecordedCase,
  statedReadOnly: boolean | undefined,
  access: Access,
  mcp: McpService,
): Plan {
  const hint = mcp.hints.get(recorded.tool);
  // A definition can vouch for a tool that the server says nothing of, but never overrule the server.
  const hinted = hint === undefined ? undefined : hint === true;
  if (mayWrite({ defined: statedReadOnly, hinted })) {
    const why = hinted ? "its definition is not read-only" : "the server does not give it readOnlyHint";
    return { skip: `it may write: ${why}` };
  }
  const args = argumentsOf(recorded, access.credentials);
  if (!survivesParsing(readSpans(args) as Span)) {
    return { skip: "the MCP client would round a number in its arguments" };
  }
  async function call(): Promise<MockResponse> {
    try {
      return scriptedMcpResult(await mcp.connection.callTool(recorded.tool, JSON.parse(args)));
    } catch (error) {
      const { code, message, data } = error as Error & { code?: unknown; data?: unknown };
      if (typeof code === "number")
        return { rpcError: { code, message, ...(data !== undefined && { data }) } };
      throw error;
    }
  }
  return { address: mcp.address, call };
}
