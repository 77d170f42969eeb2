// Runs the function that is a case's response.

import type { Computation } from "../engine/computation.js";
import type { ResponseContext } from "../engine/functions.js";
import type { Decision, TextRequest } from "../engine/generated/types.js";

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

/** A response function that has yet to run for a call. */
export interface DueFunction {
  computation: Computation;
  /** Gives a copy of the arguments, which the function may change. */
  args(): unknown;
  state: ResponseContext["state"];
  request: TextRequest | undefined;
  /** Called as soon as the function's writes are made, before any other call can write. */
  wrote(): void;
}

/**
 * Gives the call's final decision. A synchronous function gets no promise, so calls write in the order they were made.
 * If a function throws or gives no valid response, nothing is written.
 */
export function runFunction(
  due: DueFunction,
  signal: AbortSignal,
  mayWait: boolean,
): Decision | Promise<Decision> {
  const { computation, state, request } = due;
  const finish = (returned: unknown) => {
    const decision = computation.finish(returned);
    if (decision?.changes) due.wrote();
    // The engine asks for another run when a call that overlapped has changed what this one read.
    return decision ?? runFunction(due, signal, mayWait);
  };
  const abandon = (error: unknown): never => {
    computation.abandon();
    throw error;
  };
  try {
    const { fn, records, record } = computation;
    const returned = fn(due.args(), {
      records,
      record,
      state,
      request: request && requestOf(request),
      signal,
    });
    if (!isThenable(returned)) return finish(returned);
    if (mayWait) return Promise.resolve(returned).then(finish).catch(abandon);
    returned.then(undefined, () => {});
    throw new TypeError("It is async, and mocks.call() does not wait. Call the tool through mocks.fn().");
  } catch (error) {
    return abandon(error);
  }
}

/** What a function threw, with its stack down to where toolmock called it. */
export function stackOf(thrown: unknown): string {
  const { stack = "", message } = Object(thrown) as Error;
  const own = String(stack).replace(/\n[^\n]*\brunFunction\b.*/s, "");
  // Only some JavaScript engines start a stack with the message.
  return own.includes(String(message)) ? own : `${textOfThrown(thrown)}\n${own}`.trim();
}

/** `String()` throws for an object with no prototype, and hides the members of a plain one. */
function textOfThrown(thrown: unknown): string {
  if (Object.prototype.toString.call(thrown) !== "[object Object]") return String(thrown);
  const { message } = thrown as Error;
  return typeof message === "string"
    ? message
    : `An object with ${JSON.stringify(Object.keys(thrown as {}))}`;
}

function requestOf({ method, url, headers, body }: TextRequest): ResponseContext["request"] {
  const joined = new Map<string, string>();
  for (const { name, value } of headers)
    joined.set(name, joined.has(name) ? `${joined.get(name)}, ${value}` : value);
  return { method, url, headers: Object.fromEntries(joined), body };
}

/** Settles as `work` does, unless the signal fires first. `work` goes on either way. */
export function untilAborted(work: Promise<void>, signal: AbortSignal | undefined): Promise<void> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
