import { pointerTo } from "../authoring/text.js";
import { lintLoader } from "../definitions/response-schema.js";
import { fillLoader } from "../engine/loader.js";
import type { Diagnostic } from "../generated/types.js";
import { MockSetError } from "./errors.js";
import { MOCK_OPTIONS, optionFaults } from "./options.js";
import type { LintOptions, SetInput } from "./types.js";

/** Everything that is wrong with the sets. It takes the options of `createMocks`, and never throws. */
export function lint(sets: SetInput | readonly SetInput[], options?: LintOptions): Diagnostic[] {
  const faults = optionFaults("lint", options ?? {}, [...MOCK_OPTIONS, "maxAgeDays"]);
  if (faults.length > 0) {
    return faults.map(({ name, message }) =>
      optionError(name === undefined ? "bad-value" : "unknown-field", message, name),
    );
  }
  const days = options?.maxAgeDays;
  if (days !== undefined && !(Number.isInteger(days) && days >= 0 && days < 2 ** 32)) {
    return [optionError("bad-value", "maxAgeDays must be a whole number of days, 0 or more", "maxAgeDays")];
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

function optionError(code: string, message: string, name?: string): Diagnostic {
  return {
    severity: "error",
    code,
    message,
    setIndex: -1,
    pointer: name === undefined ? "" : pointerTo(name),
  };
}
