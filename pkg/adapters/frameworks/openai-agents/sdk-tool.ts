// The SDK's tool() closes over the user's schema, errorFunction and execute, and exposes only invoke().
// Just before execute, invoke() calls a hook that it finds on its `details` under a private symbol. Throwing
// from that hook runs the tool's own parsing and error handling without its execute.

import { type FunctionTool, RunContext, tool, ToolTimeoutError } from "@openai/agents";
import { ToolmockError } from "../../../base/errors.js";

export type Details = NonNullable<Parameters<FunctionTool["invoke"]>[2]>;
export type Parsed = { ok: true; value: unknown } | { ok: false; error: unknown };

const BEFORE_EXECUTE = "openai.agents.functionToolParsedInputCallback";
const TIMEOUT_ENFORCED = "functionToolTimeoutAlreadyEnforced";
const OUTPUT_VALIDATOR = "openai.agents.functionToolOutputValidator";
/** The SDK reads these from `details` only just before it calls an errorFunction. */
const FAILURE_SIGNS = [
  "functionToolTraceIncludeSensitiveData",
  "openai.agents.functionToolInvalidOutputFailureCallback",
];

/** A harmless tool, on which the hook is tested before any user's tool depends on it. */
const canary = tool({
  name: "canary",
  description: "",
  parameters: { type: "object", properties: {}, required: [], additionalProperties: false },
  timeoutMs: 60_000,
  execute: () => Promise.reject(new Error("executed")),
}) as FunctionTool;

let tried: Promise<unknown> | undefined;

/** Resolves to what the default errorFunction answers. Rejects if the hook would not keep `execute` from running. */
function trySdk(): Promise<unknown> {
  tried ??= probe(canary, new RunContext(), "{}").then((parsed) => {
    if (parsed.ok) return canary.invoke(new RunContext(), "{}");
    const message = "This release of @openai/agents does not let toolmock stop a tool from running.";
    throw new ToolmockError(
      "version",
      `${message} It works with 0.20. Mocking the transport works with any.`,
    );
  });
  return tried;
}

/** Whether tool() made the `invoke`. Any other `invoke` ignores the hook, and would run the real code. */
export function isMadeBySdk(candidate: FunctionTool): boolean {
  return String(candidate.invoke) === String(canary.invoke);
}

/** Whether `needsApproval` is the user's function, which expects parsed arguments. */
export function decidesApproval(candidate: FunctionTool): boolean {
  return String(candidate.needsApproval) !== String(canary.needsApproval);
}

/** Parses the argument text with the tool's own schema. No other code of the tool runs. */
export async function parse(original: FunctionTool, context: RunContext, input: string): Promise<Parsed> {
  await trySdk();
  return probe(original, context, input);
}

async function probe(original: FunctionTool, context: RunContext, input: string): Promise<Parsed> {
  // After a timeout the SDK passes every error on instead of calling the errorFunction.
  const stop = new ToolTimeoutError({ toolName: original.name, timeoutMs: 1 });
  let parsed: Parsed | undefined;
  const details = stoppingWith({ signal: AbortSignal.abort(stop) }, (value) => {
    parsed = { ok: true, value };
    throw stop;
  });
  const error = await original.invoke(context, input, details).catch((thrown: unknown) => thrown);
  return parsed ?? { ok: false, error };
}

/** What the tool does when its `execute` throws `error`, or when it cannot parse `input`. */
export function fail(
  original: FunctionTool,
  context: RunContext,
  input: string,
  details: Details,
  error: unknown,
): Promise<unknown> {
  const hooked = stoppingWith(details, () => {
    throw error;
  });
  return original.invoke(context, input, hooked);
}

/** Runs the real tool. Its errorFunction turns a failure into a result, so `failed` says which it was. */
export async function runReal(
  original: FunctionTool,
  context: RunContext,
  input: string,
  details: Details,
): Promise<{ output: unknown; failed: boolean }> {
  const defaultFailure = await trySdk();
  let failed = false;
  const watched = new Proxy(details, {
    get(target, key) {
      failed ||= FAILURE_SIGNS.some((sign) => isSymbol(key, sign));
      return isSymbol(key, TIMEOUT_ENFORCED) || Reflect.get(target, key);
    },
  });
  const output = await original.invoke(context, input, watched);
  return { output, failed: failed || output === defaultFailure };
}

/** Applies the tool's `outputSchema`, as the SDK does to what `execute` returns. */
export function checkOutput(
  original: FunctionTool,
  output: unknown,
  context: RunContext,
  details: Details,
): unknown {
  const validator = bySymbol(original, OUTPUT_VALIDATOR);
  return typeof validator === "function" ? validator(output, context, details) : output;
}

/** Tells the runner the parsed arguments, as the SDK does before `execute`. */
export function announce(details: Details, value: unknown): void {
  (bySymbol(details, BEFORE_EXECUTE) as ((value: unknown) => void) | undefined)?.(value);
}

export function isTimeoutEnforced(details: Details | undefined): boolean {
  return details !== undefined && bySymbol(details, TIMEOUT_ENFORCED) === true;
}

/** The name that sets use: `namespace.name` for a tool in a namespace. */
export function qualifiedName({ name }: { name: string }, namespace: unknown): string {
  return typeof namespace === "string" && namespace !== name ? `${namespace}.${name}` : name;
}

export function nameOf(original: FunctionTool): string {
  return qualifiedName(original, bySymbol(original, "functionToolNamespace"));
}

/** Symbols are compared by description, because the SDK's ESM and CommonJS copies each make their own. */
function isSymbol(key: PropertyKey, description: string): boolean {
  return typeof key === "symbol" && key.description === description;
}

function bySymbol(owner: object, description: string): unknown {
  const key = Object.getOwnPropertySymbols(owner).find((symbol) => isSymbol(symbol, description));
  return key && Reflect.get(owner, key);
}

/** Adds the hook to `details`. It marks the timeout as enforced, or the SDK would copy `details` and lose the hook. */
function stoppingWith(details: Details, hook: (value: unknown) => never): Details {
  return new Proxy(details, {
    get: (target, key) =>
      isSymbol(key, BEFORE_EXECUTE) ? hook : isSymbol(key, TIMEOUT_ENFORCED) || Reflect.get(target, key),
  });
}
