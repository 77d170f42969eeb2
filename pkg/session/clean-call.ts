// A journal's entry, made fit to write to a file or a log.

import { copyArguments } from "../base/json-text.js";
import { cleanConditions } from "../redact/conditions.js";
import { REDACTED, type RedactOptions, Redactor, withoutCuts } from "../redact/redactor.js";
import type { Call } from "./call.js";

/** A failed check in an explanation: its place, and the lines that show both values. */
const FAILED_CHECK = /^( *✗ (?:raw\.\w+ at )?([^\s:]+).*)((?:\n +(?:expected|actual): .*)+)/gm;
/** The start of a string that was too long to show. */
const CUT_SHORT = /(?<=")[^"\n]{4,}(?=…)/g;

/** Without credentials, and without the real tool's answer. */
export function cleanCall(call: Call, options: RedactOptions): Call {
  const { request, explanation, rejected, schema, live, decision } = call;
  const redactor = new Redactor(options);
  const query = new URLSearchParams(request?.url.replace(/^[^?]*/, ""));
  const inQuery = [...query.keys()].filter((name) => redactor.isCredential(name, true));
  redactor.find(call.rawArgs, inQuery);
  redactor.find(request?.url ?? "");
  redactor.settle();

  const cuts = redactor.find(call.rawArgs, inQuery);
  const removed = cuts.map(({ range }) => call.rawArgs.slice(...range));
  const rawArgs = withoutCuts(call.rawArgs, cuts);
  const clean = (text: string) => cleanMessage(text, redactor, removed);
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

function cleanMessage(message: string, redactor: Redactor, removed: readonly string[]): string {
  const isSecret = (place: string) =>
    place.split(/[.[\]"]/).some((name) => redactor.isCredential(name, place.startsWith("$query.")));
  const shown = message
    .replace(FAILED_CHECK, (whole, check: string, place: string, values: string) =>
      isSecret(place) ? check + values.replace(/(: +).*/g, `$1${REDACTED}`) : whole,
    )
    .replace(CUT_SHORT, (start) => (removed.some((value) => value.startsWith(start)) ? REDACTED : start));
  return cleanConditions(shown, redactor);
}
