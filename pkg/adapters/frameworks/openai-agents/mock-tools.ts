import { type FunctionTool, invokeFunctionTool } from "@openai/agents";
import type { Mocks } from "../../../api/types.js";
import { answer, checkFunctionOptions } from "../../../features/functions/answer.js";
import type { LiveRun } from "../../../features/functions/live.js";
import type { FunctionOptions } from "../../../features/functions/options.js";
import { type Session, sessionOf } from "../../../session/session.js";
import { copyWith } from "../copy.js";
import { noteRefusal } from "./refusal.js";
import * as sdk from "./sdk-tool.js";

type Invoke = FunctionTool["invoke"];

/**
 * Copies of OpenAI Agents function tools that the mocks answer, under the names that the SDK gave them.
 * A hosted tool, which runs nothing here, is returned as it is.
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
  return tools.map((tool: Tools[number]) => {
    if (tool.type === "function") return mockTool(session, tool as FunctionTool, options);
    if (tool.type === "hosted_tool") return tool;
    throw new TypeError(
      `${JSON.stringify(tool.name)} is a ${tool.type} tool, which cannot be mocked and would really run. ` +
        "Leave it out of mockTools, and give it a fake implementation.",
    );
  }) as never;
}

function mockTool(session: Session, original: FunctionTool, options: FunctionOptions): FunctionTool {
  if (!sdk.isMadeBySdk(original)) {
    return copyWith(original, { invoke: replacingInvoke(session, original, options) });
  }
  const invoke = underTimeout(original, replacingExecute(session, original, options));
  return copyWith(original, { invoke, ...(sdk.decidesApproval(original) && parsingFirst(original)) });
}

/** The runner enforces `timeoutMs`. A tool that is invoked directly does so itself. */
function underTimeout(original: FunctionTool, invoke: Invoke): Invoke {
  const tool = { ...original, invoke };
  return (runContext, input, details) =>
    sdk.isTimeoutEnforced(details)
      ? invoke(runContext, input, details)
      : invokeFunctionTool({ tool, runContext, input, details });
}

/** For a tool written by hand, whose `invoke` is all of it. */
function replacingInvoke(session: Session, original: FunctionTool, options: FunctionOptions): Invoke {
  return async (context, input, details) => {
    const live = (run: LiveRun) => run.watch(() => original.invoke(context, input, details));
    return answer(
      session,
      { tool: sdk.nameOf(original), args: input, signal: details?.signal, live },
      options,
    );
  };
}

function replacingExecute(session: Session, original: FunctionTool, options: FunctionOptions): Invoke {
  return async (context, input, details = {}) => {
    const parsed = await sdk.parse(original, context, input);
    if (!parsed.ok) {
      noteRefusal(session, original, input, details.toolCall?.callId);
      return sdk.fail(original, context, input, details, parsed.error);
    }
    sdk.announce(details, parsed.value);
    let isLive = false;
    const live = (run: LiveRun) => {
      isLive = true;
      return reporting(run, sdk.runReal(original, context, input, details));
    };
    try {
      const call = { tool: sdk.nameOf(original), args: input, signal: details.signal, live };
      const output = await answer(session, call, options);
      return isLive ? output : sdk.checkOutput(original, output, context, details);
    } catch (error) {
      if (isLive) throw error;
      return sdk.fail(original, context, input, details, error);
    }
  };
}

async function reporting(run: LiveRun, real: ReturnType<typeof sdk.runReal>): Promise<unknown> {
  try {
    const { output, failed } = await real;
    if (failed) run.failed(typeof output === "string" ? output : "The tool failed.");
    else run.returned(output);
    return output;
  } catch (error) {
    run.failed(error);
    throw error;
  }
}

/** The runner parses for `needsApproval` only when `invoke` is its own. Input that the tool refuses needs none. */
function parsingFirst(original: FunctionTool): Pick<FunctionTool, "needsApproval"> {
  return {
    async needsApproval(context, input, callId) {
      const parsed = await sdk.parse(original, context, JSON.stringify(input));
      return parsed.ok && original.needsApproval(context, parsed.value as never, callId);
    },
  };
}
