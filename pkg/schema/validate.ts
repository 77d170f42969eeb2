import { toJsonText } from "../base/json-text.js";
import { isObject } from "../base/objects.js";
import { keysOf, valueAt } from "../base/pointer.js";
import type { Misfit } from "./causes.js";
import { misfits } from "./validator.js";

/** Whether a call's arguments fit the tool's input schema. */
export interface SchemaCheck {
  readonly valid: boolean;
  readonly errors: readonly string[];
}

const MOST_LISTED = 10;

/** Why an MCP client would refuse `value`, as `JSON.stringify` sees it. Empty when it fits, or when that cannot be told. */
export function validate(schema: object, value: unknown): string[] {
  return listed(misfits(schema, JSON.parse(toJsonText(value, "The value")), { strictFormats: true }) ?? []);
}

/**
 * Whether a call's argument text fits. As in matching, a `null` that the schema refuses counts as left out.
 * An MCP server makes no such allowance, and neither does `strictNull`.
 */
export function checkArguments(
  schema: object,
  rawArgs: string,
  { strictNull = false } = {},
): SchemaCheck | undefined {
  const args = parseObject(rawArgs);
  if (!args) return { valid: false, errors: ["The arguments are not a JSON object."] };
  let found = misfits(schema, args);
  if (strictNull) return found && { valid: found.length === 0, errors: listed(found) };
  while (found?.filter(({ pointer }) => removeNull(args, pointer)).length) found = misfits(schema, args);
  // Among alternatives, the nulls may have made the wrong one look nearest.
  if (found?.length && misfits(schema, JSON.parse(JSON.stringify(args, withoutNulls)))?.length === 0)
    found = [];
  return found && { valid: found.length === 0, errors: listed(found) };
}

function parseObject(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text.trim() || "{}");
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function removeNull(root: object, pointer: string): boolean {
  const keys = keysOf(pointer);
  const last = keys.pop();
  const parent = valueAt(root, keys);
  return last !== undefined && isObject(parent) && parent[last] === null && delete parent[last];
}

function withoutNulls(_key: string, value: unknown): unknown {
  return value ?? undefined; // In a list, undefined is written as null again.
}

function listed(found: readonly Misfit[]): string[] {
  const lines = found
    .slice(0, MOST_LISTED)
    .map(({ pointer, message }) => (pointer ? `${pointer}: ${message}` : message));
  return found.length > MOST_LISTED ? [...lines, `And ${found.length - MOST_LISTED} more.`] : lines;
}
