// Finds the `layout` with which a set's `json` gives back a real body's bytes.

import type { Layout } from "../../engine/generated/types.js";
import { isContainer, type Span } from "../../engine/spans.js";

const MAX_PART_LENGTH = 16;

/** Nothing when no layout gives `text`. An empty one when it is compact. `span` is `text` as read. */
export function layoutOf(text: string, span: Span): Layout | undefined {
  const [, newline, indent] = /^[[{](\r?\n)([ \t]*)/.exec(text) ?? [];
  const end = text.slice(span.start + span.source.length);
  if (Math.max(end.length, indent?.length ?? 0) > MAX_PART_LENGTH) return undefined;
  const lines = { ...(indent !== undefined && { indent }), ...(newline === "\r\n" && { newline }) };
  const colons = [{}, { colon: indent === undefined ? ": " : ":" }, { colon: " : " }];
  return [{}, { comma: ", " }]
    .flatMap((comma) =>
      colons.map((colon): Layout => ({ ...lines, ...colon, ...comma, ...(end && { end }) })),
    )
    .filter(({ colon = "", comma = "" }) => text.includes(colon) && text.includes(comma))
    .find((layout) => laidOut(span, layout) === text);
}

export function laidOut(
  span: Span,
  { indent, newline = "\n", comma = ",", end = "", ...rest }: Layout,
): string {
  const colon = rest.colon ?? (indent === undefined ? ":" : ": ");
  const lineAt = (depth: number) => (indent === undefined ? "" : newline + indent.repeat(depth));
  function write(value: Span, depth: number): string {
    if (!isContainer(value)) return value.source;
    const [open, close] = value.kind === "object" ? "{}" : "[]";
    const inner = value.children.map(
      (child) => lineAt(depth + 1) + (child.key ? child.key.source + colon : "") + write(child, depth + 1),
    );
    return open + (inner.length > 0 ? inner.join(comma) + lineAt(depth) : "") + close;
  }
  return write(span, 0) + end;
}
