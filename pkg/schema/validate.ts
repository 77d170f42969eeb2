import { parseJson, toJsonText } from "../base/json-text.js";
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

/** Why an MCP client would refuse `value`, as `JSON.stringify` sees it. Empty when it fits. */
export function validate(schema: object, value: unknown): string[] {
  const text = toJsonText(value, "The value");
  return listed(misfits(schema, JSON.parse(text), { strictFormats: true, size: text.length }).map(lineOf));
}

/**
 * Whether a call's argument text fits. As in matching, a `null` that the schema refuses counts as left out.
 * An MCP server makes no such allowance, and neither does `strictNull`.
 */
export function checkArguments(schema: object, rawArgs: string, { strictNull = false } = {}): SchemaCheck {
  return verdict(argumentMisfits(schema, rawArgs, strictNull).map(lineOf));
}

export function argumentMisfits(schema: object, rawArgs: string, strictNull: boolean): Misfit[] {
  const args = parseObject(rawArgs);
  if (!args)
    return [{ pointer: "", keyword: "type", location: "#", message: "The arguments are not a JSON object." }];
  const check = (value: unknown) => misfits(schema, value, { size: rawArgs.length });
  let found = check(args);
  if (strictNull) return found;
  while (found.filter(({ pointer }) => removeNull(args, pointer)).length > 0) found = check(args);
  // Among alternatives, the nulls may have made the wrong one look nearest.
  const fitsWithoutNulls = () => check(JSON.parse(JSON.stringify(args, withoutNulls))).length === 0;
  return found.length > 0 && rawArgs.includes("null") && fitsWithoutNulls() ? [] : found;
}

export function verdict(errors: readonly string[]): SchemaCheck {
  return { valid: errors.length === 0, errors: listed(errors) };
}

function parseObject(text: string): object | undefined {
  const value = parseJson(text.trim() || "{}");
  return isObject(value) ? value : undefined;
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

export function lineOf({ pointer, message }: Misfit): string {
  return pointer ? `${pointer}: ${message}` : message;
}

export function listed(errors: readonly string[]): string[] {
  const lines = [...new Set(errors)];
  const rest = lines.length - MOST_LISTED;
  return rest > 0 ? [...lines.slice(0, MOST_LISTED), `And ${rest} more.`] : lines;
}
