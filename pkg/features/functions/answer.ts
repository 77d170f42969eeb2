import { ToolmockError } from "../../base/errors.js";
import { checkOptions } from "../../base/options.js";
import type { Reply } from "../../engine/generated/types.js";
import { type Call, isMocked } from "../../session/call.js";
import type { Session } from "../../session/session.js";
import { checkTimeoutCap } from "../../session/waits.js";
import { LiveRun } from "./live.js";
import type { FunctionOptions } from "./options.js";
import { resultOf } from "./reply.js";

export interface FunctionCall {
  tool: string;
  args: unknown;
  signal: AbortSignal | undefined;
  /** Runs the real tool, and reports to `run` how that ended. */
  live: ((run: LiveRun) => Answer) | undefined;
  /** Turns a scripted value into what the framework expects of a tool. A real tool's value never comes here. */
  present?: ((value: unknown, reply: Reply) => unknown) | undefined;
}

/** The answer is an iterable only when a real tool streams. */
export type Answer = Promise<unknown> | AsyncIterable<unknown>;

export function checkFunctionOptions(owner: string, options: FunctionOptions, more: string[] = []): void {
  checkOptions(owner, options, ["httpErrors", "timeoutCapMs", ...more]);
  checkTimeoutCap(options.timeoutCapMs);
  if (![undefined, "resolve", "reject"].includes(options.httpErrors)) {
    throw new TypeError('httpErrors must be "resolve" or "reject".');
  }
}

/** Answers an in-process call. It is matched and journalled at once, so calls keep the order they were made in. */
export function answer(session: Session, functionCall: FunctionCall, options: FunctionOptions): Answer {
  try {
    return answerOrThrow(session, functionCall, options);
  } catch (error) {
    return Promise.reject(error);
  }
}

function answerOrThrow(session: Session, functionCall: FunctionCall, options: FunctionOptions): Answer {
  const { tool, args, signal } = functionCall;
  if (signal?.aborted) throw signal.reason;
  const call = session.call(tool, args, "function");
  const carryOn = () => carryOut(session, call, functionCall, options);
  return session.compute(call, signal)?.then(carryOn) ?? carryOn();
}

function carryOut(
  session: Session,
  call: Call,
  functionCall: FunctionCall,
  options: FunctionOptions,
): Answer {
  const { tool, signal, live } = functionCall;
  if (isMocked(call.decision)) return play(session, call, functionCall, options);
  if (call.decision.outcome !== "live")
    throw new ToolmockError("blocked", call.explanation ?? `${tool} is blocked.`);
  if (live) return live(new LiveRun(session, call, signal));
  const explanation =
    `${JSON.stringify(tool)} has the policy "live", but no real function to call.\n` +
    `Pass one, as in mocks.fn(${JSON.stringify(tool)}, real), or add a case that answers.`;
  session.fail(call, explanation);
  throw new ToolmockError("blocked", explanation);
}

/** The one place where a scripted response becomes a function's result, for `fn` and every framework. */
async function play(
  session: Session,
  call: Call,
  { tool, signal, present }: FunctionCall,
  options: FunctionOptions,
): Promise<unknown> {
  const isHttp = session.engine.tool(tool)?.kind === "http";
  const reply = await session.play(call, { signal, timeoutCapMs: options.timeoutCapMs });
  const value = resultOf(reply, { tool, isHttp, httpErrors: options.httpErrors });
  try {
    return present ? await present(value, reply) : value;
  } catch (error) {
    // A framework would hand this error to the model as if the set had scripted it, so the call is marked as failed
    // for verify().
    if (error instanceof ToolmockError) session.fail(call, error.message);
    throw error;
  }
}
