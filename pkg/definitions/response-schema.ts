import type { ScriptedBody } from "../generated/types.js";
import type { Linted, Loader } from "../generated/wasm/toolmock.js";
import { keysOf, valueAt } from "./pointer.js";
import { misfits } from "./validator.js";

/** Runs the core's lint and adds `response-schema`, for which it needs a validator. Uses the loader up. */
export function lintLoader(loader: Loader): Linted {
  const linting = loader.lint();
  const schemas = new Map<string, object>();
  for (const [index, { tool, json, isTemplate }] of (
    JSON.parse(linting.bodies()) as ScriptedBody[]
  ).entries()) {
    if (!schemas.has(tool)) schemas.set(tool, JSON.parse(linting.output_schema(tool) ?? "{}") as object);
    const body: unknown = JSON.parse(json);
    const isFilledIn = (pointer: string) => {
      const value = valueAt(body, keysOf(pointer));
      return typeof value === "string" && value.includes("{{");
    };
    const found = misfits(schemas.get(tool)!, body, isTemplate ? { isExcused: isFilledIn } : {}) ?? [];
    if (found[0]) linting.add_misfit(index, found[0].pointer, found[0].message, found.length - 1);
  }
  return linting.finish();
}
