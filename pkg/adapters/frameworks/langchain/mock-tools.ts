import type { ToolRunnableConfig } from "@langchain/core/tools";
import type { Mocks } from "../../../api/types.js";
import { answer, checkFunctionOptions } from "../../../features/functions/answer.js";
import type { LiveRun } from "../../../features/functions/live.js";
import type { FunctionOptions } from "../../../features/functions/options.js";
import { type Session, sessionOf } from "../../../session/session.js";
import { copyWith } from "../copy.js";

/** What every `StructuredTool` has, whether `tool()` made it or a subclass did. */
interface Structured {
  name: string;
  responseFormat?: string;
  _call(input: unknown, runManager: unknown, config?: ToolRunnableConfig): unknown;
}

/**
 * Copies of LangChain tools that the mocks answer, after the tool's own parsing.
 * A provider's built-in tool, which runs nothing here, is returned as it is.
 */
export function mockTools<const Tools extends readonly object[]>(
  mocks: Mocks,
  tools: Tools,
  options: FunctionOptions = {},
): { -readonly [Index in keyof Tools]: Tools[Index] } {
  const session = sessionOf(mocks);
  checkFunctionOptions("mockTools", options);
  if (!Array.isArray(tools)) throw new TypeError("mockTools from toolmock/langchain takes a list of tools.");
  return tools.map((tool: object) => {
    if ("_call" in tool) return mockTool(session, tool as Structured, options);
    if (!("invoke" in tool)) return tool;
    const name = JSON.stringify((tool as { name?: string }).name);
    throw new TypeError(
      `${name} is a runnable, which cannot be mocked. Wrap it with tool() from @langchain/core/tools.`,
    );
  }) as never;
}

function mockTool(session: Session, tool: Structured, options: FunctionOptions): Structured {
  const paired = tool.responseFormat === "content_and_artifact";
  async function call(input: unknown, runManager: unknown, config?: ToolRunnableConfig): Promise<unknown> {
    let isLive = false;
    const live = (run: LiveRun) => {
      isLive = true;
      return run.watch(() => tool._call(input, runManager, config), paired ? fromPair : undefined);
    };
    const args = sentArguments(tool.name, input, config);
    const result = await answer(session, { tool: tool.name, args, signal: config?.signal, live }, options);
    return paired && !isLive ? toPair(result) : result;
  }
  return copyWith(tool, { _call: call, ...("func" in tool && { func: call }) });
}

/** `input` has been through defaults and transforms. A tool that takes text is sent `{ input }`. */
function sentArguments(name: string, input: unknown, config: ToolRunnableConfig | undefined): unknown {
  // A tool that calls another may hand on its own config.
  const args = config?.toolCall?.name === name ? config.toolCall.args : input;
  return typeof args === "string" ? { input: args } : args;
}

/** A set scripts the content, or both halves as `{ content, artifact }`. A list would be ambiguous. */
function toPair(result: unknown): unknown[] {
  if (Object.keys(Object(result)).toSorted().join() !== "artifact,content") return [result, undefined];
  const { content, artifact } = result as Record<string, unknown>;
  return [content, artifact];
}

function fromPair(pair: unknown): unknown {
  if (!Array.isArray(pair)) return pair;
  const [content, artifact] = pair as unknown[];
  return artifact === undefined ? content : { content, artifact };
}
