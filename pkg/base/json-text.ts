import { ToolmockError, unlessItThrows } from "./errors.js";

/** Unlike `instanceof`, this test works across realms. Jest runs tests in a realm of their own. */
export function isBytes(value: unknown): value is Uint8Array {
  return ArrayBuffer.isView(value);
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  return unlessItThrows(() => JSON.parse(text));
}

// JSON.stringify cannot write a BigInt, so each one is first turned into a string with this unguessable prefix.
const BIGINT_MARK = `bigint${Math.random().toString(36).slice(2)}:`;
const MARKED_BIGINT = new RegExp(`"${BIGINT_MARK}(-?\\d+)"`, "g");

type Replacer = (key: string, value: unknown) => unknown;

function markBigInts(value: unknown, replace?: Replacer): string {
  return JSON.stringify(value, (key, inner: unknown) =>
    typeof inner === "bigint" ? `${BIGINT_MARK}${inner}` : replace ? replace(key, inner) : inner,
  );
}

/** Like `JSON.stringify`, but a BigInt is written as an exact number. `subject` names the value in an error. */
export function toJsonText(value: unknown, subject: string, replace?: Replacer): string {
  try {
    return JSON.stringify(value, replace) ?? "null";
  } catch {
    try {
      return markBigInts(value, replace).replace(MARKED_BIGINT, "$1");
    } catch (cause) {
      throw unwritable(subject, cause as Error);
    }
  }
}

function unwritable(subject: string, cause: Error): ToolmockError {
  // JavaScript engines report a stack overflow or an overlong string as one of these errors.
  if (cause?.name === "RangeError" || cause?.name === "InternalError") {
    const message = `${subject} cannot be written as JSON, being far past the fixed limits on nesting or size.`;
    return new ToolmockError("limit", message, { cause });
  }
  return new ToolmockError("bad-value", `${subject} cannot be written as JSON: ${cause?.message}`, { cause });
}

/** A call's arguments as JSON text. A string is taken to be the text that the model sent, and is not changed. */
export function argumentText(args: unknown): string {
  if (typeof args === "string") return args;
  return args === undefined ? "{}" : toJsonText(args, "The arguments");
}

/** A copy of the arguments that later changes cannot reach. Text that is not JSON stays text. */
export function copyArguments(args: unknown, text: string): unknown {
  if (text.trim() === "") return {};
  try {
    // Only a value whose text has a long run of digits can hold a BigInt that a number would round.
    if (typeof args === "string" || !/\d{16}/.test(text)) return JSON.parse(text);
    return JSON.parse(markBigInts(args), (_key, inner: unknown) =>
      typeof inner === "string" && inner.startsWith(BIGINT_MARK)
        ? BigInt(inner.slice(BIGINT_MARK.length))
        : inner,
    );
  } catch {
    return text;
  }
}
