// What makes a starter set's tool fail. It has to be a call that fits the schema: an MCP server refuses any other
// before a case is tried, and verify() reports it.

import { isObject } from "../../base/objects.js";
import { keysOf, pointerTo, valueAt } from "../../base/pointer.js";
import { argumentPaths } from "../../engine/definitions.js";
import type { ArgumentPath, Condition, ToolDefinition } from "../../engine/generated/types.js";
import { spellPath } from "../../engine/rules.js";
import { sampleFromSchema } from "../../schema/sample.js";
import { knownMisfits } from "../../schema/validator.js";
import { fits } from "./defined-body.js";

type Scalar = string | number | boolean;

/** An argument, with its place and value in a sample call. */
interface Slot extends ArgumentPath {
  pointer: string;
  usual: Scalar;
}

export const FAIL = "fail";
/** Limits the arguments that are tried, because each try validates the whole sample. */
const MOST_TRIED = 40;
/** The keywords under which an argument's own schema tells all that it may be. */
const PLAIN_OBJECT =
  /^(type|title|description|properties|required|additionalProperties|\$defs|\$schema|x-.*)$/;
const PLAIN_TEXT = /^(type|title|description|minLength|maxLength|x-.*)$/;

/** Values to try for an argument, from those that no agent sends by chance down to everyday ones. */
const CANDIDATES: ((slot: Slot) => unknown[])[] = [
  ({ usual, enum: choices }) => (typeof usual === "string" && !choices ? [FAIL] : []),
  ({ usual, enum: choices }) => (typeof usual === "number" && !choices ? [999] : []),
  ({ usual, enum: choices }) => (typeof usual === "string" && !choices ? sameForm(usual) : []),
  ({ usual, enum: choices }) => (typeof usual === "number" && !choices ? [99, 9, usual + 1, usual - 1] : []),
  ({ enum: choices = [] }) => choices.slice(-1),
  ({ usual }) => (typeof usual === "boolean" ? [!usual] : []),
];

/**
 * Finds a condition that one valid call meets and another does not. `value` is the argument's value in the failing
 * call.
 */
export function triggerOf(definition: ToolDefinition): { condition: Condition; value: Scalar } | undefined {
  const schema = definition.inputSchema;
  if (!schema) return undefined;
  const plain = plainTextArgument(schema);
  if (plain !== undefined) return { condition: conditionFor(plain, FAIL), value: FAIL };
  const sample = sampleFromSchema(schema);
  const faults = knownMisfits(schema, sample).length;
  const allows = ({ pointer, usual }: Slot, value: unknown) => {
    const keys = keysOf(pointer);
    const last = keys.pop()!;
    const parent = valueAt(sample, keys) as Record<string, unknown>;
    parent[last] = value;
    const found = knownMisfits(schema, sample);
    parent[last] = usual;
    return found.length <= faults && found.every((misfit) => misfit.pointer !== pointer);
  };
  const slots = slotsOf(definition, sample).slice(0, MOST_TRIED);
  for (const candidates of CANDIDATES) {
    for (const slot of slots) {
      const value = candidates(slot).find(
        (other): other is Scalar => isScalar(other) && !looksAlike(other, slot.usual) && allows(slot, other),
      );
      if (value !== undefined) return { condition: conditionFor(slot.path, value), value };
    }
  }
  return undefined;
}

/**
 * The argument that the search would end at, where the schema plainly shows it: the first that is free text, and is
 * required if any argument is. This saves making a sample of a large schema.
 */
function plainTextArgument(schema: Record<string, unknown>): string | undefined {
  const { properties, required = [] } = schema;
  if (!isObject(properties) || !Array.isArray(required)) return undefined;
  if (!Object.keys(schema).every((keyword) => PLAIN_OBJECT.test(keyword))) return undefined;
  const isFreeText = (property: unknown) =>
    isObject(property) &&
    property["type"] === "string" &&
    Object.keys(property).every((keyword) => PLAIN_TEXT.test(keyword)) &&
    fits(property, FAIL);
  return Object.keys(properties).find(
    (name) =>
      /^[\w[\]-]+$/.test(name) &&
      (required.length === 0 || required.includes(name)) &&
      isFreeText(properties[name]),
  );
}

/** The sample's scalar arguments: the required ones first, then the least nested. */
function slotsOf(definition: ToolDefinition, sample: unknown): Slot[] {
  const paths = new Map(argumentPaths(definition).map((argument) => [argument.path, argument]));
  const slots: Slot[] = [];
  const queue: { value: unknown; steps: (string | null)[] }[] = [{ value: sample, steps: [] }];
  for (const { value, steps } of queue) {
    if (isScalar(value)) {
      const argument = paths.get(spellPath(steps));
      const pointer = pointerTo(...steps.map((step) => step ?? 0));
      // In an http tool's conditions, $ starts a part of the request.
      if (argument && !argument.path.startsWith("$")) slots.push({ ...argument, pointer, usual: value });
    } else if (Array.isArray(value)) {
      queue.push({ value: value[0], steps: [...steps, null] });
    } else {
      for (const [key, inner] of Object.entries(value ?? {}))
        queue.push({ value: inner, steps: [...steps, key] });
    }
  }
  return slots.toSorted((a, b) => Number(b.required) - Number(a.required));
}

/** Other text that may suit the same format or pattern, such as a date on the 19th or a code in Zs. */
function sameForm(text: string): string[] {
  return [text.replace(/1(?!.*1)/, "9"), text.replace(/[aA]/g, (letter) => (letter === "a" ? "z" : "Z"))];
}

function conditionFor(arg: string, value: Scalar): Condition {
  if (typeof value === "boolean") return { arg, op: value ? "isTrue" : "isFalse" };
  return { arg, op: typeof value === "number" ? "eq" : "is", value };
}

function isScalar(value: unknown): value is Scalar {
  return ["string", "number", "boolean"].includes(typeof value);
}

function looksAlike(a: Scalar, b: Scalar): boolean {
  return String(a).toLowerCase() === String(b).toLowerCase();
}
