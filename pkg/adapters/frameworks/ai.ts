import { asSchema, jsonSchema, type Tool, type ToolSet } from "ai";
import type { Mocks } from "../../api/types.js";
import { answer, checkFunctionOptions } from "../../features/functions/answer.js";
import type { LiveRun } from "../../features/functions/live.js";
import type { FunctionOptions } from "../../features/functions/options.js";
import { type Session, sessionOf } from "../../session/session.js";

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
  const mocked = Object.entries(tools).map(([name, tool]) => [
    name,
    mockTool(session, name, tool as Tool, options),
  ]);
  return Object.fromEntries(mocked) as Tools;
}

function mockTool(session: Session, name: string, tool: Tool, options: FunctionOptions): Tool {
  const { execute } = tool;
  if (!execute) return tool;
  const sent = new WeakMap<object, unknown>();
  const mocked: Tool["execute"] = (input: unknown, context) => {
    const args = isObject(input) && sent.has(input) ? sent.get(input) : input;
    const live = (run: LiveRun) => run.watch(() => execute.call(tool, input, context));
    return answer(session, { tool: name, args, signal: context?.abortSignal, live }, options);
  };
  return { ...tool, inputSchema: remembering(tool.inputSchema, sent), execute: mocked } as Tool;
}

/**
 * The same schema, noting what each result was parsed from. `execute` gets arguments after defaults and
 * transforms, but sets, recordings and input schemas all describe what the model sent.
 */
function remembering(inputSchema: Tool["inputSchema"], sent: WeakMap<object, unknown>): Tool["inputSchema"] {
  const schema = asSchema(inputSchema);
  if (!schema.validate) return inputSchema;
  return jsonSchema(() => schema.jsonSchema, {
    async validate(value) {
      const result = await schema.validate!(value);
      if (result.success && isObject(result.value)) sent.set(result.value, value);
      return result;
    },
  });
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

/** The part of a finished step that the observer reads. */
export interface ObservedStep {
  readonly toolCalls: readonly {
    readonly toolName: string;
    readonly input: unknown;
    readonly invalid?: boolean | undefined;
    readonly error?: unknown;
  }[];
}

/**
 * An `onStepFinish` callback that journals the calls the SDK refuses itself: a wrong type, broken JSON or
 * an unknown tool. A call that was repaired is not among them.
 */
export function observeCalls(mocks: Mocks): (step: ObservedStep) => void {
  const session = sessionOf(mocks);
  return ({ toolCalls }) => {
    for (const { toolName, input, invalid, error } of toolCalls) {
      if (invalid) session.reject(toolName, input, "function", String((error as Error)?.message ?? error));
    }
  };
}
