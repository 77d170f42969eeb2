// `verify({ allow })`: the slips that a real model may make and recover from.

import { isTextList } from "../../base/objects.js";
import { checkOptions } from "../../base/options.js";
import type { Call } from "../../session/call.js";
import type { VerifyOptions } from "./types.js";

type Allow = NonNullable<VerifyOptions["allow"]>;

export function checkAllow(allow: Allow): void {
  checkOptions("allow", allow, ["blocked", "rejected"]);
  for (const [kind, tools = false] of Object.entries(allow)) {
    if (typeof tools !== "boolean" && !isTextList(tools))
      throw new TypeError(`allow.${kind} takes true, or a list of tool names.`);
  }
}

/** Whether `allow` accepts everything that is wrong with a failed call. */
export function isAllowed(call: Call, { blocked, rejected }: Allow = {}): boolean {
  const covers = (tools: Allow["blocked"]) => tools === true || (tools || []).includes(call.tool);
  const { decision, schema } = call;
  if (call.rejected !== undefined) return covers(rejected) && isModelsSlip(call);
  const hasBadArguments =
    decision.malformedArgs === true || schema?.valid === false || call.requestErrors !== undefined;
  if (decision.outcome === "blocked") {
    // A call with no `args` is one on which the engine failed, which is not the model's mistake.
    return call.args !== undefined && (covers(blocked) || (hasBadArguments && covers(rejected)));
  }
  const isServed = decision.response && (call.explanation === undefined || decision.malformedArgs);
  const isHarmless = decision.outcome === "live" ? call.explanation === undefined : isServed;
  // A real service would have refused the call, so a test must not pass on the records that it changed.
  const hasWritten = decision.changes !== undefined || decision.skippedGuard !== undefined;
  return hasBadArguments && covers(rejected) && Boolean(isHarmless) && !hasWritten && !call.outputErrors;
}

/** A request that a server or `fetch` refused is not the model's mistake. Its name is a phrase, so it has a space. */
function isModelsSlip({ via, tool }: Call): boolean {
  return via === "function" || (via === "mcp" && !tool.includes(" "));
}
