import type { Range } from "./prose.js";

/** One service's keys all start alike, so known values are indexed by their last characters. */
const ENDING_LENGTH = 8;

/** Finds known values in text, as they are or escaped for a URL, JSON or XML, in time that does not grow with their number. */
export class Echoes {
  readonly #spellings = new Set<string>();
  readonly #short: string[] = [];
  readonly #byEnding = new Map<string, string[]>();

  get size(): number {
    return this.#spellings.size;
  }

  has(value: string): boolean {
    return this.#spellings.has(value);
  }

  add(value: string): void {
    if (this.has(value)) return;
    const encoded = new URLSearchParams({ "": value }).toString().slice(1);
    const escaped = JSON.stringify(value).slice(1, -1);
    const inXml = value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
    const inAttribute = inXml.replaceAll('"', "&quot;").replaceAll("'", "&apos;");
    for (const spelling of [value, encoded, encoded.replaceAll("+", "%20"), escaped, inXml, inAttribute]) {
      if (this.has(spelling)) continue;
      this.#spellings.add(spelling);
      const ending = spelling.slice(-ENDING_LENGTH);
      const alike = spelling.length < ENDING_LENGTH ? this.#short : this.#byEnding.get(ending);
      if (alike) alike.push(spelling);
      else this.#byEnding.set(ending, [spelling]);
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

/** A value of only letters or only digits counts when it stands alone, and not inside a longer word. */
function isInsideWord(text: string, [start, end]: Range): boolean {
  const around = text.charAt(start - 1) + text.charAt(end);
  return /^([a-z]+|\d+)$/i.test(text.slice(start, end)) && /[a-z\d]/i.test(around);
}
