import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";
import type { ContentBlock, Reply, ToolDefinition } from "../../engine/generated/types.js";
import { validate } from "../../schema/validate.js";
import { corrupt, textOf } from "../../session/reply-text.js";
import { parseExactly } from "./exact-json.js";
import { structuredSchema } from "./listing.js";

export type ToolResult = { content: ContentBlock[]; structuredContent?: object; isError?: true };

/** Text always goes, as some clients show a model nothing else. */
export function toResult(reply: Reply, definition: ToolDefinition | undefined): ToolResult {
  if (reply.fault === "malformed") return { content: [{ type: "text", text: corrupt(textOf(reply)) }] };
  // A copy, since an in-memory client gets these very objects.
  const content = reply.content
    ? JSON.parse(JSON.stringify(reply.content))
    : [{ type: "text", text: reply.output }];
  if (reply.isError) return { content, isError: true };
  // A defined tool with no output schema promises only text, and an agent must not come to rely on more.
  const isDue = !definition || structuredSchema(definition) || reply.content;
  const isObject = reply.format === "json" && reply.body.trimStart().startsWith("{");
  return isDue && isObject ? { content, structuredContent: parseExactly(reply.body) } : { content };
}

/** Why a client would refuse the result. Its framework may hide that, so `verify()` has to be told. */
export function refusalOf(result: ToolResult, definition: ToolDefinition | undefined): string | undefined {
  const block = CallToolResultSchema.safeParse(result).error?.issues[0]?.path[1];
  if (block !== undefined) return `block ${String(block)} of its "content" is no valid MCP content block.`;
  const schema = structuredSchema(definition);
  if (!schema || result.isError) return undefined;
  if (!result.structuredContent)
    return "the tool has an output schema, and the response is not a JSON object.";
  const errors = validate(schema, result.structuredContent);
  return errors.length > 0
    ? ["it does not fit the tool's output schema.", ...errors].join("\n  ")
    : undefined;
}
