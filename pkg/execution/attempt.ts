// Runs one check's call with its tools live and every other write held back.

import { ToolmockError } from "../core/errors.js";
import type { Diversion, Session } from "../core/session.js";
import type { Call } from "../core/types.js";
import { mayWrite } from "../evidence/may-write.js";
import type { ExecutionCheck } from "./types.js";

export interface Attempt {
  /** What the journal gained meanwhile. */
  calls: readonly Call[];
  durationMs: number;
  output?: unknown;
  /** Set if `run` threw or was given up on. */
  failure?: { thrown: unknown; timedOut: boolean };
}

export async function attempt(session: Session, check: ExecutionCheck, timeoutMs: number): Promise<Attempt> {
  const { journal } = session;
  const before = journal.total;
  const started = performance.now();
  let ending: Pick<Attempt, "output" | "failure">;
  session.divert(diversion(session, [check.tool, ...(check.alsoCalls ?? [])]));
  try {
    ending = { output: await within(timeoutMs, (signal) => check.run(signal)) };
  } catch (thrown) {
    ending = { failure: { thrown, timedOut: thrown instanceof ToolmockError && thrown.code === "timeout" } };
  } finally {
    session.divert(undefined);
  }
  const calls = journal.calls.slice(Math.max(0, before - journal.dropped));
  return { calls, durationMs: performance.now() - started, ...ending };
}

function diversion(session: Session, real: readonly string[]): Diversion {
  return (call) => {
    const { tool, decision } = call;
    const isUnrouted = call.request !== undefined && session.engine.tool(tool) === undefined;
    const malformed = decision.malformedArgs && { malformedArgs: true as const };
    if (real.includes(tool) && !isUnrouted) {
      return { ...call, decision: Object.freeze({ tool, outcome: "live", ...malformed }) };
    }
    if (decision.outcome !== "live" || !mayWrite(session, tool)) return undefined;
    const explanation = `${JSON.stringify(tool)} may write, and the running check does not name it in alsoCalls, so it was blocked.`;
    return { ...call, decision: Object.freeze({ tool, outcome: "blocked", ...malformed }), explanation };
  };
}

/** Rejects at the limit, whether or not `work` heeds its signal. */
export async function within<T>(limitMs: number, work: (signal: AbortSignal) => T | Promise<T>): Promise<T> {
  const controller = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const limit = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      const error = new ToolmockError("timeout", `no answer in ${limitMs} ms`);
      reject(error);
      controller.abort(error);
    }, limitMs);
  });
  try {
    return await Promise.race([limit, work(controller.signal)]);
  } finally {
    clearTimeout(timer);
  }
}
