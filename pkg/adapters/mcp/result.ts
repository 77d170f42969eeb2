// Scripted responses as MCP results.

import { isSpecType } from "@modelcontextprotocol/server";
import type { Reply, ToolDefinition } from "../../engine/generated/types.js";
import { headerOf } from "../../http/headers.js";
import { validate } from "../../schema/validate.js";
import { corrupt, textOf } from "../../session/reply-text.js";
import type { Session } from "../../session/session.js";
import { parseExactly } from "./exact-json.js";
import { describedServer, structuredSchema } from "./listing.js";
import type { Fields, Message } from "./rpc.js";

const ANY_BYTES = "application/octet-stream";

/** The result always has `content`, because some clients show a model nothing else. */
export function toToolResult(
  tool: string,
  reply: Reply,
  definition: ToolDefinition | undefined,
  isModern: boolean,
): Fields {
  if (reply.fault === "malformed") return { content: [{ type: "text", text: corrupt(textOf(reply)) }] };
  const { content = [blockOf(tool, reply)], mcp, isError } = reply;
  // The result is copied, because an in-memory client could otherwise change the set's own objects.
  const result = JSON.parse(JSON.stringify({ ...mcp, content, ...(isError && { isError }) })) as Fields;
  if (isStructured(reply, definition, isModern)) result.structuredContent = parseExactly(reply.body);
  return result;
}

function blockOf(tool: string, reply: Reply): Fields {
  if (reply.base64 === undefined) return { type: "text", text: reply.output };
  const mimeType = mediaTypeOf(reply) ?? ANY_BYTES;
  const [type] = mimeType.split("/");
  if (type === "image" || type === "audio") return { type, data: reply.base64, mimeType };
  const uri = `toolmock:${encodeURIComponent(tool)}`;
  return { type: "resource", resource: { uri, mimeType, blob: reply.base64 } };
}

function mediaTypeOf({ headers = {} }: Reply): string | undefined {
  return headerOf(Object.entries(headers), "content-type") as string | undefined;
}

function isStructured(reply: Reply, definition: ToolDefinition | undefined, isModern: boolean): boolean {
  const isObject = reply.body.trimStart().startsWith("{");
  // Before 2026-07-28, clients refuse anything but an object.
  if (reply.format !== "json" || !(isObject || isModern)) return false;
  if (reply.structured !== undefined) return reply.structured;
  if (reply.isError) return false;
  // A defined tool with no output schema promises only text, and an agent must not come to rely on more.
  return Boolean(structuredSchema(definition, isModern) || (isObject && (!definition || reply.content)));
}

/** A body that has `contents` or `messages` is the whole result. Any other is the text of the resource or prompt. */
export function toReadResult(reply: Reply, { method, params }: Message, session: Session): Fields {
  const isResource = method === "resources/read";
  const isCorrupt = reply.fault === "malformed";
  const whole = reply.format === "json" && !isCorrupt ? (parseExactly(reply.body) as Fields | null) : null;
  if (whole && Array.isArray(isResource ? whole.contents : whole.messages)) return whole;
  const text = isCorrupt ? corrupt(reply.body) : reply.body;
  const isBytes = reply.base64 !== undefined && !isCorrupt;
  if (!isResource) {
    const content = isBytes ? blockOf(String(params?.name), reply) : { type: "text", text };
    return { messages: [{ role: "user", content }] };
  }
  const uri = params?.uri;
  const listed = describedServer(session).resources?.find((resource) => resource.uri === uri);
  if (isBytes) {
    const mimeType = mediaTypeOf(reply) ?? listed?.mimeType ?? ANY_BYTES;
    return { contents: [{ uri, mimeType, blob: reply.base64 }] };
  }
  const mimeType = listed?.mimeType ?? (reply.format === "json" ? "application/json" : "text/plain");
  return { contents: [{ uri, mimeType, text }] };
}

/** Why a client would refuse the result. Its framework may hide that, so `verify()` has to be told. */
export function refusalOf(
  { method }: Message,
  result: Fields,
  definition: ToolDefinition | undefined,
  isModern: boolean,
): string | undefined {
  if (method === "resources/read")
    return isSpecType.ReadResourceResult(result) ? undefined : 'its "contents" are no valid MCP resources.';
  if (method === "prompts/get")
    return isSpecType.GetPromptResult(result) ? undefined : 'its "messages" are no valid MCP prompt.';
  const block = (result.content as unknown[]).findIndex((candidate) => !isSpecType.ContentBlock(candidate));
  if (block >= 0) return `block ${block} of its "content" is no valid MCP content block.`;
  const schema = structuredSchema(definition, isModern);
  if (!schema || result.isError) return undefined;
  if (result.structuredContent === undefined)
    return `the tool has an output schema, and the response is not ${isModern ? "JSON" : "a JSON object"}.`;
  const errors = validate(schema, result.structuredContent);
  return errors.length > 0
    ? ["it does not fit the tool's output schema.", ...errors].join("\n  ")
    : undefined;
}
