import { toJsonText } from "../base/json-text.js";
import { readToolDefinitions } from "../engine/definitions.js";
import { wasm } from "../engine/module.js";
import { callEngine } from "../engine/refusal.js";
import { misfits } from "./validator.js";

const ATTEMPTS = 8;

/** A value that fits a JSON Schema, always the same one. Where none is found, the closest attempt. */
export function sampleFromSchema(schema: object): unknown {
  const text = toJsonText(schema, "The schema");
  let best: { value: unknown; faults: number } | undefined;
  let plain: object | undefined;
  for (let attempt = 0; attempt < ATTEMPTS && best?.faults !== 0; attempt++) {
    const value: unknown = JSON.parse(callEngine(() => wasm().sample_from_schema(text, attempt)));
    const faultsAgainst = (against: object) => misfits(against, value, { strictFormats: true })?.length ?? 0;
    if (faultsAgainst(schema) === 0) return value;
    // The faults may be those of a dialect, such as Gemini's, which the validator does not know.
    plain ??= readToolDefinitions(`[{"name":"sample","outputSchema":${text}}]`)[0]!.outputSchema!;
    const faults = faultsAgainst(plain);
    if (!best || faults < best.faults) best = { value, faults };
  }
  return best?.value;
}
