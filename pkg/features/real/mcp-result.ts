// A real MCP server's answers, as a set would script them.

import { unlessItThrows } from "../../base/errors.js";
import type { MockResponse, ToolDefinition } from "../../engine/generated/types.js";
import { jsonBody } from "../../http/bodies.js";

type Fields = Record<string, unknown>;
/** Gives the JSON that a value was parsed from, where that is known. It keeps big numbers whole. */
type TextAsSent = (value: unknown) => string | undefined;

const SERVER_INFO = "io.modelcontextprotocol/serverInfo";

/** Whether this is one of the two MCP methods that sets answer as if they were tools. Both only read. */
export function isMcpRead(name: unknown): boolean {
  return name === "resources/read" || name === "prompts/get";
}

/** Nothing for a result that only asks the client for input or names a task, since no replay could follow it up. */
export function scriptedMcpAnswer(
  method: string,
  answer: { result: Fields } | { error: Fields & { code: number; message: string } },
  definition: ToolDefinition | undefined,
  textAsSent: TextAsSent,
): MockResponse | undefined {
  if ("error" in answer) {
    const { code, message, data, ...others } = answer.error;
    return { rpcError: { code, message, ...(data !== undefined && { data }) }, ...otherFields(others) };
  }
  const { resultType = "complete", task, content } = answer.result;
  if (resultType !== "complete" || (task && !content)) return undefined;
  if (isMcpRead(method)) return jsonBody(JSON.stringify(withoutEnvelope(answer.result)));
  const { structured, ...response } = scriptedMcpResult(answer.result, textAsSent);
  // A tool with an output schema sends its successes as structured content anyway.
  const goesWithoutSaying = definition?.outputSchema?.type === "object" && !response.isError;
  return { ...response, ...(structured && !goesWithoutSaying && { structured }) };
}

/** A `tools/call` result. `content` is there only where the body cannot stand for it. */
export function scriptedMcpResult(result: Fields, textAsSent?: TextAsSent): MockResponse {
  const { content, structuredContent, ...others } = withoutEnvelope(result);
  const blocks = (Array.isArray(content) ? content : []) as NonNullable<MockResponse["content"]>;
  const text = blocks.flatMap((block) => (block?.type === "text" ? String(block.text) : [])).join("\n");
  const structured = JSON.stringify(structuredContent) as string | undefined;
  const body =
    structured === undefined
      ? { text }
      : jsonBody(isSpellingOf(text, structured) ? text : (textAsSent?.(structuredContent) ?? structured));
  const isPlain =
    JSON.stringify(blocks.map((block) => Object.keys(block ?? {}).sort())) === '[["text","type"]]';
  const isError = others.isError === true;
  if (isError) delete others.isError;
  return {
    ...body,
    ...(!(isPlain && body.text === text) && { content: blocks }),
    ...(isError && { isError }),
    ...(structured !== undefined && { structured: true }),
    ...otherFields(others),
  };
}

/** From 2026-07-28 every result has these two. The mock server adds its own, for the clients that expect them. */
function withoutEnvelope({ resultType: _type, ...result }: Fields): Fields {
  const { [SERVER_INFO]: serverInfo, ...meta } = Object(result._meta) as Fields;
  if (serverInfo === undefined) return result;
  if (Object.keys(meta).length > 0) return { ...result, _meta: meta };
  delete result._meta;
  return result;
}

function otherFields(fields: Fields): Pick<MockResponse, "mcp"> {
  return Object.values(fields).some((value) => value !== undefined) ? { mcp: fields } : {};
}

function isSpellingOf(text: string, json: string): boolean {
  return unlessItThrows(() => JSON.stringify(JSON.parse(text))) === json;
}
