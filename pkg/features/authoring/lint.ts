import { optionFaults } from "../../base/options.js";
import { keysOf, pointerTo, valueAt } from "../../base/pointer.js";
import type { Diagnostic, SchemaMismatch } from "../../engine/generated/types.js";
import type { Linted, Loader, SharedSchemas } from "../../engine/generated/wasm/toolmock.js";
import { MOCK_OPTIONS, type MockOptions, type SetInput } from "../../engine/inputs.js";
import { fillLoader } from "../../engine/loader.js";
import { MockSetError } from "../../engine/mock-set-error.js";
import { type KnownComponents, parseSchema } from "../../engine/shared-schemas.js";
import { misfits } from "../../schema/validator.js";

export interface LintOptions extends MockOptions {
  /** Warns of cases that were recorded more than this many days ago. */
  maxAgeDays?: number | undefined;
}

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
    const diagnostics = linted.diagnostics() as Diagnostic[];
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

/**
 * Runs the engine's lint, and gives it the validator that the `response-schema` rule needs. The loader cannot be used
 * again.
 */
export function lintLoader(loader: Loader): Linted {
  const known: KnownComponents = new Map();
  return loader.lint((schemaJson: string, shared?: SharedSchemas) => {
    const schema = parseSchema(schemaJson, shared, known);
    return (json: string, isTemplate: boolean) => firstMismatch(schema, JSON.parse(json), isTemplate);
  });
}

function firstMismatch(schema: object, body: unknown, isTemplate: boolean): SchemaMismatch | undefined {
  const isFilledIn = (pointer: string) => {
    const value = valueAt(body, keysOf(pointer));
    return typeof value === "string" && value.includes("{{");
  };
  const found = misfits(schema, body, isTemplate ? { isExcused: isFilledIn } : {});
  return found[0] && { pointer: found[0].pointer, message: found[0].message, others: found.length - 1 };
}
