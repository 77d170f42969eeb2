import type { Tool, ToolSet } from "ai";
import type { Mocks } from "../../../api/types.js";
import type { Reply } from "../../../engine/generated/types.js";
import { answer, checkFunctionOptions } from "../../../features/functions/answer.js";
import { lastYielded, type LiveRun } from "../../../features/functions/live.js";
import type { FunctionOptions } from "../../../features/functions/options.js";
import { noteBinding } from "../../../session/bindings.js";
import { type Session, sessionOf } from "../../../session/session.js";
import { boundMethods, copyWith } from "../copy.js";
import { isMastraTool, mockMastraTool } from "../mastra/mock-tool.js";
import { passOn } from "../provider-tools.js";
import { mustNotRun, noteWrappedCall } from "../unwrapped.js";
import { toolUse } from "./idle-observer.js";
import { SentArguments } from "./sent-arguments.js";
import { listenToRuns, sessionOfTool, sessionsByFunction } from "./telemetry.js";

/** In SDK 7, this marks a tool that calls other tools. For a local caller, the SDK runs the tool that `bind` returns. */
interface Caller {
  type: string;
  bind(tools: ToolSet): Tool;
}

/**
 * Copies of AI SDK tools whose `execute` is answered by the mocks, under each tool's key.
 * A tool without `execute` is returned as it is, so it still ends the loop.
 */
export function mockTools<Tools extends ToolSet>(
  mocks: Mocks,
  tools: Tools,
  options: FunctionOptions = {},
): Tools {
  const session = sessionOf(mocks);
  checkFunctionOptions("mockTools", options);
  if (typeof tools !== "object" || tools === null || Array.isArray(tools) || "inputSchema" in tools) {
    throw new TypeError("mockTools from toolmock/ai takes an object of tools by name, such as { weather }.");
  }
  noteBinding(session, "mockTools");
  listenToRuns();
  const mocked = Object.entries(tools).map(([name, tool]) => [
    name,
    mockCaller(session, name, mockTool(session, name, tool as Tool, options), options),
  ]);
  return Object.fromEntries(mocked) as Tools;
}

function mockTool(session: Session, name: string, tool: Tool, options: FunctionOptions): Tool {
  const { execute } = tool;
  if (!execute) return passOn(session, name, tool);
  // Mastra would not validate against the SDK's schema.
  if (isMastraTool(tool))
    return ownedBy(session, mockMastraTool(session, name, tool as never, options) as Tool);
  const sent = new SentArguments(tool.inputSchema, () => toolUse(session).refusing.add(name));
  /** The calls whose answers were imported from model messages, and so have been through `toModelOutput`. */
  const alreadyShown = new Set<string>();
  const mocked = copyWith(tool, {
    ...boundMethods(tool),
    inputSchema: sent.schema,
    onInputAvailable(call) {
      toolUse(session).runs.add(call.abortSignal);
      noteWrappedCall(session, name, call.toolCallId);
      sent.claim(call.toolCallId, call.input);
      return tool.onInputAvailable?.(call);
    },
    execute(input: unknown, context) {
      noteWrappedCall(session, name, context?.toolCallId);
      const args = sent.of(input, context);
      const live = (run: LiveRun) =>
        run.watch(() => execute.call(tool, input, context), { ofStream: lastYielded });
      const present = (value: unknown, { js }: Reply) => {
        if (js?.shown) alreadyShown.add(context?.toolCallId);
        else alreadyShown.delete(context?.toolCallId);
        return value;
      };
      return answer(session, { tool: name, args, signal: context?.abortSignal, live, present }, options);
    },
    ...(tool.toModelOutput && {
      toModelOutput: (result) =>
        alreadyShown.has(result.toolCallId) ? asShown(result.output) : tool.toModelOutput!(result),
    }),
  } satisfies Partial<Tool>);
  return ownedBy(session, mocked);
}

function asShown(value: unknown): Awaited<ReturnType<NonNullable<Tool["toModelOutput"]>>> {
  if (typeof value === "string") return { type: "text", value };
  const hasMedia = Array.isArray(value) && value.some((part) => /^(media|image|file)\b/.test(part?.type));
  return { type: hasMedia ? "content" : "json", value: value as never };
}

/** Both functions are noted, so that the tool is still known when the user's code has wrapped one of them. */
function ownedBy(session: Session, mocked: Tool): Tool {
  sessionsByFunction.set(mocked.execute!, session).set(mocked.onInputAvailable!, session);
  return mocked;
}

function mockCaller(session: Session, name: string, tool: Tool, options: FunctionOptions): Tool {
  const caller = (tool as { experimental_toolCaller?: Caller }).experimental_toolCaller;
  if (caller?.type !== "local") return tool;
  if (!session.engine.tool(name)?.mocked && session.engine.decide(name, "{}").outcome === "blocked") {
    throw new TypeError(
      `${JSON.stringify(name)} calls other tools, and nothing says whether its own code may run. ` +
        'Give it the policy "live" to run it on the mocked tools, or give it a mock.',
    );
  }
  // The caller runs these tools itself, where neither telemetry nor an observer hears of it.
  const guarded = ([key, inner]: [string, Tool]) => {
    const isExposed = !sessionOfTool(inner) && mustNotRun(session, key);
    return [key, isExposed ? mockTool(session, key, inner, options) : inner];
  };
  const bind = (tools: ToolSet) => {
    const bound = caller.bind(Object.fromEntries(Object.entries(tools as Record<string, Tool>).map(guarded)));
    return mockTool(session, name, bound, options);
  };
  return copyWith(tool, { experimental_toolCaller: copyWith(caller, { bind }) });
}
