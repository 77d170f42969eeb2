import { toJsonText } from "../core/json-text.js";
import { fromWasm } from "../engine/crossing.js";
import { wasm } from "../engine/module.js";
import { misfits } from "./validator.js";

const ATTEMPTS = 8;

/** A value that fits a JSON Schema, always the same one. Where none is found, the closest attempt. */
export function sampleFromSchema(schema: object): unknown {
  const text = toJsonText(schema, "The schema");
  let best: { value: unknown; faults: number } | undefined;
  for (let attempt = 0; attempt < ATTEMPTS && best?.faults !== 0; attempt++) {
    const value = fromWasm<unknown>(() => wasm().sample_from_schema(text, attempt));
    const faults = misfits(schema, value)?.length ?? 0;
    if (!best || faults < best.faults) best = { value, faults };
  }
  return best?.value;
}
