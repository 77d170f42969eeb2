import {
  Agent,
  attachClientToolSearchExecutor,
  type FunctionTool,
  getClientToolSearchExecutor,
  type HostedTool,
  invokeFunctionTool,
  type Tool,
} from "@openai/agents";
import type { Mocks } from "../../../api/types.js";
import { answer, checkFunctionOptions } from "../../../features/functions/answer.js";
import type { LiveRun } from "../../../features/functions/live.js";
import type { FunctionOptions } from "../../../features/functions/options.js";
import { noteBinding } from "../../../session/bindings.js";
import { type Session, sessionOf } from "../../../session/session.js";
import { copyWith } from "../copy.js";
import { hostedServer, requireLiveServer, requireUnmocked } from "../provider-tools.js";
import { installGuards, mockers, sessionsByInvoke } from "./guard.js";
import { READING } from "./media.js";
import { noteRefusal, schemaRefusal } from "./refusal.js";
import * as sdk from "./sdk-tool.js";

type Invoke = FunctionTool["invoke"];

/**
 * Copies of OpenAI Agents function tools that the mocks answer, under the names that the SDK gave them.
 * In a run with these copies, the mocks also answer any tool of theirs that a handoff or an MCP server brings.
 */
export function mockTools<const Tools extends readonly { type: string; name: string }[]>(
  mocks: Mocks,
  tools: Tools,
  options: FunctionOptions = {},
): { -readonly [Index in keyof Tools]: Tools[Index] } {
  const session = sessionOf(mocks);
  checkFunctionOptions("mockTools", options);
  if (!Array.isArray(tools))
    throw new TypeError("mockTools from toolmock/openai-agents takes a list of tools.");
  noteBinding(session, "mockTools");
  installGuards();
  const mock = mocker(session, options);
  mockers.set(session, mock);
  return tools.map(mock) as never;
}

/** Mocks tools of any type. The same tool always gets the same copy, because the SDK compares tools by identity. */
function mocker(session: Session, options: FunctionOptions): (tool: Tool) => Tool {
  const copies = new WeakMap<Tool, Tool>();
  function mock(tool: Tool): Tool {
    if (!copies.has(tool)) copies.set(tool, copyOf(tool));
    return copies.get(tool)!;
  }
  function copyOf(tool: Tool): Tool {
    if (tool.type === "function") {
      const copy = mockTool(session, tool as FunctionTool, options);
      sessionsByInvoke.set(copy.invoke, session);
      return copy;
    }
    if (tool.type === "hosted_tool") {
      if (tool.providerData?.["type"] === "mcp") requireLiveServer(session, hostedServer(tool.providerData));
      else requireUnmocked(session, tool.name);
      return mockSearch(tool, mock);
    }
    throw new TypeError(
      `${JSON.stringify(tool.name)} is a ${tool.type} tool, which cannot be mocked and would really run. ` +
        "Leave it out of mockTools, and give it a fake implementation.",
    );
  }
  return mock;
}

/** Mocks the tools that a client-side search finds. Tools that the agent already has are left as they are. */
function mockSearch(hosted: HostedTool, mock: (tool: Tool) => Tool): HostedTool {
  const search = getClientToolSearchExecutor(hosted);
  if (!search) return hosted;
  return attachClientToolSearchExecutor(copyWith(hosted, {}), async (request) => {
    const isSettled = (tool: Tool) =>
      request.availableTools.includes(tool) || sessionsByInvoke.has((tool as FunctionTool).invoke);
    return [(await search(request)) ?? []].flat().map((tool) => (isSettled(tool) ? tool : mock(tool)));
  });
}

function mockTool(session: Session, original: FunctionTool, options: FunctionOptions): FunctionTool {
  const isMadeBySdk = sdk.isMadeBySdk(original);
  function invoke(this: FunctionTool | undefined, ...call: Parameters<Invoke>): ReturnType<Invoke> {
    // toolNamespace() may have copied the mocked tool, under another name.
    const name = sdk.nameOf(this?.type === "function" ? this : original);
    if (!isMadeBySdk) return replacingInvoke(session, original, name, options)(...call);
    return underTimeout(original, replacingExecute(session, original, name, options))(...call);
  }
  const approval = isMadeBySdk && sdk.decidesApproval(original) && parsingFirst(original);
  const copy = copyWith(original, { invoke, ...approval });
  return isAgentTool(original) ? asAgentTool(original as unknown as AgentTool, copy) : copy;
}

