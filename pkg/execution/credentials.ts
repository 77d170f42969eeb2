import type { Call } from "../core/types.js";
import { headersOf } from "../record/live.js";
import type { LiveEntry } from "../record/live-log.js";
import { Redactor } from "../redact/redactor.js";

/** One that knows the credentials of these calls, since services and clients repeat them in their errors. */
export function redactorFor(calls: readonly Call[], sent: readonly LiveEntry[]): Redactor {
  const redactor = new Redactor();
  for (const { request } of sent) if (request) redactor.learnHeaders(headersOf(request));
  for (const { rawArgs, request } of calls) {
    redactor.find(rawArgs);
    redactor.find(request?.url ?? "");
  }
  redactor.settle();
  return redactor;
}
