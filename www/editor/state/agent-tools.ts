import { readToolDefinitions, type ToolDefinition } from "toolmock";
import { messageOf } from "../../base/attempt.js";

export interface AgentTools {
  definitions: readonly ToolDefinition[];
  /** Why some definitions could not be read. */
  faults: readonly string[];
  /**
   * The definitions to pass to the engine. A single source is passed unchanged. That keeps its numbers exact, and
   * avoids copying a large document's shared schemas into every definition.
   */
  source: unknown;
}

export const NO_TOOLS: AgentTools = { definitions: [], faults: [], source: undefined };

/** Merges the definitions of all the sources. If two define the same name, the earlier source wins. */
export function readAgentTools(...sources: unknown[]): AgentTools {
  const faults: string[] = [];
  const byName = new Map<string, ToolDefinition>();
  const contributing = sources.filter((source) => {
    try {
      const { size } = byName;
      for (const tool of readToolDefinitions(source)) if (!byName.has(tool.name)) byName.set(tool.name, tool);
      return byName.size > size;
    } catch (error) {
      faults.push(messageOf(error));
      return false;
    }
  });
  const definitions = [...byName.values()];
  return { definitions, faults, source: contributing.length > 1 ? definitions : contributing[0] };
}
