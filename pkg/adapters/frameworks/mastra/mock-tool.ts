import { argumentText } from "../../../base/json-text.js";
import { answer } from "../../../features/functions/answer.js";
import type { LiveRun } from "../../../features/functions/live.js";
import type { FunctionOptions } from "../../../features/functions/options.js";
import { isValidationError } from "../../../features/functions/returned.js";
import type { Journal } from "../../../session/journal.js";
import type { Session } from "../../../session/session.js";
import { copyWith } from "../copy.js";
import { passOn } from "../provider-tools.js";
import { noteWrappedCall } from "../unwrapped.js";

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

/** The session of each mocked tool, by its `onInputAvailable`, which Mastra's own copies of the tool keep. */
export const sessionsByHook: WeakMap<object, Session> = new WeakMap();

/** Whether `createTool` made it. Mastra's agents also take the AI SDK's tools. */
export function isMastraTool(tool: object): boolean {
  return "suspendSchema" in tool;
}

export function mockMastraTool(session: Session, name: string, tool: Tool, options: FunctionOptions): Tool {
  if (!tool.execute) return passOn(session, name, tool);
  /** The arguments of each call before Mastra parsed them. Scripted models reuse ids, so each journal has a map. */
  const announced = new WeakMap<Journal, Map<string | undefined, string>>();
  const mocked = copyWith(tool, {
    onInputAvailable(call) {
      const sent = announced.get(session.journal) ?? new Map();
      announced.set(session.journal, sent.set(call.toolCallId, argumentText(call.input)));
      noteWrappedCall(session, name, call.toolCallId);
      return tool.onInputAvailable?.(call);
    },
    async execute(input, context) {
      const callId = context?.agent?.toolCallId ?? context?.toolCallId;
      const args = announced.get(session.journal)?.get(callId) ?? input;
      // An agent has already validated the input. When code calls the tool directly, the copy has to validate it.
      if (callId === undefined) {
        const checked = await validating(tool, { outputSchema: undefined }, null, input, { ...context });
        if (isValidationError(checked)) {
          session.reject(name, args, "function", checked.message);
          return checked;
        }
      }
      const live = (run: LiveRun) => runReal(run, tool, input, context);
      const present = (value: unknown) => validating(tool, { inputSchema: undefined }, value, input, context);
      return answer(session, { tool: name, args, signal: context?.abortSignal, live, present }, options);
    },
  } satisfies Tool);
  sessionsByHook.set(mocked.onInputAvailable!, session);
  return mocked;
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
  if (suspend) {
    context.agent!.suspend = (...parameters) => {
      isSuspended = true;
      return suspend(...parameters);
    };
  }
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
