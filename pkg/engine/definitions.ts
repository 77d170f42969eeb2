import { deepFreeze } from "../base/objects.js";
import type { ArgumentPath, ToolDefinition } from "./generated/types.js";
import type { SharedSchemas } from "./generated/wasm/toolmock.js";
import { isUsersText, toolsBytes } from "./loader.js";
import { wasm } from "./module.js";
import { callEngine } from "./refusal.js";
import { type KnownComponents, parseSchema, SCHEMA_FIELDS, schemaParts } from "./shared-schemas.js";

/** A definition with the extra part that only a starter set needs. */
export interface FullDefinition extends ToolDefinition {
  /** An OpenAPI operation's error response: its `status`, `outputSchema` and `examples`. */
  failure?: ToolDefinition | undefined;
}

/** A definition as the wasm gives it, in which schemas and examples are still JSON text. */
interface EngineDefinition {
  definition: ToolDefinition;
  failure?: EngineDefinition | undefined;
  sharedByInput?: SharedSchemas;
  sharedByOutput?: SharedSchemas;
}

/**
 * Every argument that a condition can name, nested ones too. A recursive type is entered once.
 * With `mostSteps`, only the paths of up to that many steps are listed, which is much quicker for a large schema.
 */
export function argumentPaths(
  { inputSchema }: { inputSchema?: object | undefined },
  mostSteps?: number,
): ArgumentPath[] {
  if (!inputSchema) return [];
  const { text, shared = wasm() } = schemaParts(inputSchema);
  const paths = callEngine<ArgumentPath[]>(() => shared.argument_paths(text, mostSteps));
  for (const path of paths) {
    if (path.enum) path.enum = path.enum.map((json) => JSON.parse(json as string));
    if (path.default !== undefined) path.default = JSON.parse(path.default as string);
  }
  return paths;
}

/**
 * One list from OpenAI, Anthropic, Gemini, Bedrock or MCP tool lists or from OpenAPI 3, given as a value, as JSON text
 * or as a file's bytes. Throws `MockSetError` for anything else.
 */
export function readToolDefinitions(input: unknown): ToolDefinition[] {
  return readFullDefinitions(input).map(({ failure: _failure, ...definition }) => definition);
}

export function readFullDefinitions(input: unknown): FullDefinition[] {
  const list = callEngine<EngineDefinition[]>(() =>
    wasm().read_definitions(toolsBytes(input), isUsersText(input)),
  );
  const known: KnownComponents = new Map();
  return list.map((definition) => parsed(definition, known));
}

/** One definition from the wasm, frozen apart from any `$defs` that are shared. */
export function frozenDefinition(given: EngineDefinition): ToolDefinition {
  const { failure: _failure, ...definition } = parsed({ ...given, failure: undefined }, new Map());
  for (const part of Object.values(definition)) {
    if (typeof part !== "object") continue;
    // Reading descriptors does not run the getter that would build shared `$defs`.
    for (const { value } of Object.values(Object.getOwnPropertyDescriptors(part))) deepFreeze(value);
    Object.freeze(part);
  }
  return Object.freeze(definition);
}

function parsed(given: EngineDefinition, known: KnownComponents): FullDefinition {
  const { sharedByInput, sharedByOutput, failure, definition } = given;
  for (const field of SCHEMA_FIELDS) {
    const shared = field === "inputSchema" ? sharedByInput : sharedByOutput;
    if (definition[field])
      definition[field] = parseSchema(definition[field] as unknown as string, shared, known);
  }
  for (const field of ["mcp", "examples"] as const)
    if (definition[field]) definition[field] = JSON.parse(definition[field] as unknown as string);
  return { ...definition, failure: failure && parsed(failure, known) };
}
