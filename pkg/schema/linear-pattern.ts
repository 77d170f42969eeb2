// A schema's `pattern` meets text that a model wrote, on which a backtracking `RegExp` can take years.
// The build gives the JSON Schema library this class in place of `RegExp`.

import { schemaPatternMatches } from "../engine/rules.js";

const MAX_BACKTRACKING_STEPS = 1e9;

export class LinearPattern {
  readonly #source: string;

  constructor(source: string) {
    this.#source = source;
  }

  /** A pattern that neither the engine nor `RegExp` can run in bounded time is taken to hold. */
  test(text: string): boolean {
    const source = this.#source;
    return (
      schemaPatternMatches(source, text) ?? (!isBounded(source, text) || new RegExp(source, "u").test(text))
    );
  }
}

/** With no repeated group, each choice in a pattern multiplies the steps by at most the text's length. */
function isBounded(source: string, text: string): boolean {
  const syntax = source.replaceAll(/\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\\\]])*\]|(?<=\()\?/gsu, "x");
  if (/\)[*+{]/.test(syntax)) return false;
  const count = (signs: RegExp) => syntax.match(signs)?.length ?? 0;
  const starts = /^\^[^|]*$/.test(syntax) ? 0 : 1;
  return (
    (text.length + 1) ** (count(/[*+]|,\d*\}/g) + starts) * 2 ** count(/[?|]/g) <= MAX_BACKTRACKING_STEPS
  );
}
