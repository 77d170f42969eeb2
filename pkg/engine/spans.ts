// JSON read in place. Unlike an outline, each value knows where it stands in the text and repeated keys are
// all there, so a credential can be cut out without touching the bytes around it.

import { wasm } from "./module.js";

export interface Span {
  kind: "object" | "array" | "string" | "number" | "boolean" | "null";
  start: number;
  /** The value as written. */
  source: string;
  /** For a member of an object: its key, and the key as written. */
  name?: string;
  key?: Span;
  children: Span[];
}

/** By a value's first character. Any other starts a number. */
const KINDS: Record<string, Span["kind"]> = {
  "{": "object",
  "[": "array",
  '"': "string",
  t: "boolean",
  f: "boolean",
  n: "null",
};

/** Nothing for text that is not JSON, or that nests too deeply to walk. The engine's scanner does the reading. */
export function readSpans(text: string): Span | undefined {
  const found: { starts: Uint32Array; ends: Uint32Array } | undefined = wasm().json_spans(text);
  if (!found) return undefined;
  const { starts, ends } = found;
  let next = 0;
  // Keys and values come in the order written, so whatever starts before a value's end is inside it.
  function take(): Span {
    const start = starts[next]!;
    const end = ends[next++]!;
    const kind = KINDS[text.charAt(start)] ?? "number";
    const span: Span = { kind, start, source: text.slice(start, end), children: [] };
    while (next < starts.length && starts[next]! < end) {
      const key = kind === "object" ? take() : undefined;
      const child = take();
      if (key) Object.assign(child, { key, name: stringOf(key) });
      span.children.push(child);
    }
    return span;
  }
  return take();
}

export function isContainer(span: Span | undefined): boolean {
  return span?.kind === "object" || span?.kind === "array";
}

/** Of repeated keys the last, as everywhere. */
export function member(span: Span | undefined, name: string): Span | undefined {
  return span?.children.findLast((child) => child.name === name);
}

export function stringOf(span: Span | undefined): string | undefined {
  return span?.kind === "string" ? (JSON.parse(span.source) as string) : undefined;
}

export function stringAt(span: Span | undefined, name: string): string | undefined {
  return stringOf(member(span, name));
}

/** Without white space. Key order and spellings stay. */
export function compact(span: Span): string {
  if (!isContainer(span)) return span.source;
  const inner = span.children.map((child) => (child.key ? `${child.key.source}:` : "") + compact(child));
  return span.kind === "object" ? `{${inner.join(",")}}` : `[${inner.join(",")}]`;
}

export function depthOf(span: Span): number {
  return isContainer(span) ? 1 + span.children.reduce((most, child) => Math.max(most, depthOf(child)), 0) : 0;
}

/** The way to a value: keys and list positions. */
export type Steps = readonly (string | number)[];

/** Every value below `span` that is no list or object. */
export function* scalars(span: Span, steps: Steps = []): Generator<[Span, Steps]> {
  if (!isContainer(span)) yield [span, steps];
  for (const [index, child] of span.children.entries())
    yield* scalars(child, [...steps, child.name ?? index]);
}

/** `text` with other JSON in place of some of its values, which are given in order. */
export function spliced(text: string, changes: readonly [value: Span, json: string][]): string {
  let from = 0;
  const parts = changes.map(([{ start, source }, json]) => {
    const kept = text.slice(from, start);
    from = start + source.length;
    return kept + json;
  });
  return parts.join("") + text.slice(from);
}
