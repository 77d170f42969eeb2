import type { Mocks } from "../../../api/types.js";
import { argumentText } from "../../../base/json-text.js";
import { answer, checkFunctionOptions } from "../../../features/functions/answer.js";
import type { LiveRun } from "../../../features/functions/live.js";
import type { FunctionOptions } from "../../../features/functions/options.js";
import { isValidationError } from "../../../features/functions/returned.js";
import type { Journal } from "../../../session/journal.js";
import { type Session, sessionOf } from "../../../session/session.js";
import { copyWith } from "../copy.js";

interface Context {
  abortSignal?: AbortSignal;
  /** An AI SDK tool is given the id here, and Mastra's own under `agent`. */
  toolCallId?: string;
  agent?: { toolCallId?: string; suspend?: ((...parameters: unknown[]) => unknown) | undefined };
}

interface Tool {
  execute?(input: unknown, context?: Context): unknown;
  onInputAvailable?(call: { toolCallId: string; input: unknown }): unknown;
}

/**
 * Copies of a Mastra agent's tools whose `execute` is answered by the mocks, under each tool's key.
 * A tool without `execute` is returned as it is.
 */
export function mockTools<Tools extends Record<string, object>>(
  mocks: Mocks,
  tools: Tools,
  options: FunctionOptions = {},
): Tools {
  const session = sessionOf(mocks);
  checkFunctionOptions("mockTools", options);
  if (typeof tools !== "object" || tools === null || Array.isArray(tools) || isMastraTool(tools)) {
    throw new TypeError(
      "mockTools from toolmock/mastra takes an object of tools by name, such as { weather }.",
    );
  }
  const mocked = Object.entries(tools).map(([name, tool]) => [
    name,
    mockMastraTool(session, name, tool, options),
  ]);
  return Object.fromEntries(mocked) as Tools;
}

/** Whether `createTool` made it. Mastra's agents also take the AI SDK's tools. */
export function isMastraTool(tool: object): boolean {
  return "suspendSchema" in tool;
}

export function mockMastraTool(session: Session, name: string, tool: Tool, options: FunctionOptions): Tool {
  if (!tool.execute) return tool;
  /** Mastra announces a call before it parses it. Scripted models reuse ids, so each test's journal has its own. */
  const announced = new WeakMap<Journal, Map<string | undefined, string>>();
  return copyWith(tool, {
    onInputAvailable(call) {
      const sent = announced.get(session.journal) ?? new Map();
      announced.set(session.journal, sent.set(call.toolCallId, argumentText(call.input)));
      return tool.onInputAvailable?.(call);
    },
    async execute(input, context) {
      const callId = context?.agent?.toolCallId ?? context?.toolCallId;
      const args = announced.get(session.journal)?.get(callId) ?? input;
      // An agent has parsed the input already. A tool that is called directly does so itself.
      if (callId === undefined) {
        const checked = await validating(tool, { outputSchema: undefined }, null, input, { ...context });
        if (isValidationError(checked))
          return (session.reject(name, args, "function", checked.message), checked);
      }
      const live = (run: LiveRun) => runReal(run, tool, input, context);
      const present = (value: unknown) => validating(tool, { inputSchema: undefined }, value, input, context);
      return answer(session, { tool: name, args, signal: context?.abortSignal, live, present }, options);
    },
  } satisfies Tool);
}

/** Mastra's class wraps `execute` in the checks of its schemas. This runs those checks around a fixed result. */
function validating(
  tool: Tool,
  changes: object,
  result: unknown,
  input: unknown,
  context?: Context,
): unknown {
  if (!isMastraTool(tool)) return result;
  let base = tool.constructor;
  while (Object.getPrototypeOf(base).prototype) base = Object.getPrototypeOf(base);
  const checked: Tool = Reflect.construct(base, [
    { ...tool, ...changes, renderOnly: false, execute: () => result },
  ]);
  return checked.execute?.(input, context);
}

/** A tool that suspends returns nothing, which must not be recorded as its result. */
async function runReal(
  run: LiveRun,
  tool: Tool,
  input: unknown,
  context: Context | undefined,
): Promise<unknown> {
  let isSuspended = false;
  const suspend = context?.agent?.suspend;
  if (suspend) context.agent!.suspend = (...parameters) => ((isSuspended = true), suspend(...parameters));
  try {
    const result = await tool.execute?.(input, context);
    if (isSuspended) run.paused();
    else run.returned(result);
    return result;
  } catch (error) {
    run.failed(error);
    throw error;
  }
}
