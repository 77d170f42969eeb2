import { ToolmockError } from "../core/errors.js";
import { sessionOf } from "../core/session-of.js";
import type { Session } from "../core/session.js";
import type { Mocks } from "../core/types.js";
import { ask, confirm } from "../evidence/confirm.js";
import { mayWrite } from "../evidence/may-write.js";
import { briefly } from "../verify/wording.js";
import { messageOf, type RealAnswer, realAnswer } from "./answer.js";
import { type Attempt, attempt, within } from "./attempt.js";
import * as finding from "./findings.js";
import { failed, passed, skipped } from "./findings.js";
import { checkInput } from "./input.js";
import { executionText } from "./text.js";
import type {
  ExecutionCheck,
  ExecutionFinding,
  ExecutionFindings,
  ExecutionOptions,
  ExecutionReport,
  ExecutionResult,
} from "./types.js";

const DEFAULT_TIMEOUT_MS = 30_000;
const busy = new WeakSet<Session["engine"]>();

/**
 * Makes real calls, one after another, and reports on each. While a check runs its tool is live, whatever the
 * sets and policies say. A tool that may write runs only if `allowWrites` names it.
 */
export async function checkExecution<const Outputs extends readonly unknown[]>(
  mocks: Mocks,
  checks: { [Index in keyof Outputs]: ExecutionCheck<Outputs[Index]> },
  options: ExecutionOptions = {},
): Promise<ExecutionReport> {
  const session = sessionOf(mocks);
  const { engine } = session;
  checkInput(checks, options);
  if (busy.has(engine)) {
    throw new ToolmockError(
      "bad-value",
      "These mocks are in another checkExecution(). Await it, or use a fork.",
    );
  }
  busy.add(engine);
  try {
    const results: ExecutionResult[] = [];
    for (const check of checks) results.push(await runCheck(session, check, options));
    return { pass: results.every(({ pass }) => pass), results, text: executionText(results) };
  } finally {
    busy.delete(engine);
  }
}

async function runCheck(
  session: Session,
  check: ExecutionCheck,
  options: ExecutionOptions,
): Promise<ExecutionResult> {
  const { tool, denied, alsoCalls = [] } = check;
  const { allowWrites = [], timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const barred = [tool, ...alsoCalls].find((name) => mayWrite(session, name) && !allowWrites.includes(name));
  if (barred !== undefined) {
    return withoutCall(check, `not run: ${barred} may write. To run it, name it in allowWrites.`);
  }

  const made = await attempt(session, check, timeoutMs);
  const own = made.calls.filter((call) => call.tool === tool);
  const last = own.at(-1);
  const extraWrites = finding.extraWrites(session, made, check);
  if (!last || (!last.live && !made.failure?.timedOut)) {
    return withoutCall(check, last?.explanation ?? whyNotReal(tool, own.length, made), { extraWrites });
  }

  const answer = realAnswer(last, made);
  const meantToFail = skipped("the call is meant to be denied");
  const findings = {
    ran: passed("the call was real"),
    success: denied ? meantToFail : finding.success(answer, made),
    authentication: denied ? meantToFail : finding.authentication(answer),
    shape: denied
      ? meantToFail
      : finding.shape(answer, check.shape ?? session.definition(tool)?.outputSchema),
    latency: finding.latency(made, check.budgetMs),
    effect: await effect(session, check, answer, made, timeoutMs),
    retries: finding.retries(session, own, check),
    extraWrites,
    denial: denied ? finding.denial(answer, denied) : skipped("the call is not meant to be denied"),
  };
  const { status } = answer;
  return { ...result(check, findings), ...(status !== undefined && { status }), durationMs: made.durationMs };
}

function result({ tool, name }: ExecutionCheck, findings: ExecutionFindings): ExecutionResult {
  const pass = Object.values(findings).every(({ status }) => status !== "fail");
  return { tool, ...(name !== undefined && { name }), pass, findings };
}

function withoutCall(
  check: ExecutionCheck,
  why: string,
  known?: Partial<ExecutionFindings>,
): ExecutionResult {
  const none = skipped("no real call was seen");
  const rest = {
    success: none,
    authentication: none,
    shape: none,
    latency: none,
    effect: none,
    retries: none,
  };
  return result(check, {
    ran: failed(why.replaceAll("\n", " ")),
    ...rest,
    extraWrites: none,
    denial: none,
    ...known,
  });
}

function whyNotReal(tool: string, ownCalls: number, { calls, failure }: Attempt): string {
  const threw = failure ? ` run() threw: ${briefly(messageOf(failure.thrown))}` : "";
  if (ownCalls > 0)
    return `${tool} was let through, but no real tool reported back before run() ended.${threw}`;
  const others = [...new Set(calls.map((call) => call.tool))].join(", ");
  return others
    ? `run() called ${others}, but not ${tool}.${threw}`
    : `no call reached these mocks: run() must call ${tool} through them, as with mockFetch(mocks) or mocks.fn().${threw}`;
}

async function effect(
  session: Session,
  check: ExecutionCheck,
  answer: RealAnswer,
  { output, failure }: Attempt,
  timeoutMs: number,
): Promise<ExecutionFinding> {
  if (!check.effect) {
    const unproved = mayWrite(session, check.tool) && !check.denied;
    return skipped(unproved ? "no probe was given, so the effect is not confirmed" : "no probe was given");
  }
  const probe = () => within(timeoutMs, () => check.effect!(output));
  try {
    if (check.denied) {
      const found = await ask(session.journal, check.tool, probe);
      return found
        ? failed("the probe found the effect of a call that should have none")
        : passed("the probe found no effect");
    }
    if (!answer.ok || failure) return skipped("the call did not succeed, so the probe was not asked");
    const found = await confirm(session.journal, check.tool, probe);
    return found
      ? passed("the probe found the effect")
      : failed("the tool reported success, but the probe found no effect");
  } catch (error) {
    return failed(`the probe failed: ${briefly(messageOf(error))}`);
  }
}
