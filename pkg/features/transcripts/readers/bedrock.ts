// The content blocks and stream events of Amazon Bedrock's Converse API.

import { compact, member, type Span, stringAt } from "../../../engine/spans.js";
import { jsonBody } from "../../../http/bodies.js";
import { call, failed, field, itemsAt, type Log, type Result } from "../reader.js";

export function bedrock(item: Span, log: Log): boolean {
  const streamed = field(member(item, "start") ?? member(item, "delta"), "toolUse");
  if (streamed) {
    const place = member(item, "contentBlockIndex")?.source;
    const [id, tool, args] = ["toolUseId", "name", "input"].map((name) => stringAt(streamed, name));
    if (!isProviders(streamed)) return log.streams.add(place, { id, tool, args });
    log.streams.close(place);
    return true;
  }
  const [use, answer] = [field(item, "toolUse"), field(item, "toolResult")];
  const id = stringAt(use ?? answer, "toolUseId");
  if (id === undefined) return false;
  if (use)
    return log.add({
      ...call(id, stringAt(use, "name"), member(use, "input")),
      isProviders: isProviders(use),
    });
  const result = failed(resultOfBlocks(itemsAt(answer, "content")), stringAt(answer, "status") === "error");
  return log.add({ id, tool: undefined, result });
}

function isProviders(use: Span): boolean {
  return stringAt(use, "type") === "server_tool_use";
}

/** A result with one `json` block is that block's JSON. A result whose blocks are not all text stays a list of blocks. */
export function resultOfBlocks(blocks: Span[]): Result {
  const json = blocks.length === 1 && field(blocks[0], "json");
  if (json) return jsonBody(compact(json));
  const texts = blocks.map((block) => stringAt(block, "text"));
  if (texts.includes(undefined)) return jsonBody(`[${blocks.map(compact).join(",")}]`);
  return { text: texts.join("\n"), untyped: true };
}
