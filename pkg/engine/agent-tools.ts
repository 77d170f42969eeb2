// Reads the tools that an agent already has, by their shape, so that no framework is imported.

import { pointerTo } from "../base/pointer.js";
import { MockSetError } from "./mock-set-error.js";

type Members = Record<PropertyKey, unknown>;

/** The part of Standard Schema that gives JSON Schema. */
interface StandardSchema {
  vendor: string;
  jsonSchema?: { input(options: object): unknown };
}

const AI_SCHEMA = Symbol.for("vercel.ai.schema");

/**
 * The input schema of a LangChain tool that takes plain text. The tool's own schema is in Zod 3, which gives no JSON
 * Schema.
 */
const TEXT_INPUT = { type: "object", properties: { input: { type: "string" } } };

/**
 * Plain definitions from an object of AI SDK or Mastra tools, or from a list of LangChain or OpenAI Agents tools.
 * Undefined for any other value. Throws `MockSetError` for a schema that gives no JSON Schema.
 */
export function agentToolDefinitions(tools: unknown): object[] | undefined {
  if (Array.isArray(tools)) return tools.some(isListedTool) ? tools.flatMap(fromList) : undefined;
  if (Object.prototype.toString.call(tools) !== "[object Object]" || isListedTool(tools)) return undefined;
  const entries = Object.entries(tools as Record<string, Members>);
  if (!entries.some(([, tool]) => isKeyedTool(tool))) return undefined;
  return entries.map(([name, tool]) => definition(name, Object(tool), tool?.["inputSchema"], name));
}

function isListedTool(tool: unknown): boolean {
  const { invoke, type } = Object(tool) as Members;
  return typeof invoke === "function" || type === "hosted_tool";
}

function isKeyedTool(tool: unknown): boolean {
  const { execute, inputSchema } = Object(tool) as Members;
  return typeof execute === "function" || typeof inputSchema === "function" || isLiveSchema(inputSchema);
}

function isLiveSchema(schema: unknown): boolean {
  return "~standard" in Object(schema) || AI_SCHEMA in Object(schema);
}

function fromList(tool: Members, index: number): object[] {
  const { name, schema, parameters, invoke, type } = Object(tool) as Members;
  // A tool that runs at the model's provider never reaches the mocks. Any other entry may be a plain definition.
  if (typeof invoke !== "function" && schema === undefined) {
    return type === undefined || type === "function" ? [tool] : [];
  }
  const namespace = Object.getOwnPropertySymbols(tool).find(
    (key) => key.description === "functionToolNamespace",
  );
  const qualified = namespace ? `${tool[namespace]}.${name}` : name;
  return [definition(qualified, tool, takesText(schema) ? TEXT_INPUT : (schema ?? parameters), index)];
}

function takesText(schema: unknown): boolean {
  const fields = Object.keys(Object(schema)._def?.schema?.shape ?? {});
  return fields.join() === "input" && !standardOf(schema)?.jsonSchema;
}

function definition(name: unknown, tool: Members, inputSchema: unknown, key: string | number): object {
  const { description, outputSchema } = tool;
  const read = (schema: unknown, side: string) => {
    try {
      return toJsonSchema(schema);
    } catch (cause) {
      throw unreadable(`The ${side} schema of ${JSON.stringify(name)}`, key, cause);
    }
  };
  return {
    name,
    kind: "function",
    description: typeof description === "string" ? description : undefined,
    inputSchema: read(inputSchema, "input"),
    outputSchema: read(outputSchema, "output"),
  };
}

/**
 * The JSON Schema of a schema's input, before defaults and transforms. A model's arguments and a tool's result both
 * have that form.
 */
function toJsonSchema(schema: unknown): unknown {
  const standard = standardOf(schema);
  if (standard) {
    if (!standard.jsonSchema) throw new Error(`this ${standard.vendor} schema cannot convert itself`);
    // Zod would otherwise throw for a date, which JSON Schema has no type for.
    return standard.jsonSchema.input({ target: "draft-07", libraryOptions: { unrepresentable: "any" } });
  }
  // The AI SDK takes a function that makes the schema.
  if (typeof schema === "function") return toJsonSchema(schema());
  const plain: unknown = AI_SCHEMA in Object(schema) ? (schema as Members)["jsonSchema"] : schema;
  if (typeof Object(plain).then === "function") throw new Error("it is a promise");
  return plain ?? undefined;
}

function standardOf(schema: unknown): StandardSchema | undefined {
  return Object(schema)["~standard"];
}

function unreadable(subject: string, key: string | number, cause: unknown): MockSetError {
  const message = `${subject} gives no JSON Schema: ${(cause as Error)?.message ?? cause}`;
  const help =
    "Use Zod 4.2 or later, or another Standard Schema with JSON Schema, or pass plain definitions.";
  const pointer = pointerTo("tools", key);
  return new MockSetError(`${message}. ${help}`, [
    { severity: "error", code: "bad-value", message, help, setIndex: -1, pointer },
  ]);
}
