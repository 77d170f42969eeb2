import { readToolDefinitions, type ToolDefinition } from "toolmock";
import { messageOf } from "../../base/attempt.js";

export interface AgentTools {
  definitions: ToolDefinition[];
  /** Why some definitions could not be read. */
  faults: string[];
  /** For an editor's `tools`. A lone source goes as it came, which keeps its numbers exact. */
  source: unknown;
}

/** Of two tools with one name, the first source's counts. */
export function readAgentTools(...sources: unknown[]): AgentTools {
  const faults: string[] = [];
  const byName = new Map<string, ToolDefinition>();
  const readable = sources.filter((source) => {
    try {
      for (const tool of readToolDefinitions(source)) if (!byName.has(tool.name)) byName.set(tool.name, tool);
      return true;
    } catch (error) {
      faults.push(messageOf(error));
      return false;
    }
  });
  const definitions = [...byName.values()];
  return { definitions, faults, source: readable.length > 1 ? definitions : readable[0] };
}
