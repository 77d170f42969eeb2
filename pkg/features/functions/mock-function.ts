import { noteBinding } from "../../session/bindings.js";
import type { Session } from "../../session/session.js";
import { answer, checkFunctionOptions } from "./answer.js";
import { withLaterParameters } from "./later-parameters.js";
import { isAsyncIterable, lastYielded, type LiveRun, type Reading } from "./live.js";
import type { MockFunctionOptions } from "./options.js";

type AnyFunction = (...parameters: unknown[]) => unknown;

/** `mocks.fn`. The options may stand in the place of the real function. */
export function mockFunction(
  session: Session,
  tool: string,
  second?: AnyFunction | MockFunctionOptions,
  third?: MockFunctionOptions,
): AnyFunction {
  const real = typeof second === "function" ? second : undefined;
  const options = (typeof second === "function" ? third : (second ?? third)) ?? {};
  checkFunctionOptions("fn", options, ["args"]);
  const names = checkedNames(options.args);
  noteBinding(session, `fn ${tool}`);
  function mocked(this: unknown, ...parameters: unknown[]): Promise<unknown> {
    const context = parameters.slice(names?.length ?? 1);
    let args = names ? byName(names, parameters) : parameters[0];
    if (context.length > 0) args = withLaterParameters(session, tool, args, context);
    const signal = (names ? parameters : context).flatMap(signalsIn).find(isSignal);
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

function checkedNames(names: unknown): readonly string[] | undefined {
  if (names === undefined) return undefined;
  const areNames = Array.isArray(names) && names.every((name) => typeof name === "string" && name !== "");
  if (areNames && new Set(names).size === names.length) return [...names];
  throw new TypeError('args must list the parameters\' names, each once, as in ["where", "options"].');
}

/** An abort signal is no argument, whether it is a parameter or a member of one. */
function byName(names: readonly string[], parameters: unknown[]): Record<string, unknown> {
  const withoutSignal = (value: unknown) => {
    if (isSignal(value)) return undefined;
    if (!signalsIn(value).some(isSignal)) return value;
    return Object.fromEntries(Object.entries(value as object).filter(([, member]) => !isSignal(member)));
  };
  const named = names.map((name, index) => [name, withoutSignal(parameters[index])] as const);
  return Object.fromEntries(named.filter(([, value]) => value !== undefined));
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
