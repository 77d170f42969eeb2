import { readToolDefinitions } from "../engine/definitions.js";
import { wasm } from "../engine/module.js";
import { callEngine } from "../engine/refusal.js";
import { schemaParts } from "../engine/shared-schemas.js";
import { misfits } from "./validator.js";

// The engine's attempts: 0 trusts the schema's examples, odd ones leave out what is optional, and later ones take
// other branches.
const FULL_FIRST = [0, 2, 1, 4, 5, 6, 7, 8, 9];
const LEAN_ONLY = [1, 5, 7, 9];

/** A value that fits a JSON Schema, always the same one. Where none is found, the closest attempt. */
export function sampleFromSchema(schema: object): unknown {
  return closestSample(schema, FULL_FIRST);
}

/** The same, with only what the schema requires. */
export function leanSample(schema: object): unknown {
  return closestSample(schema, LEAN_ONLY);
}

function closestSample(schema: object, attempts: readonly number[]): unknown {
  const { text, shared } = schemaParts(schema);
  let best: { value: unknown; faults: number } | undefined;
  let plain = shared && schema;
  for (const attempt of attempts) {
    const value: unknown = JSON.parse(callEngine(() => (shared ?? wasm()).sample_from_schema(text, attempt)));
    const faultsAgainst = (against: object) => misfits(against, value, { strictFormats: true })?.length ?? 0;
    if (faultsAgainst(schema) === 0) return value;
    // The faults may be those of a dialect, such as Gemini's, which the validator does not know.
    plain ??= readToolDefinitions(`[{"name":"sample","outputSchema":${text}}]`)[0]!.outputSchema!;
    const faults = faultsAgainst(plain);
    if (faults === 0) return value;
    if (!best || faults < best.faults) best = { value, faults };
  }
  return best?.value;
}
