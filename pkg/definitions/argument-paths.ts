import { toJsonText } from "../core/json-text.js";
import { fromWasm } from "../engine/crossing.js";
import { wasm } from "../engine/module.js";
import type { ArgumentPath } from "../generated/types.js";

/** Every argument that a condition can name, nested ones too. A recursive type is entered once. */
export function argumentPaths({ inputSchema }: { inputSchema?: object | undefined }): ArgumentPath[] {
  return inputSchema ? fromWasm(() => wasm().argument_paths(toJsonText(inputSchema, "The schema"))) : [];
}
