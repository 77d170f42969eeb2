import type { Decision, ToolDefinition } from "../engine/generated/types.js";
import { lineOf } from "../schema/validate.js";
import { misfits } from "../schema/validator.js";

const MOST_LISTED = 10;

/** Calls that get the same answer share one decision object, so each answer is checked once. */
const checked = new WeakMap<Decision, readonly string[] | undefined>();

/** How a successful JSON response breaks the tool's output schema. It is for stubs and functions, which lint cannot see. */
export function outputErrors(
  decision: Decision,
  definition: ToolDefinition | undefined,
): readonly string[] | undefined {
  const { format, isError, status = 200, body = "" } = decision.response ?? {};
  const schema = definition?.outputSchema;
  if (!schema || format !== "json" || isError || status >= 300 || decision.injected) return undefined;
  if (!checked.has(decision)) {
    const found = misfits(schema, JSON.parse(body), { size: body.length });
    const errors = found.slice(0, MOST_LISTED).map(lineOf);
    checked.set(decision, errors.length > 0 ? Object.freeze(errors) : undefined);
  }
  return checked.get(decision);
}
