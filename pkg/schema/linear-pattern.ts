// A schema's `pattern` meets text that a model wrote, on which a backtracking `RegExp` can take years.
// The build gives the JSON Schema library this class in place of `RegExp`.

import { schemaPatternMatches } from "../engine/rules.js";
import { asUnicodePattern } from "./dialects.js";
import { patternSearch } from "./pattern-search.js";

const MOST_CACHED = 256;

/** The library makes a new pattern for every value, so what is compiled is kept here, by the pattern's source. */
const compiled = new Map<string, (text: string) => boolean>();

/** The library has no way to report a pattern that gave no answer. Each is noted here, and its caller empties the set. */
export const uncheckedPatterns: Set<string> = new Set();

export class LinearPattern {
  readonly #source: string;

  constructor(source: string) {
    this.#source = source;
  }

  test(text: string): boolean {
    const source = this.#source;
    try {
      if (compiled.size >= MOST_CACHED) compiled.clear();
      if (!compiled.has(source)) compiled.set(source, compile(source));
      return compiled.get(source)!(text);
    } catch (error) {
      const cause = (error as Error).message;
      uncheckedPatterns.add(`The pattern ${JSON.stringify(source)} cannot be checked, because ${cause}.`);
      return true;
    }
  }
}

/** The engine runs most patterns, and is much the quicker on long text. */
function compile(written: string): (text: string) => boolean {
  const source = asUnicodePattern(written);
  if (source === undefined) throw new SyntaxError("it is not a JavaScript regular expression");
  let search: ((text: string) => boolean) | undefined;
  return (text) => schemaPatternMatches(source, text) ?? (search ??= patternSearch(source))(text);
}
