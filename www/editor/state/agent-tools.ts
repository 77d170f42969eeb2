import { readToolDefinitions, type ToolDefinition } from "toolmock";
import { messageOf } from "../../base/attempt.js";

export interface AgentTools {
  definitions: readonly ToolDefinition[];
  /** Why some definitions could not be read. */
  faults: readonly string[];
  /**
   * What the engine is given. A lone document goes as it came: that keeps its numbers exact, and the definitions
   * made from a large one repeat its shared schemas many times over.
   */
  source: unknown;
}

export const NO_TOOLS: AgentTools = { definitions: [], faults: [], source: undefined };

/** Of two tools with one name, the first source's counts. */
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
