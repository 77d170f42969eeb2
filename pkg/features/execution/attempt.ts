// Runs one check's call with its tools live and every other write held back.

import { ToolmockError } from "../../base/errors.js";
import { briefly } from "../../base/wording.js";
import type { TextRequest } from "../../engine/generated/types.js";
import { mayWrite } from "../../engine/rules.js";
import { type Call, isMocked } from "../../session/call.js";
import type { Override, Session } from "../../session/session.js";
import { graphQlMayWrite } from "../real/graphql.js";
import type { ExecutionCheck } from "./types.js";

export interface Attempt {
  /** The calls that were journalled during the attempt. */
  calls: readonly Call[];
  /** The tools that a mock answered while the checked tool's own code ran. */
  mockedInside: ReadonlySet<string>;
  durationMs: number;
  output?: unknown;
  /** Set if `run` threw or was given up on. */
  failure?: { thrown: unknown; timedOut: boolean };
  /** Removes credentials from text, including those that these calls sent. */
  clean(text: string): string;
  /** Shortens a thrown value or an answer for a message, and removes its credentials. */
  quote(said: unknown): string;
}

/**
 * Text is cut to this length before it is cleaned. Any credential that starts in the part that is shown ends before
 * the cut.
 */
const QUOTED_CHARACTERS = 10_000;

export async function attempt(
  session: Session,
  check: ExecutionCheck,
  { allowWrites, timeoutMs }: { allowWrites: readonly string[]; timeoutMs: number },
): Promise<Attempt> {
  const { journal } = session;
  const before = journal.total;
  const mockedInside = new Set<string>();
  const started = performance.now();
  let ending: Pick<Attempt, "output" | "failure">;
  let running: Promise<unknown> = Promise.resolve();
  const release = session.overrideDecisions(whileChecking(session, check, allowWrites, mockedInside));
  try {
    ending = { output: await within(timeoutMs, (signal) => (running = (async () => check.run(signal))())) };
  } catch (thrown) {
    ending = { failure: { thrown, timedOut: thrown instanceof ToolmockError && thrown.code === "timeout" } };
  }
  release();
  const durationMs = performance.now() - started;
  if (ending.failure?.timedOut) {
    const why = "a check that was given up on is still running";
    const end = session.overrideDecisions((call, request) =>
      session.journal === journal && goesLiveAndMayWrite(session, call, request)
        ? blocked(call, why)
        : undefined,
    );
    running.then(end, end);
  }
  const calls = journal.after(before);
  const clean = (text: string) => session.credentials.clean(text);
  const quote = (said: unknown) =>
    briefly(clean(String((said as Error | undefined)?.message ?? said).slice(0, QUOTED_CHARACTERS)));
  return { calls, mockedInside, durationMs, clean, quote, ...ending };
}

/** A mutation may be sent under the name of a tool that only reads. */
function isMutation(request: TextRequest | undefined): boolean {
  return request !== undefined && graphQlMayWrite(request);
}

function goesLiveAndMayWrite({ engine }: Session, call: Call, request: TextRequest | undefined): boolean {
  if (call.decision.outcome !== "live") return false;
  const known = engine.tool(call.tool);
  if (!request) return engine.mayWrite(call.tool);
  if (!known) return mayWrite({ method: request.method }) || isMutation(request);
  return known.mayWrite || known.writerOnRoute !== undefined || isMutation(request);
}

/** Sends the check's own tools to their real services, and blocks any other live call that may write. */
function whileChecking(
  session: Session,
  check: ExecutionCheck,
  allowWrites: readonly string[],
  mockedInside: Set<string>,
): Override {
  const real = [check.tool, ...(check.alsoCalls ?? [])];
  const inProcess: Call[] = [];
  return (call, request) => {
    const isUnrouted = request !== undefined && session.engine.tool(call.tool) === undefined;
    if (real.includes(call.tool) && !isUnrouted) {
      if (isMutation(request) && !allowWrites.includes(call.tool))
        return blocked(call, "allowWrites does not name it for this GraphQL request");
      const live = decidedAs(call, "live");
      if (call.tool === check.tool && (call.via === "function" || call.via === "mcp")) inProcess.push(live);
      return live;
    }
    if (isMocked(call.decision) && inProcess.some(({ live }) => !live)) mockedInside.add(call.tool);
    const why = "the running check does not name it in alsoCalls";
    return goesLiveAndMayWrite(session, call, request) ? blocked(call, why) : undefined;
  };
}

function blocked(call: Call, why: string): Call {
  const explanation = `${JSON.stringify(call.tool)} may write, and ${why}, so it was blocked.`;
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
