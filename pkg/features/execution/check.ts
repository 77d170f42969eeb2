import { unusable } from "../../base/errors.js";
import type { Call } from "../../session/call.js";
import type { Session } from "../../session/session.js";
import { ask, confirm } from "../evidence/confirm.js";
import { tallyOf } from "../evidence/tally.js";
import { type RealAnswer, realAnswer } from "./answer.js";
import { type Attempt, attempt, within } from "./attempt.js";
import { failed, passed, skipped } from "./findings.js";
import { checkInput } from "./input.js";
import { lastHop, nextHops } from "./redirects.js";
import { executionText } from "./text.js";
import type {
  ExecutionCheck,
  ExecutionFinding,
  ExecutionFindings,
  ExecutionOptions,
  ExecutionReport,
  ExecutionResult,
} from "./types.js";
import * as finding from "./findings.js";

const DEFAULT_TIMEOUT_MS = 30_000;
const busy = new WeakSet<Session["engine"]>();

/** What `checkExecution` does, on the session behind its mocks. */
export async function runChecks(
  session: Session,
  checks: readonly ExecutionCheck[],
  options: ExecutionOptions,
): Promise<ExecutionReport> {
  const { engine } = session;
  checkInput(checks, options);
  if (busy.has(engine)) {
    throw unusable("These mocks are in another checkExecution(). Await it, or use a fork.");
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
  const { tool, alsoCalls = [] } = check;
  const { allowWrites = [], timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  for (const name of [tool, ...alsoCalls].filter((named) => !allowWrites.includes(named))) {
    const writer = session.engine.mayWrite(name) ? name : session.engine.tool(name)?.writerOnRoute;
    if (writer === undefined) continue;
    const why = writer === name ? "may write" : `shares its route with ${writer}, which may write`;
    return withoutCall(check, `not run: ${name} ${why}. To run it, name it in allowWrites.`);
  }

  const { journal } = session;
  const made = await attempt(session, check, { allowWrites, timeoutMs });
  const outcome =
    session.journal === journal
      ? await judge(session, check, made, timeoutMs)
      : withoutCall(check, "the mocks were reset while run() ran, so its calls were not seen.");
  for (const found of Object.values(outcome.findings)) found.message = made.clean(found.message);
  return outcome;
}

async function judge(
  session: Session,
  check: ExecutionCheck,
  made: Attempt,
  timeoutMs: number,
): Promise<ExecutionResult> {
  const { tool, denied } = check;
  const hops = nextHops(made.calls);
  const followed = new Set(hops.values());
  const ofTool = made.calls.filter((call) => call.tool === tool && !followed.has(call));
  const last = ofTool.at(-1);
  // When a function sends its request through the mocks too, one call is journalled twice. Only one of the two ways in
  // is counted.
  const own = ofTool.filter(({ via }) => via === last?.via);
  const discount = (calls: Call[], outcome: "failed" | "pending") =>
    calls.forEach((call) => tallyOf(session.journal).discount(call, outcome));
  const extraWrites = finding.extraWrites(session, made, check);
  if (!last || (!last.live && !made.failure?.timedOut)) {
    return withoutCall(check, last?.explanation ?? whyNotReal(tool, own.length, made), { extraWrites });
  }

  if (made.mockedInside.size > 0) {
    discount(ofTool, "pending");
    const why = `a mock answered ${[...made.mockedInside].join(", ")} while ${tool} ran, so its result may not be real. Name that in alsoCalls.`;
    return withoutCall(check, why, { extraWrites });
  }

  const answer = realAnswer(lastHop(last, hops), made);
  // A function may hide the refusal that its request got, so the function's call is counted as failed too.
  if (!answer.ok)
    discount(
      [...new Set([...ofTool.filter((call) => call === last || call.via !== last.via), lastHop(last, hops)])],
      "failed",
    );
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
    denial: denied
      ? finding.denial(answer, own.slice(0, -1), denied)
      : skipped("the call is not meant to be denied"),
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
  return result(check, {
    ran: failed(why.replaceAll("\n", " ")),
    success: none,
    authentication: none,
    shape: none,
    latency: none,
    effect: none,
    retries: none,
    extraWrites: none,
    denial: none,
    ...known,
  });
}

function whyNotReal(tool: string, ownCalls: number, { calls, failure, quote }: Attempt): string {
  const threw = failure ? ` run() threw: ${quote(failure.thrown)}` : "";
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
  { output, failure, quote }: Attempt,
  timeoutMs: number,
): Promise<ExecutionFinding> {
  if (!check.effect) {
    const unproved = session.engine.mayWrite(check.tool) && !check.denied;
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
    return failed(`the probe failed: ${quote(error)}`);
  }
}
