import type { Mocks } from "../../../api/types.js";
import { isValidationError } from "../../../features/functions/returned.js";
import { sessionOf } from "../../../session/session.js";
import { noteProviderCall } from "../provider-tools.js";
import { journalRefusal } from "../refusals.js";
import { noteFinishedCall } from "../unwrapped.js";

/** The part of a finished step that the observer reads. */
export interface ObservedStep {
  readonly toolCalls: readonly {
    readonly payload: {
      readonly toolCallId: string;
      readonly toolName: string;
      readonly args?: unknown;
      readonly providerExecuted?: boolean | undefined;
    };
  }[];
  readonly toolResults: readonly {
    readonly payload: { readonly toolCallId: string; readonly result?: unknown };
  }[];
  readonly content: readonly object[];
}

/**
 * An `onStepFinish` callback that journals the calls Mastra refuses itself: a wrong type, broken JSON or an
 * unknown tool. It also makes `verify()` fail if a mocked tool ran for real.
 */
export function observeCalls(mocks: Mocks): (step: ObservedStep) => void {
  const session = sessionOf(mocks);
  return (step) => {
    for (const { payload } of step.toolCalls) {
      const { toolCallId: id, toolName: tool, args = "" } = payload;
      const reason = schemaRefusal(step, id) ?? otherRefusal(step, id, tool);
      if (reason) journalRefusal(session, { tool, args, reason, turn: payload, id });
      if (payload.providerExecuted) noteProviderCall(session, tool);
      else if (!reason && outputOf(step, id)) noteFinishedCall(session, tool, id, payload);
    }
  };
}

/** When a schema refuses the input, Mastra gives the reason as the tool's result. */
function schemaRefusal({ toolResults }: ObservedStep, id: string): string | undefined {
  const result = toolResults.find(({ payload }) => payload.toolCallId === id)?.payload.result;
  return isValidationError(result) && result.message.startsWith("Tool input") ? result.message : undefined;
}

/** What the model is told of a call, whether that is a result or an error. */
function outputOf({ content }: ObservedStep, id: string): { type?: string; value?: unknown } | undefined {
  const parts = content as { toolCallId?: string; output?: object }[];
  return parts.findLast((part) => part.toolCallId === id && part.output)?.output;
}

/** Only its wording tells a refusal for an unknown tool or broken JSON from a tool's own error. */
function otherRefusal(step: ObservedStep, id: string, tool: string): string | undefined {
  const output = outputOf(step, id);
  const text = output?.type === "error-text" ? String(output.value) : "";
  const isRefusal = ["not found", "received invalid"].some((words) =>
    text.startsWith(`Tool "${tool}" ${words}`),
  );
  return isRefusal ? text : undefined;
}
