// An agent can come by a tool that `mockTools` never saw: through a handoff, middleware or an MCP server, or by an
// oversight. If the mocks have that tool, its real code must not run in a test that passes.

import { ToolmockError } from "../../base/errors.js";
import type { KnownTool } from "../../engine/generated/types.js";
import { hasBinding } from "../../session/bindings.js";
import type { Attachment, Journal, JournalListener } from "../../session/journal.js";
import type { Session } from "../../session/session.js";

/** The tool of this name that a set, a stub or its own policy keeps from running for real. */
export function mockedTool({ engine }: Session, name: string): KnownTool | undefined {
  const isMocked = ({ mocked, policy = "live" }: KnownTool) => mocked || policy !== "live";
  const exact = engine.tool(name);
  if (exact?.policy || exact?.mocked) return isMocked(exact) ? exact : undefined;
  // Frameworks respell an MCP tool's name for the model, and may put "server__" before it.
  const seen = `__${respelled(name)}`;
  return engine.tools().find((tool) => isMocked(tool) && seen.endsWith(`__${respelled(tool.name)}`));
}

function respelled(name: string): string {
  return name.replaceAll(/\W/g, "_");
}

/**
 * Whether an unwrapped tool must not run. A tool whose own code may reach the mocks, over HTTP, MCP or `mocks.fn`,
 * has to run. `verify()` then checks that the call did arrive.
 */
export function mustNotRun(session: Session, name: string): boolean {
  const tool = mockedTool(session, name);
  if (!tool || tool.kind === "http" || !hasBinding(session, "mockTools")) return false;
  return !hasBinding(session, "mcp") && !hasBinding(session, `fn ${tool.name}`);
}

/** Called just before an unwrapped tool runs. Throws if it must not. */
export function beforeUnwrappedCall(session: Session, name: string, callId: unknown): void {
  if (!mustNotRun(session, name)) return noteUnwrappedCall(session, name, callId);
  escapesIn(session).stopped.add(keyOf(name, callId));
  throw stop(
    session,
    `${JSON.stringify(name)} is mocked, but the agent has the real tool, so the call was stopped.\n${WRAP_IT}`,
  );
}

/** Notes that an unwrapped tool was called. Several observers may note the same call. */
export function noteUnwrappedCall(session: Session, name: string, callId: unknown): void {
  const tool = mockedTool(session, name);
  const { stopped, unwrapped } = escapesIn(session);
  if (!tool || stopped.has(keyOf(name, callId))) return;
  const calls = unwrapped.get(tool.name) ?? { isHttp: tool.kind === "http", ids: new Set(), session };
  calls.ids.add(callId ?? {});
  unwrapped.set(tool.name, calls);
}

/** Notes that a wrapped tool has taken a call, for an observer that hears of calls only when their step has ended. */
export function noteWrappedCall(session: Session, name: string, callId: unknown): void {
  escapesIn(session).wrapped.add(keyOf(name, callId));
}

const finishedCalls = new WeakMap<Journal, WeakSet<object>>();

/** For such an observer: notes a call that has run, unless a wrapped tool took it. `call` is the framework's own object. */
export function noteFinishedCall(session: Session, name: string, callId: unknown, call: object): void {
  const finished = finishedCalls.get(session.journal) ?? new WeakSet();
  if (finished.has(call)) return;
  finishedCalls.set(session.journal, finished.add(call));
  // The note is used up, because a later call may have the same id.
  if (!escapesIn(session).wrapped.delete(keyOf(name, callId))) noteUnwrappedCall(session, name, callId);
}

/** Makes `verify()` fail with the message, even if the agent swallows the error that is returned. */
export function stop(session: Session, message: string): ToolmockError {
  escapesIn(session).messages.add(message);
  return new ToolmockError("blocked", message);
}

const WRAP_IT = "Pass the tool through mockTools() where the agent gets it.";

function keyOf(name: string, callId: unknown): string {
  return `${respelled(name)} ${String(callId)}`;
}

interface UnwrappedCalls {
  session: Session;
  isHttp: boolean;
  ids: Set<unknown>;
}

class Escapes implements JournalListener {
  readonly messages = new Set<string>();
  readonly wrapped = new Set<string>();
  readonly stopped = new Set<string>();
  readonly unwrapped = new Map<string, UnwrappedCalls>();
  readonly #journal: Journal;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  problems(): string[] {
    const missing = [...this.unwrapped].filter(([name, calls]) => !this.#haveArrived(name, calls));
    return [
      ...this.messages,
      ...missing.map(
        ([name, { isHttp }]) =>
          `${JSON.stringify(name)} is mocked, but the model's call went to the real tool and never reached the mocks.\n` +
          `${WRAP_IT} Or ${isHttp ? "mock the network" : "connect it to a mock MCP server"}.`,
      ),
    ];
  }

  /** A tool that is built on `mocks.fn` or on HTTP may rightly answer without a call, or make several. */
  #haveArrived(name: string, { session, isHttp, ids }: UnwrappedCalls): boolean {
    if (hasBinding(session, `fn ${name}`)) return true;
    const { calls } = this.#journal;
    if (isHttp && (calls.length === 0 || calls.some(({ via }) => via === "http"))) return true;
    return calls.filter(({ tool, via }) => tool === name && via !== "function").length >= ids.size;
  }
}

const ESCAPES: Attachment<Escapes> = { name: "unwrapped tools", create: (journal) => new Escapes(journal) };

function escapesIn(session: Session): Escapes {
  return session.journal.listener(ESCAPES);
}
