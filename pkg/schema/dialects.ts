// Where schemas as libraries write them mean less, or spell it otherwise, than the standard.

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

/**
 * The pattern as a Unicode-mode `RegExp` takes it, which refuses the everyday `\-` and `[\w-.]`. Nothing for one
 * that is written for another language.
 */
export function asUnicodePattern(source: string): string | undefined {
  const hex = (letter: string) => `\\u{${letter.codePointAt(0)!.toString(16)}}`;
  const respelled = source
    .replaceAll("(?P<", "(?<")
    .replace(/\\([dsw])-|\\(.)/gisu, (escape, shorthand?: string, letter?: string) => {
      if (shorthand) return `\\${shorthand}${hex("-")}`;
      return /[a-z\d]/i.test(letter!) ? escape : hex(letter!);
    });
  return [source, respelled].find((pattern) => format["regex"]!(pattern));
}
