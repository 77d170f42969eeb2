// JSON read in place. Unlike an outline, each value knows where it stands in the text and repeated keys are
// all there, so a credential can be cut out without touching the bytes around it.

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

const MAX_DEPTH = 512;
const SCALAR_KINDS: Record<string, Span["kind"]> = { '"': "string", t: "boolean", f: "boolean", n: "null" };

/** Nothing for text that is not JSON, or that nests too deeply to walk. */
export function readSpans(text: string): Span | undefined {
  try {
    JSON.parse(text);
  } catch {
    return undefined;
  }
  const top: Span = { kind: "array", start: 0, source: text, children: [] };
  const open = [top];
  const tokens = /["{}[\]]|[^\s,:"{}[\]]+/g;
  let key: Span | undefined;
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    const [first, start, parent] = [token[0].charAt(0), token.index, open.at(-1) as Span];
    if (first === "}" || first === "]") {
      parent.source = text.slice(parent.start, tokens.lastIndex);
      open.pop();
      continue;
    }
    if (first === '"') tokens.lastIndex = endOfString(text, start);
    const kind = first === "{" ? "object" : first === "[" ? "array" : (SCALAR_KINDS[first] ?? "number");
    const span: Span = { kind, start, source: text.slice(start, tokens.lastIndex), children: [] };
    if (parent.kind === "object" && !key) {
      key = span;
      continue;
    }
    if (key) Object.assign(span, { key, name: stringOf(key) });
    key = undefined;
    parent.children.push(span);
    if (isContainer(span) && open.push(span) > MAX_DEPTH) return undefined;
  }
  return top.children[0];
}

function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at + 1;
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

/** As a set spells a path, such as `legs[0].from` or `meta["x.y"]`. */
export function pathText(steps: Steps): string {
  return steps.reduce<string>((path, step, index) => {
    if (typeof step === "number") return `${path}[${step}]`;
    if (index === 0) return step;
    return /^[^.[\]]+$/.test(step) ? `${path}.${step}` : `${path}[${JSON.stringify(step)}]`;
  }, "");
}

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
