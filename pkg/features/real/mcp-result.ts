import type { MockResponse } from "../../engine/generated/types.js";
import { jsonBody } from "./bodies.js";

/** A real `tools/call` result as a set would script it. `content` is there only where the body cannot stand for it. */
export function scriptedMcpResult(result: Record<string, unknown>): MockResponse {
  const blocks = (Array.isArray(result.content) ? result.content : []) as NonNullable<
    MockResponse["content"]
  >;
  const text = blocks.flatMap((block) => (block?.type === "text" ? String(block.text) : [])).join("\n");
  const structured =
    result.structuredContent === undefined ? undefined : JSON.stringify(result.structuredContent);
  const body =
    structured === undefined ? { text } : jsonBody(isSpellingOf(text, structured) ? text : structured);
  const isPlain =
    JSON.stringify(blocks.map((block) => Object.keys(block ?? {}).sort())) === '[["text","type"]]';
  return {
    ...body,
    ...(!(isPlain && body.text === text) && { content: blocks }),
    ...(result.isError === true && { isError: true }),
  };
}

function isSpellingOf(text: string, json: string): boolean {
  try {
    return JSON.stringify(JSON.parse(text)) === json;
  } catch {
    return false;
  }
}
