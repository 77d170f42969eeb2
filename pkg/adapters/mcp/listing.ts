// What the mock server offers: its tools, resources and prompts.

import { printNote } from "../../base/terminal.js";
import type { McpServerDescription, ToolDefinition } from "../../engine/generated/types.js";
import { isMcpRead } from "../../features/real/mcp-result.js";
import type { Session } from "../../session/session.js";
import type { McpOptions } from "./options.js";
import type { Fields } from "./rpc.js";

type Listed = Pick<ToolDefinition, "name"> & Partial<ToolDefinition>;

/** For each method that lists something other than tools: the list's name, and the field that names an item. */
export const LISTS = {
  "resources/list": ["resources", "uri"],
  "resources/templates/list": ["resourceTemplates", "uriTemplate"],
  "prompts/list": ["prompts", "name"],
} as const;

/** The descriptions as one. Their lists are joined, and the earlier one wins where two disagree. */
export function joinDescriptions(descriptions: readonly McpServerDescription[]): McpServerDescription {
  const joined: Fields = Object.assign({}, ...descriptions.toReversed());
  for (const [list, key] of Object.values(LISTS)) {
    if (!joined[list]) continue;
    const items = new Map<unknown, Fields>();
    for (const item of descriptions.flatMap((description): readonly Fields[] => description[list] ?? []))
      if (!items.has(item[key])) items.set(item[key], item);
    joined[list] = [...items.values()];
  }
  return joined;
}

/** What the sets that are now tried say under `mcp`. */
export function describedServer(session: Session): McpServerDescription {
  return joinDescriptions(session.engine.mcpDescriptions());
}

/** The tools that the server lists: those in `names`, or else the defined ones, or else those that sets and policies name. */
export function offeredTools(session: Session, names: McpOptions["tools"]): readonly Listed[] {
  const named = session.engine.tools().filter(({ name }) => !isMcpRead(name));
  const withDefinition = ({ name }: Listed) => session.definition(name) ?? { name };
  if (names) return Array.from(new Set(names), (name) => withDefinition({ name }));
  // HTTP routes belong to another service. Mocks that hold nothing else are meant to be served as MCP tools.
  const notHttp = named.filter(({ kind }) => kind !== "http");
  const own = notHttp.some(({ mocked, defined }) => mocked || defined) ? notHttp : named;
  const defined = own.filter((tool) => tool.defined);
  return (defined.length > 0 ? defined : own).map(withDefinition);
}

/** A definition that came from an MCP server goes out as it came, unless the client would refuse it. */
export function toMcpTool(tool: Listed, isModern: boolean): Fields {
  const {
    inputSchema = tool.inputSchema ?? { properties: {}, additionalProperties: true },
    outputSchema = tool.outputSchema,
    ...others
  } = tool.mcp ?? {};
  return {
    name: tool.name,
    ...(tool.description !== undefined && { description: tool.description }),
    inputSchema: isModern
      ? { ...(inputSchema as Fields), type: "object" }
      : legacySchema(inputSchema as Fields),
    ...(structuredSchema(tool, isModern) && {
      outputSchema: isModern ? outputSchema : legacySchema(outputSchema as Fields),
    }),
    ...(tool.readOnly && { annotations: { readOnlyHint: true } }),
    ...others,
  };
}

/** Before 2026-07-28 structured results are objects, so a schema of anything else cannot be offered. */
export function structuredSchema(
  tool: Listed | undefined,
  isModern: boolean,
): ToolDefinition["outputSchema"] {
  const isCarried = tool?.outputSchema?.type === "object" || (isModern && tool?.kind === "mcp");
  return isCarried ? tool?.outputSchema : undefined;
}

/** Older clients refuse the whole list if one schema lacks this type, or has `true` or `false` for a property. */
function legacySchema(schema: Fields): Fields {
  const spelledOut = ([name, inner]: [string, unknown]) => [name, inner === true ? {} : inner || { not: {} }];
  const properties = Object.fromEntries(Object.entries(schema.properties ?? {}).map(spelledOut));
  return { ...schema, type: "object", ...(schema.properties !== undefined && { properties }) };
}

export function warnOfMissingSchemas(session: Session, { tools, onWarning = printNote }: McpOptions): void {
  const bare = offeredTools(session, tools).filter(({ inputSchema }) => !inputSchema);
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
