// How each kind of transcript writes a tool call and its result.

import type { MockResponse } from "../../engine/generated/types.js";
import { compact, member, type Span, stringAt, stringOf } from "../../engine/spans.js";
import { jsonBody } from "../real/bodies.js";

/** A call, a result, or both in one. */
export interface ToolEvent {
  id: string | undefined;
  tool: string | undefined;
  /** For a call: its arguments as JSON text. */
  args?: string;
  result?: Result | undefined;
  /** A provider's own tool, such as its web search, which never reaches the agent's code. */
  isProviders?: boolean;
}

export interface Result extends MockResponse {
  /** The protocol carries only text, so this may have been JSON before it was sent. */
  untyped?: true;
}

type Reader = (item: Span) => ToolEvent | undefined;

const BY_TYPE = new Map<string, Reader>([
  // OpenAI Responses, and the history of the OpenAI Agents SDK.
  ["function_call", (item) => call(responsesId(item), responsesName(item), member(item, "arguments"))],
  ["custom_tool_call", (item) => call(responsesId(item), responsesName(item), member(item, "input"))],
  ["function_call_output", responsesOutput],
  ["custom_tool_call_output", responsesOutput],
  ["function_call_result", responsesOutput],
  ["mcp_call", responsesMcpCall],
  // Anthropic.
  ["tool_use", anthropicCall],
  ["mcp_tool_use", anthropicCall],
  ["tool_result", anthropicResult],
  ["mcp_tool_result", anthropicResult],
  // AI SDK. Before version 5 it wrote `args` and `result`.
  ["tool-call", (part) => aiEvent(part, { args: aiArguments(part) })],
  ["tool-result", (part) => aiEvent(part, { result: aiResult(part) })],
  ["tool-error", (part) => aiEvent(part, { result: failed(typed(member(part, "error"))) })],
  // Its UI message stream.
  ["tool-input-available", (part) => aiEvent(part, { args: aiArguments(part) })],
  ["tool-input-error", (part) => aiEvent(part, { args: aiArguments(part) })],
  ["tool-output-available", (part) => aiEvent(part, { result: typed(member(part, "output")) })],
  ["tool-output-error", (part) => aiEvent(part, { result: failed(typed(member(part, "errorText"))) })],
]);

/** What `item` says about tools. Nothing when it is no call or result, though it may hold some. */
export function toolEvents(item: Span): ToolEvent[] | undefined {
  const type = stringAt(item, "type") ?? "";
  const isUiPart = /^(tool-|dynamic-tool$)/.test(type) && member(item, "toolCallId") && member(item, "state");
  const read = isUiPart ? aiUiPart : BY_TYPE.get(type);
  const event = read?.(item);
  if (!event?.tool && !event?.result) return chatEvents(item);
  return isTrue(item, "preliminary") ? [] : [{ ...event, isProviders: isTrue(item, "providerExecuted") }];
}

/** OpenAI chat messages. LangChain's differ only in names. */
function chatEvents(message: Span): ToolEvent[] | undefined {
  const role = stringAt(message, "role");
  const content = member(message, "content");
  const id = stringAt(message, "tool_call_id");
  const isResult = role === "function" || (role === "tool" && content?.kind === "string");
  if (content && (isResult || id !== undefined)) {
    const result = failed(shown(content), stringAt(message, "status") === "error");
    return [{ id, tool: stringAt(message, "name") ?? stringAt(message, "tool_name"), result }];
  }
  const listed = member(message, "tool_calls")?.children ?? [];
  const single = member(message, "function_call");
  const calls = (listed.length === 0 && single ? [single] : listed).map((entry) => {
    const inner = member(entry, "function") ?? member(entry, "custom") ?? entry;
    const args = member(inner, "arguments") ?? member(inner, "input") ?? member(inner, "args");
    return call(stringAt(entry, "id"), stringAt(inner, "name"), args);
  });
  const named = calls.filter(({ tool }) => tool);
  return named.length > 0 ? named : undefined;
}

function call(id: string | undefined, tool: string | undefined, args: Span | undefined): ToolEvent {
  return { id, tool, args: argumentsText(args) };
}

