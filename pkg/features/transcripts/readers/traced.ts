// What the readers of traces share.

import { member, readSpans, type Span, stringAt, stringOf } from "../../../engine/spans.js";
import { type Result, typed } from "../reader.js";
import { functionResponse } from "./gemini.js";
import { toolMessageIn } from "./langchain.js";

/** A trace holds most values as JSON inside a string. */
export function unquoted(value: Span | undefined): Span | undefined {
  const text = stringOf(value) ?? "";
  return (/^\s*["[{]/.test(text) && readSpans(text)) || value;
}

/** The tool that a span's name stands for. Undefined for the extra span with which ADK merges parallel calls. */
export function tracedTool(name = ""): string | undefined {
  const tool = name.replace(/^execute_tool /, "");
  return tool.startsWith("(merged") ? undefined : tool;
}

/** What a traced tool returned. Tracers of LangChain and ADK log the message that was made of it, with the call's id. */
export function tracedResult(tool: string, output: Span): { result: Result; id?: string | undefined } {
  const value = unquoted(output);
  const message = toolMessageIn(value);
  if (message) return message;
  if (value && stringAt(value, "name") === tool && member(value, "response")) return functionResponse(value);
  const text = stringOf(value) ?? stringOf(output);
  return { result: text === undefined ? typed(output) : { text, untyped: true } };
}
