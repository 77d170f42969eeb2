import { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import type { AIMessage, BaseMessage, ToolCall, ToolMessage } from "@langchain/core/messages";
import type { ChatGeneration, LLMResult } from "@langchain/core/outputs";
import type { Mocks } from "../../../api/types.js";
import { type Session, sessionOf } from "../../../session/session.js";
import { journalRefusal } from "../refusals.js";
import { beforeUnwrappedCall } from "../unwrapped.js";
import { checkRequest, checkResponse, mockedDescriptions } from "./guard.js";
import { refuse, SCHEMA_REFUSAL, schemaRefusal } from "./refusal.js";

/**
 * A callback handler that journals the calls LangChain refuses itself: a wrong type, broken JSON or an unknown
 * tool. It also stops a mocked tool that `mockTools` did not wrap, such as one that middleware brings.
 * It is not middleware, because any `wrapToolCall` makes a tool's exception reject the whole run.
 * With all the agent's `tools`, it also knows a refusal that middleware has reworded. Mocked tools need no such help.
 */
export function observeCalls(mocks: Mocks, tools?: readonly object[]): BaseCallbackHandler {
  if (tools !== undefined && !Array.isArray(tools))
    throw new TypeError("observeCalls takes a list of tools.");
  return new Observer(sessionOf(mocks), tools);
}

/** The wording of a tool node's refusals. A denial by a person or by a call limit does not match it. */
const REFUSAL = new RegExp(`is not a valid tool|Tool ".*" not found|${SCHEMA_REFUSAL.source}`);

type ToolStart = Parameters<NonNullable<BaseCallbackHandler["handleToolStart"]>>;
type ModelStart = Parameters<NonNullable<BaseCallbackHandler["handleChatModelStart"]>>;
type ChainStart = Parameters<NonNullable<BaseCallbackHandler["handleChainStart"]>>;

interface NodeRun {
  /** The calls that the node was given and has not started a tool for. */
  unstarted: ToolCall[];
  metadata: Record<string, unknown> | undefined;
}

class Observer extends BaseCallbackHandler {
  readonly name = "toolmock";
  // Handlers otherwise run in the background, maybe after verify() and outside the test's context.
  override awaitHandlers = true;
  // An error from a handler then stops the tool or the request that it was told of.
  override raiseError = true;
  readonly #session: Session;
  readonly #tools: readonly { name?: string }[] | undefined;
  /** The running graph nodes, by run id. Call ids would not do, because they may repeat. */
  readonly #nodes = new Map<string, NodeRun>();
  /** Results and errors that were already looked at. Each passes through every chain around its node. */
  readonly #seen = new WeakSet<object>();

  constructor(session: Session, tools: readonly object[] | undefined) {
    super();
    this.#session = session;
    this.#tools = tools;
  }

  override copy(): BaseCallbackHandler {
    return this;
  }

  override handleChatModelStart(...[, , , , extra]: ModelStart): void {
    checkRequest(this.#session, extra?.["invocation_params"]);
    checkRequest(this.#session, extra?.["options"]);
  }

  override handleLLMEnd({ generations }: LLMResult, runId: string): void {
    const messages = (generations.flat() as Partial<ChatGeneration>[]).flatMap(
      ({ message }) => (message as AIMessage | undefined) ?? [],
    );
    for (const message of messages) checkResponse(this.#session, message);
    const calls = messages.flatMap((message) => message.invalid_tool_calls ?? []);
    for (const [id, { name, args, error }] of calls.entries()) {
      const reason = `The arguments are not valid JSON. ${error ?? ""}`.trim();
      journalRefusal(this.#session, { tool: name ?? "", args, reason, turn: runId, id });
    }
  }

  override handleChainStart(...[, inputs, runId, , , metadata, , runName]: ChainStart): void {
    // A runnable's `asTool()` starts as a chain of the tool's name, and never as a tool.
    if (inputs?.["type"] === "tool_call" && inputs["name"] === runName)
      beforeUnwrappedCall(this.#session, inputs["name"], undefined);
    const sent = (inputs as { lg_tool_call?: ToolCall } | undefined)?.lg_tool_call;
    const latest = messagesIn(inputs).findLast((message) => message?.type === "ai") as AIMessage | undefined;
    const unstarted = sent ? [sent] : latest?.tool_calls;
    if (unstarted?.length) this.#nodes.set(runId, { unstarted, metadata });
    for (const result of latestResults(inputs)) this.#seen.add(result);
  }

  override handleToolStart(...[description, , , nodeRun = "", , , runName, callId]: ToolStart): void {
    const node = this.#nodes.get(nodeRun);
    // A subclass of StructuredTool does not tell its name, so the model's call has to.
    const name = runName ?? node?.unstarted.find(({ id }) => id === callId)?.name;
    if (node) node.unstarted = node.unstarted.filter(({ id }) => id !== callId);
    if (name !== undefined && !mockedDescriptions.has(description))
      beforeUnwrappedCall(this.#session, name, undefined);
  }

  override async handleChainEnd(outputs: unknown, runId: string): Promise<void> {
    const node = this.#nodes.get(runId);
    if (!node) return;
    this.#nodes.delete(runId);
    for (const result of latestResults(outputs)) {
      const call = !this.#seen.has(result) && node.unstarted.find(({ id }) => id === result.tool_call_id);
      this.#seen.add(result);
      if (!call) continue;
      const reason = REFUSAL.test(result.text) ? result.text : await this.#reworded(call, result);
      if (reason) refuse(this.#session, call, node.metadata, reason);
    }
  }

  /** A tool node that does not handle errors throws its refusal, which names the tool or quotes the arguments. */
  override handleChainError(error: Error & { output?: string }, runId: string): void {
    const node = this.#nodes.get(runId);
    this.#nodes.delete(runId);
    if (!node || !REFUSAL.test(error?.message) || this.#seen.has(error)) return;
    this.#seen.add(error);
    const text = `${error.message} ${error.output}`;
    for (const call of node.unstarted) {
      if (text.includes(`"${call.name}" not found`) || text.includes(JSON.stringify(call.args)))
        refuse(this.#session, call, node.metadata, error.message);
    }
  }

  /** Why LangChain refuses the call, whatever its result says. Middleware may also serve a tool that is not listed. */
  async #reworded({ name, args }: ToolCall, { status }: ToolMessage): Promise<string | undefined> {
    if (!this.#tools) return undefined;
    const tool = this.#tools.find((candidate) => candidate.name === name);
    if (tool) return schemaRefusal(tool, args);
    const names = this.#tools.flatMap((known) => known.name ?? []).join(", ");
    return status === "error" ? `The agent has no such tool. It has: ${names || "none"}.` : undefined;
  }
}

/** The messages in a graph's state, or in a bare list, which callbacks get as `input` or `output`. */
function messagesIn(state: unknown): readonly (BaseMessage | undefined)[] {
  const { messages, input, output, update } = Object(state) as Record<string, unknown>;
  const list = [messages, input, output, Object(update).messages, state].find(Array.isArray) ?? [];
  // Once one tool returns a Command, a node gives a list of updates.
  return list.flatMap((item) => (typeof item === "object" && !item?.type ? messagesIn(item) : item));
}

function latestResults(state: unknown): ToolMessage[] {
  const messages = messagesIn(state);
  return messages.slice(messages.findLastIndex((message) => message?.type !== "tool") + 1) as ToolMessage[];
}
