import { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import type { AIMessage, BaseMessage, ToolCall, ToolMessage } from "@langchain/core/messages";
import type { ChatGeneration, LLMResult } from "@langchain/core/outputs";
import type { Mocks } from "../../../api/types.js";
import { type Session, sessionOf } from "../../../session/session.js";

/**
 * A callback handler that journals the calls LangChain refuses itself: a wrong type, broken JSON or an unknown
 * tool. It is not middleware, because any `wrapToolCall` makes a tool's exception reject the whole run.
 */
export function observeCalls(mocks: Mocks): BaseCallbackHandler {
  return new Observer(sessionOf(mocks));
}

/** Sets the refusals of the agent's and LangGraph's tool nodes apart from a reviewer's or a call limit's. */
const REFUSAL = /is not a valid tool|Tool ".*" not found|Received tool input did not match expected schema/;

type ToolStart = Parameters<NonNullable<BaseCallbackHandler["handleToolStart"]>>;

class Observer extends BaseCallbackHandler {
  readonly name = "toolmock";
  // Handlers otherwise run in the background, maybe after verify() and outside the test's context.
  override awaitHandlers = true;
  readonly #session: Session;
  /** By a node's run: the calls that it was given and has started no tool for. Call ids alone may repeat. */
  readonly #unstarted = new Map<string, ToolCall[]>();
  /** A result passes through every chain around its node. */
  readonly #seen = new WeakSet<ToolMessage>();

  constructor(session: Session) {
    super();
    this.#session = session;
  }

  override copy(): BaseCallbackHandler {
    return this;
  }

  override handleLLMEnd({ generations }: LLMResult): void {
    for (const { message } of generations.flat() as Partial<ChatGeneration>[]) {
      for (const { name, args, error } of (message as AIMessage | undefined)?.invalid_tool_calls ?? []) {
        this.#session.reject(
          name ?? "",
          args,
          "function",
          `The arguments are not valid JSON. ${error ?? ""}`.trim(),
        );
      }
    }
  }

  override handleChainStart(_chain: unknown, inputs: unknown, runId: string): void {
    const sent = (inputs as { lg_tool_call?: ToolCall } | undefined)?.lg_tool_call;
    const latest = messagesIn(inputs).findLast((message) => message?.type === "ai") as AIMessage | undefined;
    const calls = sent ? [sent] : latest?.tool_calls;
    if (calls?.length) this.#unstarted.set(runId, calls);
    for (const result of latestResults(inputs)) this.#seen.add(result);
  }

  override handleToolStart(...[, , , nodeRun = "", , , , callId]: ToolStart): void {
    const rest = this.#unstarted.get(nodeRun)?.filter(({ id }) => id !== callId);
    if (rest) this.#unstarted.set(nodeRun, rest);
  }

  override handleChainEnd(outputs: unknown, runId: string): void {
    const calls = this.#unstarted.get(runId);
    if (!calls) return;
    this.#unstarted.delete(runId);
    for (const result of latestResults(outputs)) {
      const call = !this.#seen.has(result) && calls.find(({ id }) => id === result.tool_call_id);
      this.#seen.add(result);
      if (!call || !REFUSAL.test(result.text)) continue;
      this.#session.reject(call.name, call.args, "function", result.text.replaceAll(/\n\s+at .*/g, ""));
    }
  }

  override handleChainError(_error: unknown, runId: string): void {
    this.#unstarted.delete(runId);
  }
}

/** A graph's state, or a bare list, which callbacks are given as `input` or `output`. */
function messagesIn(state: unknown): readonly (BaseMessage | undefined)[] {
  const { messages, input, output } = Object(state) as Record<string, unknown>;
  return [messages, input, output, state].find(Array.isArray) ?? [];
}

function latestResults(state: unknown): ToolMessage[] {
  const messages = messagesIn(state);
  return messages.slice(messages.findLastIndex((message) => message?.type !== "tool") + 1) as ToolMessage[];
}
