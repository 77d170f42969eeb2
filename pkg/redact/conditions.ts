import { REDACTED, type Redactor } from "./redactor.js";

/** A condition as the engine words it: an argument, a comparison and a JSON value. */
const CONDITION = /(?<!\S)(\S+) (\w+) ("(?:[^"\\]|\\.)*"?|\[(?:"(?:[^"\\]|\\.)*"?|[^"\]])*\]?|\d{4,})/g;

/** The engine's words for conditions, without credentials. A set made in code may compare a header with a real key. */
export function cleanConditions(words: string, redactor: Redactor): string {
  const named = words.replace(CONDITION, (condition, arg: string, op: string) =>
    redactor.isCredential(arg.replace(/^\$query\./, ""), arg.startsWith("$query."))
      ? `${arg} ${op} "${REDACTED}"`
      : condition,
  );
  return redactor.clean(named);
}