function argumentsText(args: Span | undefined): string {
  return !args || args.kind === "null" ? "{}" : (stringOf(args) ?? compact(args));
}

function responsesId(item: Span): string | undefined {
  return stringAt(item, "call_id") ?? stringAt(item, "callId");
}

/** As sets name a tool in a namespace. */
function responsesName(item: Span): string | undefined {
  const [namespace, name] = [stringAt(item, "namespace"), stringAt(item, "name")];
  return namespace && name && namespace !== name ? `${namespace}.${name}` : name;
}

function responsesOutput(item: Span): ToolEvent {
  return { id: responsesId(item), tool: responsesName(item), result: shown(member(item, "output")) };
}

function responsesMcpCall(item: Span): ToolEvent {
  const [error, output] = ["error", "output"].map((name) => member(item, name));
  const event = call(stringAt(item, "id"), stringAt(item, "name"), member(item, "arguments"));
  if (error && error.kind !== "null") return { ...event, result: failed(shown(error)) };
  return { ...event, result: output?.kind === "string" ? shown(output) : undefined };
}

function anthropicCall(block: Span): ToolEvent {
  return call(stringAt(block, "id"), stringAt(block, "name"), member(block, "input"));
}

function anthropicResult(block: Span): ToolEvent | undefined {
  const id = stringAt(block, "tool_use_id");
  if (id === undefined) return undefined;
  return { id, tool: undefined, result: failed(shown(member(block, "content")), isTrue(block, "is_error")) };
}

function aiEvent(part: Span, rest: Pick<ToolEvent, "args" | "result">): ToolEvent {
  return { id: stringAt(part, "toolCallId"), tool: stringAt(part, "toolName"), ...rest };
}

function aiArguments(part: Span): string {
  return argumentsText(member(part, "input") ?? member(part, "rawInput") ?? member(part, "args"));
}

function aiResult(part: Span): Result | undefined {
  const output = member(part, "output");
  // A step's part repeats the input and holds the tool's own value. A message's wraps it with its type.
  if (!output || member(part, "input")) {
    return failed(typed(output ?? member(part, "result")), isTrue(part, "isError"));
  }
  const type = stringAt(output, "type") ?? "";
  const value = member(output, "value");
  if (type === "execution-denied") return undefined;
  if (type === "content") return shown(value);
  if (!value || !/^(error-)?(text|json)$/.test(type)) return typed(output);
  return failed(type.endsWith("json") ? jsonBody(compact(value)) : typed(value), type.startsWith("error"));
}

function aiUiPart(part: Span): ToolEvent {
  const state = stringAt(part, "state");
  const output = state === "output-available" ? typed(member(part, "output")) : undefined;
  return {
    id: stringAt(part, "toolCallId"),
    tool: stringAt(part, "toolName") ?? stringAt(part, "type")?.slice("tool-".length),
    args: aiArguments(part),
    result: state === "output-error" ? failed(typed(member(part, "errorText"))) : output,
  };
}

/** A result whose type the transcript kept. */
function typed(value: Span | undefined): MockResponse {
  if (!value) return { text: "" };
  const text = stringOf(value);
  return text === undefined ? jsonBody(compact(value)) : { text };
}

/** A result as the model was shown it: text, or blocks. Blocks that are not all text stay the list they are. */
function shown(content: Span | undefined): Result {
  if (!content || content.kind === "null") return { text: "" };
  const blocks = content.kind === "array" ? content.children : [content];
  const texts = content.kind === "string" ? [stringOf(content)] : blocks.map(blockText);
  return texts.includes(undefined) ? jsonBody(compact(content)) : { text: texts.join("\n"), untyped: true };
}

function blockText(block: Span): string | undefined {
  return /^(input_|output_)?text$/.test(stringAt(block, "type") ?? "") ? stringAt(block, "text") : undefined;
}

function failed(response: Result, isError = true): Result {
  return isError ? { ...response, isError } : response;
}

function isTrue(item: Span, name: string): boolean {
  return member(item, name)?.source === "true";
}
