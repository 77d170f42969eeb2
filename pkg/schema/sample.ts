import { readToolDefinitions } from "../engine/definitions.js";
import { wasm } from "../engine/module.js";
import { callEngine } from "../engine/refusal.js";
import { schemaParts } from "../engine/shared-schemas.js";
import { misfits } from "./validator.js";

// The numbers of the engine's attempts, in the order to try them. Attempt 0 uses the schema's examples unchecked,
// odd attempts leave out what is optional, and those from 4 on take other branches of a choice.
const FULL_FIRST = [0, 2, 1, 4, 5, 6, 7, 8, 9];
const LEAN_ONLY = [1, 5, 7, 9];

/** A value that fits a JSON Schema, always the same one. Where none is found, the closest attempt. */
export function sampleFromSchema(schema: object): unknown {
  return closestSample(schema, FULL_FIRST);
}

/** Like `sampleFromSchema`, with only what the schema requires. */
export function leanSample(schema: object): unknown {
  return closestSample(schema, LEAN_ONLY);
}

function closestSample(schema: object, attempts: readonly number[]): unknown {
  const { text, shared } = schemaParts(schema);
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
  return misfits(schema, value, { strictFormats: true })?.length ?? 0;
}
