// What a value's own form says, where its name leaves doubt.

const FACTS = [
  /^(true|false|null|none|yes|no|ok|pass(ed)?|fail(ed)?|enabled|disabled|required|optional)?$/i,
  /^\d{4}-\d\d-\d\d([t ][\d:.]+(z|[+-][\d:]+)?)?$/i,
  // A folder, as in `PWD`.
  /^(~?\/|\.\.?\/|[a-z]:\\)/i,
];

/** A date, a yes or no, or a folder. */
export function isPlainFact(value: string): boolean {
  return value.length < 500 && FACTS.some((fact) => fact.test(value)) && !isBase64Key(value);
}

/** Base64 may start with a slash, as a folder does. */
function isBase64Key(value: string): boolean {
  return /^[a-z\d+/]{32,}=*$/i.test(value) && /\d/.test(value) && /[A-Z]/.test(value);
}

/** Long, in one piece, and of both letters and digits. */
export function looksLikeKey(value: string): boolean {
  return /^[\w+/=.~-]{16,}$/.test(value) && /\d/.test(value) && /[a-z]/i.test(value) && !isPlainFact(value);
}
