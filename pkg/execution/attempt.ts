// Runs one check's call with its tools live and every other write held back.

import { ToolmockError } from "../core/errors.js";
import type { Diversion, Session } from "../core/session.js";
import type { Call } from "../core/types.js";
import { mayWrite, writerOnRouteOf } from "../evidence/may-write.js";
import { briefly } from "../verify/wording.js";
import { redactorFor } from "./credentials.js";
import type { ExecutionCheck } from "./types.js";

export interface Attempt {
  /** What the journal gained meanwhile. */
  calls: readonly Call[];
  /** The tools that a mock answered while the checked tool's own code ran. */
  mockedInside: ReadonlySet<string>;
  durationMs: number;
  output?: unknown;
  /** Set if `run` threw or was given up on. */
  failure?: { thrown: unknown; timedOut: boolean };
  /** Text without credentials, these calls' own included. */
  clean(text: string): string;
  /** What was thrown or answered, fit for a message. */
  quote(said: unknown): string;
}

/** More than any credential that starts in the part that is shown. */
const QUOTED_CHARACTERS = 10_000;

/** By session, one for each `run` that has not ended. The last is in force. */
const diversions = new WeakMap<Session, Diversion[]>();

export async function attempt(session: Session, check: ExecutionCheck, timeoutMs: number): Promise<Attempt> {
  const { journal, liveLog } = session;
  const [before, liveBefore] = [journal.total, liveLog.entries.length];
  const mockedInside = new Set<string>();
  const started = performance.now();
  let ending: Pick<Attempt, "output" | "failure">;
  let running: Promise<unknown> = Promise.resolve();
  const release = impose(session, whileChecking(session, check, mockedInside));
  try {
    ending = { output: await within(timeoutMs, (signal) => (running = (async () => check.run(signal))())) };
  } catch (thrown) {
    ending = { failure: { thrown, timedOut: thrown instanceof ToolmockError && thrown.code === "timeout" } };
  }
  release();
  const durationMs = performance.now() - started;
  if (ending.failure?.timedOut) {
    const why = "a check that was given up on is still running";
    const end = impose(session, (call) =>
      session.journal === journal ? heldBack(session, call, why) : undefined,
    );
    running.then(end, end);
  }
  const calls = journal.calls.slice(Math.max(0, before - journal.dropped));
  const redactor = redactorFor(calls, liveLog.entries.slice(liveBefore));
  const clean = (text: string) => redactor.clean(text);
  const quote = (said: unknown) =>
    briefly(clean(String((said as Error | undefined)?.message ?? said).slice(0, QUOTED_CHARACTERS)));
  return { calls, mockedInside, durationMs, clean, quote, ...ending };
}

/** Gives the function that ends it. */
function impose(session: Session, diversion: Diversion): () => void {
  const set = (inForce: Diversion[]) => {
    diversions.set(session, inForce);
    session.divert(inForce.at(-1));
  };
  set([...(diversions.get(session) ?? []), diversion]);
  return () => set((diversions.get(session) ?? []).filter((other) => other !== diversion));
}

function whileChecking(session: Session, check: ExecutionCheck, mockedInside: Set<string>): Diversion {
  const real = [check.tool, ...(check.alsoCalls ?? [])];
  const inProcess: Call[] = [];
  return (call) => {
    const isUnrouted = call.request !== undefined && session.engine.tool(call.tool) === undefined;
    if (real.includes(call.tool) && !isUnrouted) {
      const live = decidedAs(call, "live");
      if (call.tool === check.tool && (call.via === "function" || call.via === "mcp")) inProcess.push(live);
      return live;
    }
    if (call.decision.response && inProcess.some(({ live }) => !live)) mockedInside.add(call.tool);
    return heldBack(session, call, "the running check does not name it in alsoCalls");
  };
}

function heldBack(session: Session, call: Call, why: string): Call | undefined {
  const { tool, decision, via } = call;
  if (decision.outcome !== "live") return undefined;
  if (!mayWrite(session, tool) && !(via === "http" && writerOnRouteOf(session, tool))) return undefined;
  const explanation = `${JSON.stringify(tool)} may write, and ${why}, so it was blocked.`;
  return { ...decidedAs(call, "blocked"), explanation };
}

function decidedAs(call: Call, outcome: "live" | "blocked"): Call {
  const malformed = call.decision.malformedArgs && { malformedArgs: true as const };
  return { ...call, decision: Object.freeze({ tool: call.tool, outcome, ...malformed }) };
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
