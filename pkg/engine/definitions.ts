import { toJsonText } from "../base/json-text.js";
import type { ArgumentPath, ToolDefinition } from "./generated/types.js";
import { isUsersText, toolsBytes } from "./loader.js";
import { wasm } from "./module.js";
import { callEngine } from "./refusal.js";

/** Every argument that a condition can name, nested ones too. A recursive type is entered once. */
export function argumentPaths({ inputSchema }: { inputSchema?: object | undefined }): ArgumentPath[] {
  if (!inputSchema) return [];
  const paths = callEngine<ArgumentPath[]>(() =>
    wasm().argument_paths(toJsonText(inputSchema, "The schema")),
  );
  for (const path of paths) if (path.enum) path.enum = path.enum.map((json) => JSON.parse(json as string));
  return paths;
}

/**
 * One list from OpenAI, Anthropic, Gemini or MCP tool lists or from OpenAPI 3, given as a value, as JSON text
 * or as a file's bytes. Throws `MockSetError` for anything else.
 */
export function readToolDefinitions(input: unknown): ToolDefinition[] {
  const list = callEngine<ToolDefinition[]>(() =>
    wasm().read_definitions(toolsBytes(input), isUsersText(input)),
  );
  return list.map(withParsedSchemas);
}

/** The schemas and `mcp` are the user's JSON, which the wasm gives as text. */
export function withParsedSchemas(definition: ToolDefinition): ToolDefinition {
  if (definition.inputSchema)
    definition.inputSchema = JSON.parse(definition.inputSchema as unknown as string);
  if (definition.outputSchema)
    definition.outputSchema = JSON.parse(definition.outputSchema as unknown as string);
  if (definition.mcp) definition.mcp = JSON.parse(definition.mcp as unknown as string);
  return definition;
}
