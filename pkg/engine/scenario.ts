import type { ScenarioParts } from "../generated/types.js";
import { fromWasm } from "./crossing.js";
import { wasm } from "./module.js";

/** Takes a scenario file apart, or gives null for JSON that is no scenario. Throws `MockSetError`. */
export function parseScenario(bytes: Uint8Array): ScenarioParts | null {
  return fromWasm(() => wasm().read_scenario(bytes));
}
