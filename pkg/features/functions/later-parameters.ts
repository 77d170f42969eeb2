// A function's parameters after the first are usually its framework's context, but they may be data that chooses the
// answer, as in `getPrice({ sku }, "EUR")`. A recording has such data among its arguments, as `$rest`.

import { isObject } from "../../base/objects.js";
import { argumentText } from "../../base/json-text.js";
import { isMocked } from "../../session/call.js";
import type { Session } from "../../session/session.js";

/** What the frameworks put in the context that they pass to a tool. */
const CONTEXT_KEYS =
  /^(signal|abortSignal|toolCall|toolCallId|messages|configurable|callbacks|runId|context)$/;

/** `args`, with `$rest` added if the call goes live or a case tells it apart by that. */
export function withLaterParameters(
  session: Session,
  tool: string,
  args: unknown,
  later: unknown[],
): unknown {
  const rest = later.filter(isData);
  // A tool with an input schema takes all of its arguments in one object.
  if (rest.length === 0 || !isObject(args) || session.definition(tool)?.inputSchema) return args;
  const whole = { ...args, $rest: rest };
  try {
    const plain = session.engine.decide(tool, argumentText(args));
    const withRest = session.engine.decide(tool, argumentText(whole));
    if (!isMocked(withRest)) return withRest.outcome === "live" && !isMocked(plain) ? whole : args;
    const isSame = withRest.set === plain.set && withRest.case === plain.case && withRest.stub === plain.stub;
    return isSame ? args : whole;
  } catch {
    // The call itself reports arguments that the engine cannot take.
    return args;
  }
}

function isData(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return value !== undefined && typeof value !== "function";
  if (Array.isArray(value)) return true;
  const isPlain = Object.getPrototypeOf(Object.getPrototypeOf(value) ?? {}) === null;
  return (
    isPlain && Object.keys(value).length > 0 && !Object.keys(value).some((key) => CONTEXT_KEYS.test(key))
  );
}
