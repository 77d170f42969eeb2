import { fromWasm } from "../engine/crossing.js";
import { fillLoader } from "../engine/loader.js";
import type { Diagnostic } from "../generated/types.js";
import { MockSetError } from "./errors.js";
import type { MockOptions, SetInput } from "./types.js";

/** Everything that is wrong with the sets. It takes the options of `createMocks`, and never throws. */
export function lint(sets: SetInput | readonly SetInput[], options?: MockOptions): Diagnostic[] {
  try {
    return fromWasm(() => fillLoader(sets, options ?? {}).lint());
  } catch (error) {
    if (error instanceof MockSetError) return error.diagnostics;
    throw error;
  }
}
