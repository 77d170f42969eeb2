// The AI SDK's steps, model messages, UI messages and streams. Before version 5 it wrote `args` and `result`.

import { compact, member, type Span, stringAt } from "../../../engine/spans.js";
import { jsonBody } from "../../../http/bodies.js";
import {
  argumentsText,
  failed,
  field,
  isTrue,
  itemsAt,
  type Log,
  type Result,
  shown,
  type ToolEvent,
  typed,
} from "../reader.js";

const SENT_INPUT = "ai-sdk-tool-call-input-schema-input";

export function aiSdk(item: Span, log: Log): boolean {
  const stepContent = member(item, "finishReason") && member(item, "content");
  // Mastra's steps and messages wrap each result as a message does, although they repeat its input as a step does.
  const mayBeMastras = member(item, "stepType") !== undefined || stringAt(item, "role") === "tool";
  const parts = mayBeMastras ? itemsAt(item, "content") : [];
  if (parts.some((one) => stringAt(one, "type") === "tool-result"))
    return parts.every((one) => readPart(one, log, true) || log.visit(one));
  // A step repeats its content in the request and response that it carries.
  return stepContent ? log.visit(stepContent) : readPart(item, log, !member(item, "input"));
}

/** `isWrapped` says that a result is not the tool's own value, but that value with its type. */
function readPart(item: Span, log: Log, isWrapped: boolean): boolean {
  const type = stringAt(item, "type") ?? "";
  // A request for approval repeats the call.
  if (type === "tool-approval-request" || type === "tool-approval-response") return true;
  const isUiPart = /^(tool-|dynamic-tool$)/.test(type) && member(item, "toolCallId") && member(item, "state");
  const said = isUiPart ? uiPart(item, type) : part(item, type, isWrapped);
  const event = { id: stringAt(item, "toolCallId"), tool: stringAt(item, "toolName"), ...said };
  if (!said || !(event.tool || event.result)) return false;
  if (isTrue(item, "preliminary") || (event.args === undefined && !event.result)) return true;
  return log.add({ ...event, isProviders: isTrue(item, "providerExecuted") });
}

/** A call's `input` has been through its schema's defaults. Until it is saved, the part also holds what was sent. */
export function withSentInput(value: unknown): unknown {
  if (typeof value !== "object" || value === null || !("toolCallId" in value)) return value;
  const sent = Object.getOwnPropertySymbols(value).find(({ description }) => description === SENT_INPUT);
  return sent ? { ...value, input: (value as Record<symbol, unknown>)[sent] } : value;
}

function part(item: Span, type: string, isWrapped: boolean): Partial<ToolEvent> | undefined {
  switch (type) {
    case "tool-call":
    case "tool-input-available":
    case "tool-input-error":
      return { args: argumentsOf(item) };
    case "tool-result":
      return { result: resultOf(item, isWrapped) };
    case "tool-output-available":
      return { result: typed(member(item, "output")) };
    case "tool-error":
    case "tool-output-error":
      return { result: failed(typed(field(item, "error", "errorText"))) };
    default:
      return undefined;
  }
}

function argumentsOf(item: Span): string {
  return argumentsText(member(item, "input") ?? member(item, "rawInput") ?? member(item, "args"));
}

function resultOf(item: Span, isWrapped: boolean): Result | undefined {
  const output = member(item, "output");
  if (!output || !isWrapped) return failed(typed(output ?? member(item, "result")), isTrue(item, "isError"));
  const type = stringAt(output, "type") ?? "";
  const value = member(output, "value");
  if (type === "execution-denied") return undefined;
  if (!value || !/^(content|(error-)?(text|json))$/.test(type)) return typed(output);
  const result =
    type === "content" ? shown(value) : type.endsWith("json") ? jsonBody(compact(value)) : typed(value);
  // The wrapper holds what `toModelOutput` made of the tool's value, so a replay must not apply that again.
  return type.startsWith("error") ? failed(result) : { ...result, js: { shown: true } };
}

function uiPart(item: Span, type: string): Partial<ToolEvent> {
  const state = stringAt(item, "state");
  const output = state === "output-available" ? typed(member(item, "output")) : undefined;
  return {
    tool: stringAt(item, "toolName") ?? type.slice("tool-".length),
    args: argumentsOf(item),
    result: state === "output-error" ? failed(typed(member(item, "errorText"))) : output,
  };
}
