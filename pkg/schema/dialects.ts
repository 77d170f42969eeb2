// Schemas from zod, pydantic and OpenAPI documents depart from the standard in small ways. This file allows for those.

import { format } from "@cfworker/json-schema";
import { isObject } from "../base/objects.js";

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
  const { pattern, patternProperties } = schema;
  // "url" is not a standard format, and the library's pattern for it can backtrack without end.
  if (schema["format"] === "url") delete schema["format"];
  if (typeof pattern === "string") schema["pattern"] = asUnicodePattern(pattern);
  if (isObject(patternProperties)) {
    const respelled = Object.entries(patternProperties).map(([key, inner]) => [
      asUnicodePattern(key) ?? key,
      inner,
    ]);
    schema["patternProperties"] = Object.fromEntries(respelled);
  }
  // The library can follow `$recursiveRef` only through a table of its own making.
  if (schema["$recursiveRef"] === "#") schema["$ref"] ??= "#";
  delete schema["$recursiveRef"];
}

/**
 * Respells a pattern for a Unicode-mode `RegExp`, which refuses the everyday `\-` and `[\w-.]`. Returns undefined for
 * a pattern that JavaScript cannot compile even so.
 */
function asUnicodePattern(source: string): string | undefined {
  const hex = (letter: string) => `\\u{${letter.codePointAt(0)!.toString(16)}}`;
  const respelled = source
    .replaceAll("(?P<", "(?<")
    .replace(/\\([dsw])-|\\(.)/gisu, (escape, shorthand?: string, letter?: string) => {
      if (shorthand) return `\\${shorthand}${hex("-")}`;
      return /[a-z\d]/i.test(letter!) ? escape : hex(letter!);
    });
  return [source, respelled].find((pattern) => format["regex"]!(pattern));
}
