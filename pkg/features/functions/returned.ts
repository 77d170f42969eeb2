/** Of any fetch: libraries and test environments bring classes of their own. */
export function isFetchResponse(value: unknown): value is Response {
  const { status, ok, arrayBuffer } = Object(value) as Partial<Response>;
  return typeof status === "number" && typeof ok === "boolean" && typeof arrayBuffer === "function";
}

/** The message of a failure that a tool returned in place of throwing it, in a form that means nothing else. */
export function failureIn(value: unknown): string | undefined {
  if (isFetchResponse(value)) {
    if (value.type === "error") return "A network error";
    return value.status >= 400 ? `HTTP ${value.status} ${value.statusText ?? ""}`.trim() : undefined;
  }
  const { isError, status, tool_call_id: callId, content } = Object(value) as Record<string, unknown>;
  // An MCP result, or a LangChain ToolMessage.
  if (isError !== true && !(status === "error" && callId !== undefined)) return undefined;
  const texts = [content].flat().map((block) => Object(block).text ?? block);
  return texts.filter((text) => typeof text === "string").join("\n") || "The tool failed.";
}
