// What JSON has no type for, on its way into a response's `js` and back out of it.

import { isBytes } from "../../base/json-text.js";
import { keysOf, pointerTo } from "../../base/pointer.js";
import type { JsDetails, JsType, MockResponse } from "../../engine/generated/types.js";

const tagOf = (value: unknown) => Object.prototype.toString.call(value).slice("[object ".length, -1);

/** JSON would write each of these as something else. */
const LOST_IN_JSON = /^(Map|Set|ArrayBuffer|Blob|File|ReadableStream|RegExp|Promise)$/;

/** A function's result as a JSON response that replays as the same value. Throws for one that could not. */
export function jsonResponse(result: unknown): MockResponse {
  const types: Record<string, JsType> = {};
  const pointers = new Map<unknown, string>();
  const text = JSON.stringify(result, function (this: Record<string, unknown>, key, written: unknown) {
    // `written` has been through `toJSON`, which hides a Date or a Buffer.
    const value = this[key];
    const pointer = pointers.has(this) ? pointers.get(this) + pointerTo(key) : "";
    const isNoNumber =
      (typeof value === "number" || tagOf(value) === "Date") && !Number.isFinite(Number(value));
    if (isNoNumber || isBytes(value) || LOST_IN_JSON.test(tagOf(value)))
      throw new TypeError("JSON cannot hold it.");
    if (typeof written === "object") pointers.set(written, pointer);
    if (tagOf(value) === "Date") types[pointer] = "Date";
    if (value === undefined) types[pointer] = "undefined";
    if (typeof value !== "bigint") return value === undefined ? null : written;
    types[pointer] = "BigInt";
    return String(value);
  });
  if (text === undefined) throw new TypeError("JSON cannot hold it.");
  const js = Object.keys(types).length > 0 && { js: { types } };
  return result === undefined ? { ...js } : { text, format: "json", ...js };
}

/** The parsed body, with its own type given back to each value that `types` names. */
export function withTypes(body: unknown, types: JsDetails["types"] = {}): unknown {
  const root = { body };
  for (const [pointer, type] of Object.entries(types)) {
    const keys = ["body", ...keysOf(pointer)];
    const last = keys.pop() as string;
    const holder = keys.reduce<Record<string, unknown> | undefined>(ownMember, root);
    if (!holder || !Object.hasOwn(holder, last)) continue;
    const text = String(holder[last]);
    // A value that was removed as a credential stays the text that it now is.
    if (type === "BigInt" && /^-?\d+$/.test(text)) holder[last] = BigInt(text);
    if (type === "Date") holder[last] = new Date(text);
    if (type === "undefined") holder[last] = undefined;
  }
  return root.body;
}

function ownMember(
  holder: Record<string, unknown> | undefined,
  key: string,
): Record<string, unknown> | undefined {
  const inner = holder && Object.hasOwn(holder, key) ? holder[key] : undefined;
  return typeof inner === "object" && inner !== null ? (inner as Record<string, unknown>) : undefined;
}
