// Some tools run at the model's provider, such as web search or a hosted MCP server. No mock can answer those.

import type { Session } from "../../session/session.js";
import { mockedTool, stop } from "./unwrapped.js";

/** An MCP server that the provider calls. `tools` is absent if the model may call every tool that the server has. */
export interface HostedServer {
  label: string;
  tools: readonly string[] | undefined;
}

const USE_A_MOCK = "Leave it out of the test, or give the agent a mock MCP server in its place.";

/** Reads OpenAI's and Anthropic's forms, as they are sent or in the AI SDK's camel case. */
export function hostedServer(settings: unknown): HostedServer {
  const given = Object(settings);
  const allowed = given.allowed_tools ?? given.allowedTools;
  const tools = [allowed, allowed?.tool_names, allowed?.toolNames].find(Array.isArray);
  const label = given.server_label ?? given.serverLabel ?? given.mcp_server_name;
  // An empty list may be read as no filter.
  return { label: String(label), tools: tools?.length ? tools : undefined };
}

/** For `mockTools`, under which a real tool runs only if its policy is "live". */
export function requireLiveServer(session: Session, { label, tools }: HostedServer): void {
  const isLive = (name: string) =>
    !mockedTool(session, name) && session.engine.decide(name, "{}").outcome === "live";
  if (tools?.every(isLive)) return;
  throw new TypeError(
    `${JSON.stringify(label)} is a hosted MCP server, whose tools the provider would really call. ${USE_A_MOCK} ` +
      'To use the real server, list its allowed tools, and give each the policy "live" and no mock.',
  );
}

/** For `mockTools`, which passes on a provider's tool unless the test means to mock it. */
export function requireUnmocked(session: Session, name: string): void {
  if (mockedTool(session, name)) throw new TypeError(cannotBeMocked(name));
}

/** Stops a run that offers the model a hosted server on which it could call a mocked tool. */
export function stopHostedServer(session: Session, { label, tools }: HostedServer): void {
  const names = tools ?? session.engine.tools().flatMap(({ name, kind }) => (kind === "http" ? [] : name));
  const mocked = names.find((name) => mockedTool(session, name));
  if (mocked === undefined) return;
  throw stop(
    session,
    `The hosted MCP server ${JSON.stringify(label)} could run the mocked tool ${JSON.stringify(mocked)} for real, ` +
      `so the run was stopped.\n${USE_A_MOCK} Or list its allowed tools, without the mocked ones.`,
  );
}

/** Stops a run that offers the model a built-in tool under a mocked name. */
export function stopBuiltInTool(session: Session, name: string): void {
  if (mockedTool(session, name)) throw stop(session, cannotBeMocked(name));
}

function cannotBeMocked(name: string): string {
  return (
    `${JSON.stringify(name)} is mocked, but it is one of the provider's built-in tools, which no mock can answer. ` +
    "Give the agent a function tool of that name in its place."
  );
}

/** Makes `verify()` fail if a tool that the provider has already run is mocked. */
export function noteProviderCall(session: Session, name: string): void {
  // The AI SDK puts "mcp." before the name of a tool on a hosted server.
  if (!mockedTool(session, name.replace(/^mcp\./, ""))) return;
  stop(
    session,
    `${JSON.stringify(name)} is mocked, but the model's provider ran the real tool.\n${USE_A_MOCK}`,
  );
}

/** The server behind an AI SDK provider tool such as `openai.tools.mcp()`. Mastra takes the same tools. */
export function hostedServerOf(tool: object): HostedServer | undefined {
  const { id, args } = tool as { id?: unknown; args?: unknown };
  return runsAtProvider(tool) && /\.mcp/.test(String(id)) ? hostedServer(args) : undefined;
}

/** Whether an AI SDK tool runs at the provider. SDK 6 does not say, so there a tool with no `execute` is taken to. */
export function runsAtProvider(tool: object): boolean {
  const { type, execute, isProviderExecuted } = tool as Record<string, unknown>;
  return String(type).startsWith("provider") && !execute && isProviderExecuted !== false;
}

/** Stops a run that offers the model an AI SDK tool by which the provider could run a mocked tool. */
export function checkProviderTool(session: Session, name: string, tool: object): void {
  const server = hostedServerOf(tool);
  if (server) stopHostedServer(session, server);
  else if (runsAtProvider(tool)) stopBuiltInTool(session, name);
}

/** For `mockTools`: gives back an AI SDK tool that has no `execute`, unless the provider would run it against the test's will. */
export function passOn<Tool extends object>(session: Session, name: string, tool: Tool): Tool {
  const server = hostedServerOf(tool);
  if (server) requireLiveServer(session, server);
  else if (runsAtProvider(tool)) requireUnmocked(session, name);
  return tool;
}
