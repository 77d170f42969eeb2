import type { Mocks } from "../../../api/types.js";
import { isValidationError } from "../../../features/functions/returned.js";
import { sessionOf } from "../../../session/session.js";
import { journalRefusal } from "../refusals.js";

/** The part of a finished step that the observer reads. */
export interface ObservedStep {
  readonly toolCalls: readonly {
    readonly payload: { readonly toolCallId: string; readonly toolName: string; readonly args?: unknown };
  }[];
  readonly toolResults: readonly {
    readonly payload: { readonly toolCallId: string; readonly result?: unknown };
  }[];
  readonly content: readonly object[];
}

/**
 * An `onStepFinish` callback that journals the calls Mastra refuses itself: a wrong type, broken JSON or an
 * unknown tool.
 */
export function observeCalls(mocks: Mocks): (step: ObservedStep) => void {
  const session = sessionOf(mocks);
  return (step) => {
    for (const { payload } of step.toolCalls) {
      const { toolCallId: id, toolName: tool, args = "" } = payload;
      const reason = schemaRefusal(step, id) ?? otherRefusal(step, id, tool);
      if (reason) journalRefusal(session, { tool, args, reason, turn: payload, id });
    }
  };
}

/** Mastra gives this as the tool's result. */
function schemaRefusal({ toolResults }: ObservedStep, id: string): string | undefined {
  const result = toolResults.find(({ payload }) => payload.toolCallId === id)?.payload.result;
  return isValidationError(result) && result.message.startsWith("Tool input") ? result.message : undefined;
}

/** These are told from a tool's own error only by their words. */
function otherRefusal({ content }: ObservedStep, id: string, tool: string): string | undefined {
  const parts = content as { toolCallId?: string; output?: { type?: string; value?: unknown } }[];
  const output = parts.findLast((part) => part.toolCallId === id && part.output)?.output;
  const text = output?.type === "error-text" ? String(output.value) : "";
  const isRefusal = ["not found", "received invalid"].some((words) =>
    text.startsWith(`Tool "${tool}" ${words}`),
  );
  return isRefusal ? text : undefined;
}
