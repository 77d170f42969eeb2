import { fromWasm } from "./crossing.js";
import type { ScenarioParts } from "./generated/types.js";
import { wasm } from "./module.js";

export interface CallLine {
  /** Null on a line that only changes the step. */
  tool: string | null;
  /** The argument text as written, which `JSON.parse` could not give. */
  args: string;
  step: { name: string | null } | null;
}

/** Reads one line of JSON Lines of calls. Throws `MockSetError`. */
export function parseCallLine(line: Uint8Array): CallLine {
  return fromWasm(() => wasm().read_call_line(line));
}

/** Takes a scenario file apart, or gives null for JSON that is no scenario. Throws `MockSetError`. */
export function parseScenario(bytes: Uint8Array): ScenarioParts | null {
  return fromWasm(() => wasm().read_scenario(bytes));
}
