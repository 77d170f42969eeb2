// A schema's `pattern` meets text that a model wrote, on which a backtracking `RegExp` can take years.
// The build gives the JSON Schema library this class in place of `RegExp`.

import { schemaPatternMatches } from "../engine/rules.js";

const MAX_BACKTRACKING_STEPS = 1e9;
const TOKEN = /\\.|\[(?:\\.|[^\\\]])*\]|\(\?<?[=!]|./gsu;

export class LinearPattern {
  readonly #source: string;

  constructor(source: string) {
    this.#source = source;
  }

  /** The engine runs most patterns in linear time. JavaScript runs the others, when that cannot take long. */
  test(text: string): boolean {
    const source = this.#source;
    return (
      schemaPatternMatches(source, text) ??
      (isBounded(source, text) ? new RegExp(source, "u").test(text) : fitsParts(source, text))
    );
  }
}

/**
 * Checks what the engine can of a pattern that neither it nor JavaScript can safely run whole: the pattern without its
 * look-arounds, and each look-ahead that comes right after its `^`. Any other part is taken to match.
 */
function fitsParts(source: string, text: string): boolean {
  let rest = "";
  let depth = 0;
  let hasBranches = false;
  let open: { index: number; depth: number } | undefined;
  const leading: string[] = [];
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (/^\(\?<?[=!]/.test(token)) open ??= { index, depth };
    if (!open) rest += token;
    depth += token.startsWith("(") ? 1 : token === ")" ? -1 : 0;
    hasBranches ||= token === "|" && depth === 0;
    if (!open || depth > open.depth) continue;
    if (rest === "^" && source[open.index + 2] !== "<") leading.push(source.slice(open.index + 2, index));
    open = undefined;
  }
  const fails = (part: string, wanted: boolean) => schemaPatternMatches(part, text) === !wanted;
  if (fails(rest, true)) return false;
  return hasBranches || !leading.some((part) => fails(`^(?:${part.slice(1)})`, part[0] === "="));
}

/**
 * Whether backtracking is sure to end soon. If no group is repeated, each quantifier multiplies the steps by at most
 * the text's length, and each `?` or `|` by two.
 */
function isBounded(source: string, text: string): boolean {
  const syntax = source.replaceAll(/\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\\\]])*\]|(?<=\()\?/gsu, "x");
  if (/\)[*+{]/.test(syntax)) return false;
  const count = (signs: RegExp) => syntax.match(signs)?.length ?? 0;
  const starts = /^\^[^|]*$/.test(syntax) ? 0 : 1;
  return (
    (text.length + 1) ** (count(/[*+]|,\d*\}/g) + starts) * 2 ** count(/[?|]/g) <= MAX_BACKTRACKING_STEPS
  );
}
