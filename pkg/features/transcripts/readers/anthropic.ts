// Anthropic's content blocks and stream events.

import { compact, member, type Span, stringAt } from "../../../engine/spans.js";
import { call, failed, isTrue, type Log, shown } from "../reader.js";

export function anthropic(item: Span, log: Log): boolean {
  switch (stringAt(item, "type")) {
    case "tool_use":
    case "mcp_tool_use": {
      const event = call(stringAt(item, "id"), stringAt(item, "name"), member(item, "input"));
      return event.tool !== undefined && log.add({ ...event, server: stringAt(item, "server_name") });
    }
    case "tool_result":
    case "mcp_tool_result": {
      const id = stringAt(item, "tool_use_id");
      const result = failed(shown(member(item, "content")), isTrue(item, "is_error"));
      return id !== undefined && log.add({ id, tool: undefined, result });
    }
    case "content_block_start":
      return startBlock(member(item, "index")?.source, member(item, "content_block"), log);
    case "content_block_delta": {
      const args = stringAt(member(item, "delta"), "partial_json");
      return log.streams.add(member(item, "index")?.source, { args });
    }
    default:
      return false;
  }
}

function startBlock(place: string | undefined, block: Span | undefined, log: Log): boolean {
  log.streams.close(place);
  const [tool, input] = [stringAt(block, "name"), member(block, "input")];
  if (!tool || !/^(mcp_)?tool_use$/.test(stringAt(block, "type") ?? "")) return false;
  const args = input?.children.length ? compact(input) : "";
  return log.streams.add(place, { id: stringAt(block, "id"), tool, args });
}
