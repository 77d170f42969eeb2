import type { CallLine, ScenarioParts } from "./generated/types.js";
import { wasm } from "./module.js";
import { callEngine } from "./refusal.js";

/** Reads one line of JSON Lines of calls. Throws `MockSetError`. */
export function parseCallLine(line: Uint8Array): CallLine {
  return callEngine(() => wasm().read_call_line(line));
}

/** Takes a scenario file apart, or gives null for JSON that is no scenario. Throws `MockSetError`. */
export function parseScenario(bytes: Uint8Array): ScenarioParts | null {
  return callEngine(() => wasm().read_scenario(bytes)) ?? null;
}
