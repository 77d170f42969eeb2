// Gemini's parts, and the sessions and eval sets of Google's ADK. Python writes their names in snake case.

import { member, type Span, stringAt } from "../../../engine/spans.js";
import {
  call,
  failed,
  field,
  isTrue,
  itemsAt,
  type Log,
  type Result,
  type ToolEvent,
  typed,
} from "../reader.js";

export function gemini(item: Span, log: Log): boolean {
  const isSession = field(item, "appName", "app_name") && member(item, "events");
  if (isSession || field(item, "evalId", "eval_id")) log.nextRun();
  if (member(item, "author") && member(item, "content")) return adkEvent(item, log);

  const uses = itemsAt(item, "toolUses", "tool_uses");
  if (uses.some((use) => stringAt(use, "name"))) {
    log.nextTurn();
    return log.add(
      ...uses.map(callOf),
      ...itemsAt(item, "toolResponses", "tool_responses").map(functionResponse),
    );
  }
  // With a role it is an OpenAI message, whose older `function_call` has `arguments`.
  const asked = member(item, "role") ? undefined : field(item, "functionCall", "function_call");
  if (asked && stringAt(asked, "name") && !member(asked, "arguments")) {
    return field(asked, "partialArgs", "partial_args") || isTrue(asked, "willContinue")
      ? log.unread("a Gemini call whose arguments are streamed in parts")
      : log.add(callOf(asked));
  }
  const answer = field(item, "functionResponse", "function_response");
  return answer?.kind === "object" && log.add(functionResponse(answer));
}

function adkEvent(event: Span, log: Log): boolean {
  // ADK sends a streamed event in parts, and then whole.
  if (isTrue(event, "partial")) return true;
  const content = member(event, "content");
  const paused = field(field(event, "actions"), "requestedToolConfirmations", "requested_tool_confirmations");
  /** Approvals, and the user's later responses to a long-running call, are not results of a tool. */
  function isAside(part: Span): boolean {
    const answer = field(part, "functionResponse", "function_response");
    const name = stringAt(answer ?? field(part, "functionCall", "function_call"), "name");
    if (name?.startsWith("adk_request_")) return true;
    return Boolean(
      answer && (stringAt(event, "author") === "user" || member(paused, stringAt(answer, "id") ?? "")),
    );
  }
  const parts = itemsAt(content, "parts");
  if (parts.length === 0) return false;
  log.nextTurn();
  for (const part of parts) if (!isAside(part)) log.visit(part);
  return log.add();
}

function callOf(asked: Span): ToolEvent {
  return call(stringAt(asked, "id"), stringAt(asked, "name"), member(asked, "args"));
}

/** Gemini has no flag for a failure, so a response that holds only an `error` is taken as one. */
export function functionResponse(answer: Span): ToolEvent & { result: Result } {
  const response = field(answer, "response");
  const isError = response?.children.length === 1 && field(response, "error") !== undefined;
  return {
    id: stringAt(answer, "id"),
    tool: stringAt(answer, "name"),
    result: failed(typed(response), isError),
  };
}
