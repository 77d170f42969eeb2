import { ToolmockError } from "../../base/errors.js";
import { checkOptions } from "../../base/options.js";
import type { Session } from "../../session/session.js";
import { checkTimeoutCap } from "../../session/waits.js";
import { LiveRun } from "./live.js";
import type { FunctionOptions } from "./options.js";
import { deliver } from "./reply.js";

export interface FunctionCall {
  tool: string;
  args: unknown;
  signal: AbortSignal | undefined;
  /** Runs the real tool, and reports to `run` how that ended. */
  live: ((run: LiveRun) => Answer) | undefined;
}

/** Only a real tool that streams gives an iterable. */
export type Answer = Promise<unknown> | AsyncIterable<unknown>;

export function checkFunctionOptions(owner: string, options: FunctionOptions): void {
  checkOptions(owner, options, ["httpErrors", "timeoutCapMs"]);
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
  const { tool, args, signal, live } = functionCall;
  if (signal?.aborted) throw signal.reason;
  const call = session.call(tool, args, "function");
  const { response, outcome } = call.decision;
  if (response) {
    const isHttp = session.engine.tool(tool)?.kind === "http";
    return deliver(response, { ...options, tool, isHttp, signal, waits: session.waits });
  }
  if (outcome !== "live") throw new ToolmockError("blocked", call.explanation ?? `${tool} is blocked.`);
  if (live) return live(new LiveRun(session, call, signal));
  const explanation =
    `${JSON.stringify(tool)} has the policy "live", but no real function to call.\n` +
    `Pass one, as in mocks.fn(${JSON.stringify(tool)}, real), or add a case that answers.`;
  session.fail(call, explanation);
  throw new ToolmockError("blocked", explanation);
}
