import { lintLoader } from "../definitions/response-schema.js";
import { fillLoader } from "../engine/loader.js";
import type { Diagnostic } from "../generated/types.js";
import { MockSetError } from "./errors.js";
import type { LintOptions, SetInput } from "./types.js";

/** Everything that is wrong with the sets. It takes the options of `createMocks`, and never throws. */
export function lint(sets: SetInput | readonly SetInput[], options?: LintOptions): Diagnostic[] {
  const days = options?.maxAgeDays;
  if (days !== undefined && !(Number.isInteger(days) && days >= 0 && days < 2 ** 32)) {
    const message = "maxAgeDays must be a whole number of days, 0 or more";
    return [{ severity: "error", code: "bad-value", message, setIndex: -1, pointer: "/maxAgeDays" }];
  }
  try {
    const loader = fillLoader(sets, options ?? {});
    if (days !== undefined) loader.limit_age(days, Date.now() / 1000);
    const linted = lintLoader(loader);
    const diagnostics = JSON.parse(linted.diagnostics()) as Diagnostic[];
    linted.free();
    return diagnostics;
  } catch (error) {
    if (error instanceof MockSetError) return error.diagnostics;
    throw error;
  }
}
