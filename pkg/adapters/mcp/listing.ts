import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import type { ToolDefinition } from "../../engine/generated/types.js";
import type { Session } from "../../session/session.js";
import type { McpOptions } from "./options.js";

type Listed = Pick<ToolDefinition, "name"> & Partial<ToolDefinition>;

/** The definitions or, without any, the tools that the sets and policies name. */
export function offeredTools(session: Session): readonly Listed[] {
  const definitions = session.definitions();
  return definitions.length > 0 ? definitions : session.engine.tools();
}

export function toMcpTool(tool: Listed): Tool {
  const outputSchema = structuredSchema(tool);
  return {
    name: tool.name,
    ...(tool.description !== undefined && { description: tool.description }),
    inputSchema: objectSchema(tool.inputSchema ?? { properties: {}, additionalProperties: true }),
    ...(outputSchema && { outputSchema: objectSchema(outputSchema) }),
    ...(tool.readOnly && { annotations: { readOnlyHint: true } }),
  };
}

/** MCP's structured results are objects, so a schema of anything else cannot be offered. */
export function structuredSchema(tool: Listed | undefined): ToolDefinition["outputSchema"] {
  return tool?.outputSchema?.type === "object" ? tool.outputSchema : undefined;
}

/** Clients refuse the whole list if one schema lacks this type, or has `true` or `false` for a property. */
function objectSchema(schema: Record<string, unknown>): Tool["inputSchema"] {
  const spelledOut = ([name, inner]: [string, unknown]) => [name, inner === true ? {} : inner || { not: {} }];
  const properties =
    schema.properties && Object.fromEntries(Object.entries(schema.properties).map(spelledOut));
  return { ...schema, type: "object", ...(properties && { properties }) };
}

export function warnOfMissingSchemas(session: Session, { onWarning = console.warn }: McpOptions): void {
  const bare = offeredTools(session).filter(({ inputSchema }) => !inputSchema);
  if (bare.length === 0) return;
  onWarning(
    `toolmock: no input schema for ${namesOf(bare)}. A model is not told the arguments, and calls are not checked. ` +
      'Give tool definitions: --tools FILE, or the "tools" option.',
  );
}

const MOST_NAMED = 20;

export function namesOf(tools: readonly Listed[]): string {
  const names = tools.slice(0, MOST_NAMED).map(({ name }) => JSON.stringify(name));
  return names.join(", ") + (tools.length > MOST_NAMED ? ` and ${tools.length - MOST_NAMED} more` : "");
}
