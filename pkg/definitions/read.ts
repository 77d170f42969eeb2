import { fromWasm } from "../engine/crossing.js";
import { wireTools } from "../engine/loader.js";
import { wasm } from "../engine/module.js";
import type { ToolDefinition } from "../generated/types.js";

/**
 * One list from OpenAI, Anthropic, Gemini or MCP tool lists or from OpenAPI 3, given as a value, as JSON text
 * or as a file's bytes. Throws `MockSetError` for anything else.
 */
export function readToolDefinitions(input: unknown): ToolDefinition[] {
  return fromWasm(() => wasm().read_definitions(...wireTools(input)));
}
