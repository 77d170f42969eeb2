import type { ToolRunnableConfig } from "@langchain/core/tools";
import type { Mocks } from "../../../api/types.js";
import { answer, checkFunctionOptions } from "../../../features/functions/answer.js";
import type { LiveRun } from "../../../features/functions/live.js";
import type { FunctionOptions } from "../../../features/functions/options.js";
import { noteBinding } from "../../../session/bindings.js";
import { type Session, sessionOf } from "../../../session/session.js";
import { copyWith } from "../copy.js";
import { hostedServer, requireLiveServer, requireUnmocked } from "../provider-tools.js";
import { builtInName, isHostedServer, mockedDescriptions } from "./guard.js";
import { refuse, SCHEMA_REFUSAL } from "./refusal.js";
import { Results } from "./results.js";

/** What every `StructuredTool` has, whether `tool()` made it or a subclass did. `call` parses, and runs `_call`. */
interface Structured {
  name: string;
  toJSON?(): object;
  responseFormat?: string;
  call(input: unknown, config?: ToolRunnableConfig, ...more: unknown[]): Promise<unknown>;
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
  noteBinding(session, "mockTools");
  return tools.map((tool: object) => {
    if (!("_call" in tool || "invoke" in tool)) return passOn(session, tool);
    const obstacle = "_call" in tool ? overriddenEntry(tool) : "is a runnable";
    if (!obstacle) return mockTool(session, tool as Structured, options);
    const name = JSON.stringify((tool as { name?: string }).name);
    throw new TypeError(
      `${name} ${obstacle}, which cannot be mocked. Wrap it with tool() from @langchain/core/tools.`,
    );
  }) as never;
}

function passOn(session: Session, tool: object): object {
  const name = builtInName(tool);
  if (isHostedServer(tool)) requireLiveServer(session, hostedServer(tool));
  else if (name !== undefined) requireUnmocked(session, name);
  return tool;
}

/** A mocked copy has its own `call`, and may be mocked again. */
const mockedTools = new WeakSet<object>();

const LANGCHAIN_CLASSES = new Set(["StructuredTool", "Tool", "DynamicTool", "DynamicStructuredTool"]);

/** Only `_call` is replaced, so whatever a subclass does in `invoke` or `call` would really happen. */
function overriddenEntry(tool: object): string | undefined {
  if (mockedTools.has(tool)) return undefined;
  const entry = ["invoke", "call"].find((key) => {
    let owner = tool;
    while (key in owner && !Object.hasOwn(owner, key)) owner = Object.getPrototypeOf(owner);
    return key in owner && (owner === tool || !LANGCHAIN_CLASSES.has(owner.constructor.name));
  });
  return entry && `has its own ${entry}()`;
}

function mockTool(session: Session, tool: Structured, options: FunctionOptions): Structured {
  async function run(sent: unknown, ...[input, runManager, config]: Parameters<Structured["_call"]>) {
    const results = new Results(tool.responseFormat === "content_and_artifact", config);
    const live = (liveRun: LiveRun) => liveRun.watch(() => tool._call(input, runManager, config), results);
    const call = { tool: tool.name, args: asArguments(sent), signal: config?.signal, live };
    return answer(session, { ...call, present: results.present }, options);
  }

  async function call(this: Structured, ...[input, config, ...more]: Parameters<Structured["call"]>) {
    const given = Object(input).type === "tool_call" ? (input as ToolRunnableConfig["toolCall"]) : undefined;
    // A tool that calls another may pass on its own config, whose `toolCall` is then not this call.
    const toolCall = given ?? (config?.toolCall?.args === input ? config?.toolCall : undefined);
    const sent = given ? given.args : input;
    let isParsed = false;
    const _call: Structured["_call"] = (...parsed) => {
      isParsed = true;
      return run(sent, ...parsed);
    };
    try {
      return await tool.call.call(Object.create(this, { _call: { value: _call } }), input, config, ...more);
    } catch (error) {
      const reason = String((error as Error | undefined)?.message);
      // The refusal is journalled here, because middleware may reword it before the observer sees it.
      if (!isParsed && SCHEMA_REFUSAL.test(reason)) {
        const refused = { name: tool.name, args: asArguments(sent), id: toolCall?.id };
        refuse(session, refused, toolCall ? config?.metadata : undefined, reason);
      }
      throw error;
    }
  }

  // Code that calls `_call` or `func` directly skips the parsing, and must still reach the mocks.
  const direct: Structured["_call"] = (...parameters) => run(parameters[0], ...parameters);
  function toJSON(): object {
    const description = { ...tool.toJSON?.() };
    mockedDescriptions.add(description);
    return description;
  }
  const mocked = copyWith(tool, { call, toJSON, _call: direct, ...("func" in tool && { func: direct }) });
  mockedTools.add(mocked);
  return mocked;
}

/** A tool that takes text is sent `{ input }`. */
function asArguments(sent: unknown): unknown {
  return typeof sent === "string" ? { input: sent } : sent;
}
