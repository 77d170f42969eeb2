import type { Reply } from "../engine/generated/types.js";

/** A `malformed` fault's payload: the first half, then a replacement character. It never parses as JSON. */
export function corrupt(body: string): string {
  const half = body.slice(0, Math.floor(body.length / 2)).replace(/[\uD800-\uDBFF]$/, "");
  return `${half}\uFFFD`;
}

/** A reply's body or, without one, the text of its MCP content. */
export function textOf({ body, content = [] }: Reply): string {
  return body || content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}
