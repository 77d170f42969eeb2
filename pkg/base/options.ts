import { isObject } from "./objects.js";

/**
 * Lists the unknown options, which would otherwise be ignored in silence. `name` is absent when `options` is not an
 * object.
 */
export function optionFaults(
  owner: string,
  options: unknown,
  known: readonly string[],
): { name?: string; message: string }[] {
  if (!isObject(options)) {
    return [{ message: `The options of ${owner} must be an object with any of: ${known.join(", ")}.` }];
  }
  return Object.keys(options)
    .filter((name) => !known.includes(name))
    .map((name) => ({
      name,
      message: `${owner} has no option ${JSON.stringify(name)}. It takes: ${known.join(", ")}.`,
    }));
}

export function checkOptions(owner: string, options: unknown, known: readonly string[]): void {
  const [fault] = optionFaults(owner, options, known);
  if (fault) throw new TypeError(fault.message);
}
