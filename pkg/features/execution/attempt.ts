// Runs one check's call with its tools live and every other write held back.

import { ToolmockError } from "../../base/errors.js";
import { briefly } from "../../base/wording.js";
import type { Call } from "../../session/call.js";
import type { Override, Session } from "../../session/session.js";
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

export async function attempt(session: Session, check: ExecutionCheck, timeoutMs: number): Promise<Attempt> {
  const { journal } = session;
  const before = journal.total;
  const mockedInside = new Set<string>();
  const started = performance.now();
  let ending: Pick<Attempt, "output" | "failure">;
  let running: Promise<unknown> = Promise.resolve();
  const release = session.overrideDecisions(whileChecking(session, check, mockedInside));
  try {
    ending = { output: await within(timeoutMs, (signal) => (running = (async () => check.run(signal))())) };
  } catch (thrown) {
    ending = { failure: { thrown, timedOut: thrown instanceof ToolmockError && thrown.code === "timeout" } };
  }
  release();
  const durationMs = performance.now() - started;
  if (ending.failure?.timedOut) {
    const why = "a check that was given up on is still running";
    const end = session.overrideDecisions((call) =>
      session.journal === journal ? blockIfWrite(session, call, why) : undefined,
    );
    running.then(end, end);
  }
  const calls = journal.after(before);
  const clean = (text: string) => session.credentials.clean(text);
  const quote = (said: unknown) =>
    briefly(clean(String((said as Error | undefined)?.message ?? said).slice(0, QUOTED_CHARACTERS)));
  return { calls, mockedInside, durationMs, clean, quote, ...ending };
}

/** Sends the check's own tools to their real services, and blocks any other live call that may write. */
function whileChecking(session: Session, check: ExecutionCheck, mockedInside: Set<string>): Override {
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
    return blockIfWrite(session, call, "the running check does not name it in alsoCalls");
  };
}

function blockIfWrite(session: Session, call: Call, why: string): Call | undefined {
  const { tool, decision, via } = call;
  if (decision.outcome !== "live") return undefined;
  if (!session.engine.mayWrite(tool) && !(via === "http" && session.engine.tool(tool)?.writerOnRoute))
    return undefined;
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
