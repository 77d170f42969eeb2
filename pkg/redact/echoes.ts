import type { Range } from "./prose.js";

/** Keys of one service start alike, so values are filed by how they end. */
const ENDING_LENGTH = 8;

/** Finds known values in text, as they are or encoded for a URL, in time that does not grow with their number. */
export class Echoes {
  readonly #short: string[] = [];
  readonly #byEnding = new Map<string, string[]>();

  constructor(values: Iterable<string>) {
    const spellings = [...values].flatMap((value) => {
      const encoded = new URLSearchParams({ "": value }).toString().slice(1);
      return [value, encoded, encoded.replaceAll("+", "%20")];
    });
    for (const value of new Set(spellings)) {
      const ending = value.slice(-ENDING_LENGTH);
      if (value.length < ENDING_LENGTH) this.#short.push(value);
      else if (!this.#byEnding.get(ending)?.push(value)) this.#byEnding.set(ending, [value]);
    }
  }

  in(text: string): Range[] {
    const found: Range[] = [];
    for (const value of this.#short) {
      for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1))
        found.push([at, at + value.length]);
    }
    for (let end = ENDING_LENGTH; this.#byEnding.size > 0 && end <= text.length; end++) {
      const values = this.#byEnding.get(text.slice(end - ENDING_LENGTH, end));
      if (!values) continue;
      for (const value of values) if (text.endsWith(value, end)) found.push([end - value.length, end]);
    }
    return found.filter((range) => !isInsideWord(text, range));
  }
}

/** A plain word or number counts only by itself, not as a part of a longer one. */
function isInsideWord(text: string, [start, end]: Range): boolean {
  const around = text.charAt(start - 1) + text.charAt(end);
  return /^([a-z]+|\d+)$/i.test(text.slice(start, end)) && /[a-z\d]/i.test(around);
}
