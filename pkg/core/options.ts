/** Refuses a misspelled option, which would otherwise be dropped in silence. */
export function checkOptions(owner: string, options: unknown, known: readonly string[]): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new TypeError(`The options of ${owner} must be an object with any of: ${known.join(", ")}.`);
  }
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new TypeError(`${owner} has no option ${JSON.stringify(unknown)}. It takes: ${known.join(", ")}.`);
  }
}
