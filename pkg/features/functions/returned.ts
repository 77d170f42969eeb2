import type { MockResponse } from "../../engine/generated/types.js";
import { jsonResponse } from "./js-values.js";

/** Tests by shape, because libraries and test environments bring `Response` classes of their own. */
export function isFetchResponse(value: unknown): value is Response {
  const { status, ok, arrayBuffer } = Object(value) as Partial<Response>;
  return typeof status === "number" && typeof ok === "boolean" && typeof arrayBuffer === "function";
}

/** The message of a failure that a tool returned and did not throw. Only forms that always mean failure are recognised. */
export function failureIn(value: unknown): string | undefined {
  if (isFetchResponse(value)) {
    if (value.type === "error") return "A network error";
    return value.status >= 400 ? `HTTP ${value.status} ${value.statusText ?? ""}`.trim() : undefined;
  }
  if (isValidationError(value)) return value.message;
  const { isError, status, tool_call_id: callId, content } = Object(value) as Record<string, unknown>;
  // An MCP result, or a LangChain ToolMessage.
  if (isError !== true && !(status === "error" && callId !== undefined)) return undefined;
  const texts = [content].flat().map((block) => Object(block).text ?? block);
  return texts.filter((text) => typeof text === "string").join("\n") || "The tool failed.";
}

/** What Mastra gives in place of a result when a tool's schema refuses its input or its output. */
export function isValidationError(value: unknown): value is { message: string } {
  const { error, message, validationErrors } = Object(value) as Record<string, unknown>;
  return error === true && typeof message === "string" && validationErrors !== undefined;
}

/** LangGraph's `interrupt()` and its like stop a tool by throwing. */
export function isPause(thrown: unknown): boolean {
  return Object(thrown).is_bubble_up === true;
}

/** A LangChain ToolMessage or a LangGraph Command, which the framework takes as it is. */
export function isDirectOutput(value: unknown): boolean {
  return Object(value).lc_direct_tool_output === true;
}

/**
 * A result as a set would script it. Undefined for a result that would replay as something else, which is then not
 * recorded.
 */
export function asResponse(
  result: unknown,
  scripted = (value: unknown): unknown => value,
): MockResponse | undefined {
  try {
    const value = scripted(result);
    if (typeof value === "string") return { text: value };
    return isFetchResponse(value) || isDirectOutput(value) ? undefined : jsonResponse(value);
  } catch {
    return undefined;
  }
}
