import type { Reply } from "../generated/types.js";

/** A reply's body or, without one, the text of its MCP content. */
export function textOf({ body, content = [] }: Reply): string {
  return body || content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}
