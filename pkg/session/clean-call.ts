// A journal's entry, made fit to write to a file or a log.

import { copyArguments } from "../base/json-text.js";
import type { Mask } from "../engine/engine.js";
import { credentialMask } from "../redact/mask.js";
import { type RedactOptions, Redactor, withoutCuts } from "../redact/redactor.js";
import type { Call } from "./call.js";

/** A redactor that has learned the call's credentials, and the names of those that came in its query. */
function redactorFor(
  { request, rawArgs }: Call,
  options: RedactOptions,
): { redactor: Redactor; inQuery: string[] } {
  const redactor = new Redactor(options);
  const query = new URLSearchParams(request?.url.replace(/^[^?]*/, ""));
  const inQuery = [...query].flatMap(([name, value]) =>
    redactor.isCredential(name, true, value) ? name : [],
  );
  redactor.find(rawArgs, inQuery);
  redactor.find(request?.url ?? "");
  return { redactor, inQuery };
}

/** Keeps credentials out of the call's explanation. */
export function maskFor(call: Call, options: RedactOptions): Mask {
  const { redactor, inQuery } = redactorFor(call, options);
  return credentialMask(redactor, inQuery);
}

/**
 * Without credentials, and without the real tool's answer.
 * An explanation from the engine must have been worded through `maskFor`, as its values may be cut short.
 */
export function cleanCall(call: Call, options: RedactOptions): Call {
  const { request, explanation, rejected, schema, live, decision } = call;
  const { redactor, inQuery } = redactorFor(call, options);
  const cuts = redactor.find(call.rawArgs, inQuery);
  const rawArgs = withoutCuts(call.rawArgs, cuts);
  const clean = (text: string) => redactor.clean(text);
  // A request that no route took is named by its URL.
  const tool = call.via === "http" ? redactor.clean(call.tool) : call.tool;
  const { response } = decision;
  // What a set scripted stays, but a template may have copied an argument.
  const answer = response && {
    ...response,
    body: redactor.withoutKnown(response.body),
    output: redactor.withoutKnown(response.output),
  };
  return {
    ...call,
    tool,
    decision: { ...decision, tool, ...(answer && { response: answer }) },
    ...(cuts.length > 0 && { rawArgs, args: copyArguments(rawArgs, rawArgs) }),
    ...(request && { request: { ...request, url: redactor.clean(request.url) } }),
    ...(explanation !== undefined && { explanation: clean(explanation) }),
    ...(rejected !== undefined && { rejected: clean(rejected) }),
    ...(schema && { schema: { ...schema, errors: schema.errors.map(clean) } }),
    ...(live && { live: { ...live, response: undefined, error: live.error && clean(live.error) } }),
  };
}
