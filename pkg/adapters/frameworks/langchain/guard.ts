// How the observer recognises, in what LangChain tells a callback handler, a tool that the mocks do not answer.

import type { AIMessage } from "@langchain/core/messages";
import type { Session } from "../../../session/session.js";
import { hostedServer, noteProviderCall, stopHostedServer } from "../provider-tools.js";

/** What each mocked tool's `toJSON` has returned. A handler is given that object, and never the tool itself. */
export const mockedDescriptions: WeakSet<object> = new WeakSet();

export function isHostedServer(tool: object): boolean {
  return ["mcp", "mcp_toolset"].includes(Object(tool).type);
}

/** The name of a provider's built-in tool. A plain function definition has none, since the caller runs that tool. */
export function builtInName(tool: object): string | undefined {
  const { type, name = type } = Object(tool);
  return typeof type === "string" && type !== "function" && type !== "custom" ? name : undefined;
}

/** Stops a request to a model that would let the provider run a mocked tool. */
export function checkRequest(session: Session, parameters: unknown): void {
  const { tools, mcp_servers: servers } = Object(parameters);
  for (const server of Array.isArray(servers) ? servers : [])
    stopHostedServer(session, hostedServer({ server_label: server.name, ...server.tool_configuration }));
  for (const tool of Array.isArray(tools) ? tools : [])
    if (isHostedServer(tool)) stopHostedServer(session, hostedServer(tool));
}

const PROVIDER_CALLS = new Set(["server_tool_call", "server_tool_use", "mcp_tool_use", "mcp_call"]);

/** Finds the calls that the provider made, in LangChain's standard blocks and in OpenAI's and Anthropic's own. */
export function checkResponse(session: Session, { content, additional_kwargs: extra }: AIMessage): void {
  for (const block of [content, extra?.["tool_outputs"]].flat()) {
    const { type, name, args } = Object(block);
    if (PROVIDER_CALLS.has(type)) noteProviderCall(session, String(name === "mcp_call" ? args?.name : name));
  }
}
