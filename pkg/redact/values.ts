// Tests of a value's form, for when its name does not settle whether it is a credential.

const FACTS = [
  /^(true|false|null|none|yes|no|ok|pass(ed)?|fail(ed)?|enabled|disabled|required|optional)?$/i,
  /^\d{4}-\d\d-\d\d([t ][\d:.]+(z|[+-][\d:]+)?)?$/i,
  // A folder, as in `PWD`.
  /^(~?\/|\.\.?\/|[a-z]:\\)/i,
];

/** Whether the value is a date, a yes or no, or a folder's path. */
export function isPlainFact(value: string): boolean {
  return value.length < 500 && FACTS.some((fact) => fact.test(value)) && !isBase64Key(value);
}

/** Base64 may start with a slash, as a folder does. */
function isBase64Key(value: string): boolean {
  return /^[a-z\d+/]{32,}=*$/i.test(value) && /\d/.test(value) && /[A-Z]/.test(value);
}

/** Whether the value is long, has no spaces, and mixes letters and digits. */
export function looksLikeKey(value: string): boolean {
  return /^[\w+/=.~-]{16,}$/.test(value) && /\d/.test(value) && /[a-z]/i.test(value) && !isPlainFact(value);
}

/** A short name that a person would write, such as `ETH`, `theme`, `darkMode` or `user.42`, and that names no secret. */
export function isShortWord(value: string): boolean {
  if (value.length > 24 || /key|token|secret|pass/i.test(value)) return false;
  const isWord = (part: string) => /^([A-Z]{2,8}|[A-Za-z][a-z]{1,11}([A-Z][a-z]{2,11})*|\d{1,3})$/.test(part);
  return value.split(/[_.:-]/).every(isWord);
}
