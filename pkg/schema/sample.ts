import { readToolDefinitions } from "../engine/definitions.js";
import type { SharedSchemas } from "../engine/generated/wasm/toolmock.js";
import { wasm } from "../engine/module.js";
import { callEngine } from "../engine/refusal.js";
import { schemaParts } from "../engine/shared-schemas.js";
import { knownMisfits } from "./validator.js";

// The numbers of the engine's attempts, in the order to try them. Attempt 0 uses the schema's examples unchecked,
// odd attempts leave out what is optional, and those from 4 on take other branches of a choice.
const FULL_FIRST = [0, 2, 1, 4, 5, 6, 7, 8, 9];
const LEAN_ONLY = [1, 5, 7, 9];

/** The operations of a large API return the same few schemas again and again, so their samples are kept as JSON text. */
const samplesByApi = new WeakMap<SharedSchemas, Map<string, string>>();

/** A value that fits a JSON Schema, always the same one. Where none is found, the closest attempt. */
export function sampleFromSchema(schema: object): unknown {
  return sampleOf(schema, FULL_FIRST);
}

/** Like `sampleFromSchema`, with only what the schema requires. */
export function leanSample(schema: object): unknown {
  return sampleOf(schema, LEAN_ONLY);
}

function sampleOf(schema: object, attempts: readonly number[]): unknown {
  const { text, shared } = schemaParts(schema);
  if (!shared) return closestSample(schema, attempts, text);
  const samples = samplesByApi.get(shared) ?? new Map<string, string>();
  samplesByApi.set(shared, samples);
  const key = attempts[0] + text;
  if (!samples.has(key)) samples.set(key, JSON.stringify(closestSample(schema, attempts, text, shared)));
  return JSON.parse(samples.get(key)!);
}

function closestSample(
  schema: object,
  attempts: readonly number[],
  text: string,
  shared?: SharedSchemas,
): unknown {
  let closest: { value: unknown; faults: number } | undefined;
  let standard = shared && schema;
  for (const attempt of attempts) {
    const value: unknown = JSON.parse(callEngine(() => (shared ?? wasm()).sample_from_schema(text, attempt)));
    if (countFaults(schema, value) === 0) return value;
    // The schema may be in a dialect that the validator does not know, such as Gemini's. The engine translates those.
    standard ??= readToolDefinitions(`[{"name":"sample","outputSchema":${text}}]`)[0]!.outputSchema!;
    const faults = countFaults(standard, value);
    if (faults === 0) return value;
    if (!closest || faults < closest.faults) closest = { value, faults };
  }
  return closest?.value;
}

function countFaults(schema: object, value: unknown): number {
  return knownMisfits(schema, value, { strictFormats: true }).length;
}
