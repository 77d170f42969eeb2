import { noteBinding } from "../../session/bindings.js";
import type { Session } from "../../session/session.js";
import { answer, checkFunctionOptions } from "./answer.js";
import { withLaterParameters } from "./later-parameters.js";
import { isAsyncIterable, lastYielded, type LiveRun, type Reading } from "./live.js";
import type { FunctionOptions } from "./options.js";

type AnyFunction = (...parameters: unknown[]) => unknown;

/** `mocks.fn`. The options may stand in the place of the real function. */
export function mockFunction(
  session: Session,
  tool: string,
  second?: AnyFunction | FunctionOptions,
  third?: FunctionOptions,
): AnyFunction {
  const real = typeof second === "function" ? second : undefined;
  const options = (typeof second === "function" ? third : (second ?? third)) ?? {};
  checkFunctionOptions("fn", options);
  noteBinding(session, `fn ${tool}`);
  function mocked(this: unknown, ...parameters: unknown[]): Promise<unknown> {
    const [first, ...context] = parameters;
    const args = context.length > 0 ? withLaterParameters(session, tool, first, context) : first;
    const signal = context.flatMap(signalsIn).find(isSignal);
    const reading: Reading = {};
    const live = real && ((run: LiveRun) => run.watch(() => real.apply(this, parameters), reading));
    const result = answer(session, { tool, args, signal, live }, options);
    if (!isAsyncIterable(result)) return result;
    // The AI SDK looks for a stream before it awaits, and takes the value that was yielded last.
    return Object.assign(Promise.resolve(result), {
      [Symbol.asyncIterator]() {
        reading.ofStream = lastYielded;
        return result[Symbol.asyncIterator]();
      },
    });
  }
  // Some frameworks name a tool after its function.
  return Object.defineProperty(mocked, "name", { value: tool });
}

function signalsIn(context: unknown): unknown[] {
  const { signal, abortSignal } = (context ?? {}) as Record<string, unknown>;
  return [context, signal, abortSignal];
}

/** Tests by shape, because `instanceof` fails across realms. */
function isSignal(value: unknown): value is AbortSignal {
  return (
    typeof (value as AbortSignal | undefined)?.aborted === "boolean" && "addEventListener" in Object(value)
  );
}
