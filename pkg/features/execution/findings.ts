// The findings of an execution check. Each function judges one aspect of a real call.

import { plural } from "../../base/wording.js";
import { mayWrite } from "../../engine/rules.js";
import { misfits } from "../../schema/validator.js";
import type { Call } from "../../session/call.js";
import type { Session } from "../../session/session.js";
import { readableText } from "../../http/response.js";
import type { RealAnswer } from "./answer.js";
import type { Attempt } from "./attempt.js";
import type { ExecutionCheck, ExecutionFinding } from "./types.js";

export const passed = (message: string): ExecutionFinding => ({ status: "pass", message });
export const failed = (message: string): ExecutionFinding => ({ status: "fail", message });
export const skipped = (message: string): ExecutionFinding => ({ status: "skipped", message });

const MAX_LISTED = 5;
const REFUSALS: Record<number, string> = {
  401: "401 Unauthorized: the credential is missing, wrong or expired",
  403: "403 Forbidden: the credential lacks the permission",
};

/** The body of a refusal is left out, as services repeat the credential there. */
function howItFailed({ status, complaint, instead }: RealAnswer): string {
  if (instead) return `it sent ${instead} in place of an answer`;
  if (status !== undefined && status in REFUSALS) return `status ${status}`;
  return [status && `status ${status}`, complaint].filter(Boolean).join(": ") || "it gave no answer";
}

export function success(answer: RealAnswer, { failure, quote }: Attempt): ExecutionFinding {
  if (failure?.timedOut) return failed(`${quote(failure.thrown)}; the call may still take effect`);
  if (!answer.ok) return failed(`the real tool failed: ${howItFailed(answer)}`);
  if (failure) return failed(`the real tool succeeded, but run() threw: ${quote(failure.thrown)}`);
  return passed(answer.status === undefined ? "the real tool succeeded" : `status ${answer.status}`);
}

export function authentication({ ok, status = 0, instead }: RealAnswer): ExecutionFinding {
  if (instead === "a sign-in page")
    return failed("the service asked to sign in: the credential is missing, wrong or expired");
  if (REFUSALS[status]) return failed(REFUSALS[status]);
  if (status >= 300 && status < 400)
    return skipped("the answer is a redirect, which may lead to a sign-in page");
  return ok ? passed("the call was let in") : skipped("the call failed in a way that does not tell");
}

/** `earlier` are the tool's calls before the one that gave `answer`. */
export function denial(
  answer: RealAnswer,
  earlier: readonly Call[],
  denied: NonNullable<ExecutionCheck["denied"]>,
): ExecutionFinding {
  const wanted = typeof denied === "boolean" ? [403] : [denied].flat();
  const { ok, status = 0 } = answer;
  if (ok || earlier.some(({ live }) => live?.ok))
    return failed("the call succeeded: the credential can do more than it should");
  if (wanted.includes(status)) return passed(`refused with ${REFUSALS[status] ?? `status ${status}`}`);
  const expected = `expected status ${wanted.join(" or ")}`;
  return status === 401
    ? failed(
        `${expected}, got 401 Unauthorized: a credential that is not accepted shows nothing of its permissions`,
      )
    : failed(`${expected}, but it failed otherwise: ${howItFailed(answer)}`);
}

export function shape({ ok, response }: RealAnswer, schema: object | undefined): ExecutionFinding {
  if (!schema) return skipped("no shape was given, and the tool has no output schema");
  if (!ok) return skipped("there is no successful answer to check");
  if (!response || response.events)
    return failed("the answer is a stream, or is not text, so it cannot be checked");
  const found = misfits(schema, bodyOf(readableText(response), response.format === "json", schema));
  if (found.length === 0) return passed("the answer fits the schema");
  const lines = found
    .slice(0, MAX_LISTED)
    .map(({ pointer, message }) => `${pointer || "the answer"}: ${message}`);
  return failed(
    [...lines, ...(found.length > MAX_LISTED ? [`And ${found.length - MAX_LISTED} more.`] : [])].join(" "),
  );
}

/** Many MCP tools send their JSON as plain text. */
function bodyOf(text: string, isJson: boolean, schema: { type?: unknown }): unknown {
  try {
    return isJson || schema.type !== "string" ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

export function latency({ durationMs }: Attempt, budgetMs: number | undefined): ExecutionFinding {
  const took = `${Math.ceil(durationMs)} ms`;
  if (budgetMs === undefined) return skipped(`${took}, and no budget was given`);
  return durationMs <= budgetMs
    ? passed(`${took} of ${budgetMs} ms`)
    : failed(`${took}, over the budget of ${budgetMs} ms`);
}

export function retries(
  session: Session,
  own: readonly Call[],
  { tool, maxCalls = 1 }: ExecutionCheck,
): ExecutionFinding {
  const count = plural(own.length, "call");
  if (own.length <= maxCalls) return passed(count);
  const endings = own
    .slice(0, MAX_LISTED)
    .map(({ live }) => live?.response?.status ?? (live?.ok ? "ok" : "failed"));
  const listed = `${endings.join(", ")}${own.length > MAX_LISTED ? ", …" : ""}`;
  const risk = session.engine.mayWrite(tool) ? "; each may have written" : "";
  return failed(`${count} (${listed}), with at most ${maxCalls} expected${risk}`);
}

export function extraWrites(session: Session, { calls }: Attempt, check: ExecutionCheck): ExecutionFinding {
  const expected = [...(check.alsoCalls ?? [])];
  const extra = new Map<string, number>();
  for (const { tool, decision, request } of calls) {
    const onlyReads =
      request && !session.engine.tool(tool)
        ? !mayWrite({ method: request.method })
        : !session.engine.mayWrite(tool);
    if (tool === check.tool || onlyReads) continue;
    if (expected.includes(tool)) {
      expected.splice(expected.indexOf(tool), 1);
      continue;
    }
    const answeredBy = decision.response ? "mocked" : decision.outcome === "live" ? "real" : "blocked";
    const what = `${tool} (${answeredBy})`;
    extra.set(what, (extra.get(what) ?? 0) + 1);
  }
  if (extra.size === 0) return passed("none");
  return failed(
    Array.from(extra, ([what, count]) => `${plural(count, "unexpected call")} of ${what}`).join(", "),
  );
}
