// Gemini's parts, and the sessions and eval sets of Google's ADK. Python writes their names in snake case.

import { member, type Span, stringAt } from "../../../engine/spans.js";
import { call, failed, field, isTrue, itemsAt, type Log, type ToolEvent, typed } from "../reader.js";

export function gemini(item: Span, log: Log): boolean {
  const isSession = field(item, "appName", "app_name") && member(item, "events");
  if (isSession || field(item, "evalId", "eval_id")) log.nextRun();
  // ADK sends a streamed event in parts, and then whole.
  if (isTrue(item, "partial") && member(item, "author")) return true;

  const uses = itemsAt(item, "toolUses", "tool_uses");
  if (uses.some((use) => stringAt(use, "name"))) {
    log.nextTurn();
    return log.add(...uses.map(callOf), ...itemsAt(item, "toolResponses", "tool_responses").map(resultOf));
  }
  // With a role it is an OpenAI message, whose older `function_call` has `arguments`.
  const asked = member(item, "role") ? undefined : field(item, "functionCall", "function_call");
  if (asked && stringAt(asked, "name") && !member(asked, "arguments")) {
    return field(asked, "partialArgs", "partial_args") || isTrue(asked, "willContinue")
      ? log.unread("a Gemini call whose arguments are streamed in parts")
      : log.add(callOf(asked));
  }
  const answer = field(item, "functionResponse", "function_response");
  return answer?.kind === "object" && log.add(resultOf(answer));
}

function callOf(asked: Span): ToolEvent {
  return call(stringAt(asked, "id"), stringAt(asked, "name"), member(asked, "args"));
}

/** Gemini has no mark for a failure but a response that holds only an `error`. */
function resultOf(answer: Span): ToolEvent {
  const response = field(answer, "response");
  const isError = response?.children.length === 1 && field(response, "error") !== undefined;
  return {
    id: stringAt(answer, "id"),
    tool: stringAt(answer, "name"),
    result: failed(typed(response), isError),
  };
}