type AgentTool = ReturnType<Agent["asTool"]>;

function isAgentTool(tool: FunctionTool): boolean {
  return "on" in tool && sdk.isMadeBySdk(tool);
}

/**
 * To restore a saved run, the SDK finds the agent behind an agent's tool in a private table of what `asTool` made.
 * So `asTool` makes the copy too, on a stand-in agent through which the SDK reaches the original.
 */
function asAgentTool(original: AgentTool, copy: FunctionTool): FunctionTool {
  const standIn = new Agent({ name: `toolmock ${original.name}`, tools: [original] });
  const listed = standIn.asTool({ toolName: original.name, toolDescription: original.description });
  // The original's `on` returns the original, for chaining.
  const on: AgentTool["on"] = (...parameters) => {
    original.on(...parameters);
    return listed;
  };
  return Object.defineProperties(listed, Object.getOwnPropertyDescriptors(copyWith(copy, { on }))) as never;
}

/** The SDK's runner enforces `timeoutMs`. When code invokes the tool directly, the copy has to enforce it. */
function underTimeout(original: FunctionTool, invoke: Invoke): Invoke {
  const tool = { ...original, invoke };
  return (runContext, input, details) =>
    sdk.isTimeoutEnforced(details)
      ? invoke(runContext, input, details)
      : invokeFunctionTool({ tool, runContext, input, details });
}

/** Mocks a tool that `tool()` did not make, by replacing its whole `invoke`. */
function replacingInvoke(
  session: Session,
  original: FunctionTool,
  tool: string,
  options: FunctionOptions,
): Invoke {
  return async (context, input, details) => {
    const live = (run: LiveRun) => run.watch(() => original.invoke(context, input, details), READING);
    return answer(session, { tool, args: input, signal: details?.signal, live }, options);
  };
}

function replacingExecute(
  session: Session,
  original: FunctionTool,
  tool: string,
  options: FunctionOptions,
): Invoke {
  return async (context, input, details = {}) => {
    const parsed = await sdk.parse(original, context, input);
    if (!parsed.ok) {
      noteRefusal(session, tool, input, details.toolCall?.callId, schemaRefusal(original, input));
      return sdk.fail(original, context, input, details, parsed.error);
    }
    sdk.announce(details, parsed.value);
    let isLive = false;
    const live = (run: LiveRun) => {
      isLive = true;
      return reporting(run, original, sdk.runReal(original, context, input, details));
    };
    const present = (output: unknown) => sdk.checkOutput(original, output, context, details);
    try {
      return await answer(session, { tool, args: input, signal: details.signal, live, present }, options);
    } catch (error) {
      if (isLive) throw error;
      return sdk.fail(original, context, input, details, error);
    }
  };
}

async function reporting(
  run: LiveRun,
  original: FunctionTool,
  real: ReturnType<typeof sdk.runReal>,
): Promise<unknown> {
  try {
    const { output, failed } = await real;
    if (failed) run.failed(typeof output === "string" ? output : "The tool failed.");
    // An inner agent that is waiting for approval returns empty text. That is a pause, not an answer.
    else if (output === "" && isAgentTool(original)) run.paused();
    else run.returned(output, READING);
    return output;
  } catch (error) {
    run.failed(error);
    throw error;
  }
}

/** The SDK parses arguments for `needsApproval` only if it made `invoke`, so the copy parses them itself. */
function parsingFirst(original: FunctionTool): Pick<FunctionTool, "needsApproval"> {
  return {
    async needsApproval(context, input, callId) {
      const parsed = await sdk.parse(original, context, JSON.stringify(input));
      return parsed.ok && original.needsApproval(context, parsed.value as never, callId);
    },
  };
}
