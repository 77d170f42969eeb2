import type { Mask } from "../engine/engine.js";
import { readSpans } from "../engine/spans.js";
import { REDACTED, type Redactor, withoutCuts } from "./redactor.js";

/**
 * Keeps credentials out of what the engine puts into words.
 * The top-level arguments in `alsoNamed` are credentials whatever they are called.
 */
export function credentialMask(redactor: Redactor, alsoNamed: readonly string[] = []): Mask {
  const mask: Mask = ({ path, names, inQuery, text }) => {
    if (path === "") return withoutCuts(text, redactor.find(text, alsoNamed));
    // The value is nested under its path's names again, so that it is judged just as it would be among the arguments.
    const keys = redactor.isCredential(path) ? [path] : names.slice(inQuery ? 1 : 0);
    const opening = keys.map((key) => `{${JSON.stringify(key)}:`).join("");
    const nested = opening + text + "}".repeat(keys.length);
    const parameters = inQuery ? (readSpans(nested)?.children.flatMap(({ name }) => name ?? []) ?? []) : [];
    const named = [...alsoNamed, ...parameters.filter((name) => redactor.isCredential(name, true))];
    const cuts = redactor.find(nested, named).filter(({ range }) => range[0] >= opening.length);
    const clean = withoutCuts(nested, cuts, ({ isWhole, isNumber }) =>
      isWhole && isNumber ? `"${REDACTED}"` : REDACTED,
    );
    return clean.slice(opening.length, clean.length - keys.length);
  };
  // The cases of a tool repeat most of their conditions, so the answers are cached.
  const answers = new Map<string, string>();
  return (value) => {
    const key = JSON.stringify(value.path) + value.text;
    if (!answers.has(key)) answers.set(key, mask(value));
    return answers.get(key)!;
  };
}
