import { toJsonText } from "../base/json-text.js";
import { fromWasm } from "./crossing.js";
import type { ArgumentPath, ToolDefinition } from "./generated/types.js";
import { wireTools } from "./loader.js";
import { wasm } from "./module.js";

/** Every argument that a condition can name, nested ones too. A recursive type is entered once. */
export function argumentPaths({ inputSchema }: { inputSchema?: object | undefined }): ArgumentPath[] {
  return inputSchema ? fromWasm(() => wasm().argument_paths(toJsonText(inputSchema, "The schema"))) : [];
}

/**
 * One list from OpenAI, Anthropic, Gemini or MCP tool lists or from OpenAPI 3, given as a value, as JSON text
 * or as a file's bytes. Throws `MockSetError` for anything else.
 */
export function readToolDefinitions(input: unknown): ToolDefinition[] {
  return fromWasm(() => wasm().read_definitions(...wireTools(input)));
}
