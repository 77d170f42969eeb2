// Schemas from zod, pydantic and OpenAPI documents depart from the standard in small ways. This file allows for those.

import { format } from "@cfworker/json-schema";

const isTime = (text: string) =>
  /^([01]\d|2[0-3]):[0-5]\d(:[0-5]\d([.,]\d+)?)?(z|[+-]\d\d(:?\d\d)?)?$/i.test(text);

const USUAL_READINGS: Record<string, (text: string) => boolean> = {
  time: isTime,
  "date-time": (text) =>
    format["date"]!(text.slice(0, 10)) && /^.{10}[t ]/i.test(text) && isTime(text.slice(11)),
  duration: (text) => /^-?P(?!$)(\d+([.,]\d+)?[YMWD]){0,4}(T(\d+([.,]\d+)?[HMS]){1,3})?$/.test(text),
  uri: (text) => URL.canParse(text),
};

/**
 * Whether text that breaks a format's RFC is what zod and pydantic take under that name: a time without a zone, a
 * fraction of a second in a duration, a URL that is not yet percent-encoded.
 */
export function fitsUsualReading(name: string, text: string): boolean {
  return Object.hasOwn(USUAL_READINGS, name) && USUAL_READINGS[name]!(text);
}

/** Changes the keywords of one schema, in place, to ones that the library can check. */
export function respellKeywords(schema: Record<string, unknown>): void {
  // "url" is not a standard format, and the library's pattern for it can backtrack without end.
  if (schema["format"] === "url") delete schema["format"];
  // The library can follow `$recursiveRef` only through a table of its own making.
  if (schema["$recursiveRef"] === "#") schema["$ref"] ??= "#";
  delete schema["$recursiveRef"];
  // The library ignores `$dynamicRef`, which means the same as `$ref` unless another schema overrides its anchor.
  if (typeof schema["$dynamicRef"] === "string") schema["$ref"] ??= schema["$dynamicRef"];
}

/** The start and the end of the text, as Python, Java and Ruby spell them. */
const ANCHORS: Record<string, string> = { A: "^", Z: "$", z: "$" };
const TOKEN = /\\[pPu]\{[^}]*\}|\{\d+,?\d*\}|\[(?:\\.|[^\\\]])*\]|\\.|./gsu;

/**
 * Respells a pattern for JavaScript's Unicode mode. That mode refuses the everyday `\-`, `[\w-.]` and a bare `{`, and
 * Python's `(?i)`, `(?P<name>` and `\Z`. Returns undefined for a pattern that is not valid even so.
 */
export function asUnicodePattern(source: string): string | undefined {
  const hex = (letter: string) => `\\u{${letter.codePointAt(0)!.toString(16)}}`;
  const withEscapes = (token: string) =>
    token.replace(/\\(.)/gsu, (escape, letter: string) => (/[a-z\d]/i.test(letter) ? escape : hex(letter)));
  function respell(token: string): string {
    if (/^[{}\]]$/.test(token)) return hex(token);
    if (/^\\[AZz]$/.test(token)) return ANCHORS[token[1]!]!;
    if (!token.startsWith("[")) return withEscapes(token);
    // A dash beside a class such as `\w` cannot make a range, so it is meant literally.
    return withEscapes(token).replace(/(?<=\\[dsw])-|-(?=\\[dsw])/gi, hex("-"));
  }
  const respelled = source
    .replace(/^\(\?([ims]+)\)(.*)$/s, "(?$1:$2)")
    .replaceAll("(?P<", "(?<")
    .replace(/\(\?P=(\w+)\)/g, "\\k<$1>")
    .replace(TOKEN, respell);
  // Older runtimes refuse a group with modifiers, which toolmock runs by itself.
  return [source, respelled].find((pattern) =>
    format["regex"]!(pattern.replace(/\(\?[ims]*-?[ims]*:/g, "(?:")),
  );
}
