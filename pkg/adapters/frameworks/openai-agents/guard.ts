// `mockTools` sees one list of tools, but a run also has those of its handoffs, its MCP servers and the agents that it
// calls. The SDK has no hook for them, so a few of its public methods are wrapped, once. They behave as before in a run
// that has no mocked tool and no observer.

import { Agent, Runner, RunState, type Tool } from "@openai/agents";
import type { Session } from "../../../session/session.js";
import { guarding, guardsOf } from "../nested-runs.js";
import { hostedServer, stopBuiltInTool, stopHostedServer } from "../provider-tools.js";
import { mustNotRun, noteUnwrappedCall } from "../unwrapped.js";
import { nameOf } from "./sdk-tool.js";

/** The session of each mocked tool, by its `invoke`, which the SDK's own copies of the tool keep. */
export const sessionsByInvoke: WeakMap<object, Session> = new WeakMap();

/** How the session's latest `mockTools` makes a mocked copy of a tool. */
export const mockers: WeakMap<Session, (tool: Tool) => Tool> = new WeakMap();

let isInstalled = false;

export function installGuards(): void {
  if (isInstalled) return;
  isInstalled = true;
  Runner.prototype.run = underGuards(Runner.prototype.run);
  // Restoring a saved run already picks the tools that its approved calls will run.
  RunState.fromString = underGuards(RunState.fromString);
  RunState.fromStringWithContext = underGuards(RunState.fromStringWithContext);

  const { getAllTools, emit } = Agent.prototype;
  Agent.prototype.getAllTools = async function (this: Agent, ...parameters) {
    let tools = await getAllTools.apply(this, parameters);
    for (const session of guardsOf(sessionsWithin(this))) tools = tools.map((tool) => guarded(session, tool));
    return tools;
  };
  Agent.prototype.emit = function (this: Agent, ...event: Parameters<typeof emit>) {
    if (event[0] === "agent_tool_start") noteStart(event[2] as Tool);
    return emit.apply(this, event);
  } as typeof emit;
}

/** Stops the run if a tool that is not a function could run a mocked tool for real. */
export function checkBuiltInTool(session: Session, tool: { name: string; providerData?: unknown }): void {
  if (Object(tool.providerData).type === "mcp") stopHostedServer(session, hostedServer(tool.providerData));
  else stopBuiltInTool(session, tool.name);
}

/** Wraps a method whose first parameter is the agent that a run begins with. */
function underGuards<Method extends (first: never, ...more: never[]) => unknown>(method: Method): Method {
  return function (this: unknown, first: never, ...more: never[]) {
    return guarding(guardsOf(sessionsWithin(first)), () => method.call(this, first, ...more));
  } as Method;
}

/** The sessions of the agent's mocked tools, and of those of every agent that it can hand off to. */
function sessionsWithin(first: Agent): Session[] {
  const agents = new Set([first]);
  for (const { handoffs } of agents)
    for (const target of handoffs) agents.add(("agent" in target ? target.agent : target) as Agent);
  const functions = [...agents].flatMap(({ tools }) => tools.filter((tool) => tool.type === "function"));
  return functions.flatMap(({ invoke }) => sessionsByInvoke.get(invoke) ?? []);
}

function guarded(session: Session, tool: Tool): Tool {
  if (tool.type !== "function") {
    checkBuiltInTool(session, tool);
    return tool;
  }
  if (sessionsByInvoke.has(tool.invoke) || !mustNotRun(session, nameOf(tool))) return tool;
  return mockers.get(session)?.(tool) ?? tool;
}

function noteStart(tool: Tool): void {
  if (tool.type !== "function" || sessionsByInvoke.has(tool.invoke)) return;
  for (const session of guardsOf()) noteUnwrappedCall(session, nameOf(tool), undefined);
}
