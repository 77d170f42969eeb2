import type { Decision, Explanation, MockSet } from "../engine/generated/types.js";
import type { ForkOverrides, MockRequest } from "../engine/inputs.js";
import type { EffectProbe, EvidenceReport } from "../features/evidence/types.js";
import type { FunctionOptions } from "../features/functions/options.js";
import type { RecordOptions } from "../features/recording/options.js";
import type { VerifyOptions } from "../features/verify/types.js";
import type { Call } from "../session/call.js";

/** Answers tool calls, and keeps the counters, state and journal of one conversation. */
export interface Mocks {
  /** The answer that the call would get. Changes nothing. `args` is JSON text or a value. */
  match(tool: string, args?: unknown): Decision;
  /** The decision of `match`, and why. */
  explain(tool: string, args?: unknown): Explanation;
  /** Answers the call, advances sequences, `times` and state, and journals it. */
  call(tool: string, args?: unknown): Decision;
  /** `match` for the tool whose `request` fits. A request that fits none is blocked. */
  matchRequest(request: MockRequest): Decision;
  /** `explain` for the tool whose `request` fits. */
  explainRequest(request: MockRequest): Explanation;
  /** `call` for the tool whose `request` fits. */
  callRequest(request: MockRequest): Decision;
  /** The journal, oldest first. */
  readonly calls: readonly Call[];
  /**
   * An async function that stands in for the tool. It resolves to the response's JSON or text, and rejects for
   * a scripted error or a blocked call. `real` runs only under a "live" policy. An abort signal is taken
   * from any later argument: itself, its `signal` or its `abortSignal`.
   */
  fn<Result = unknown>(
    tool: string,
    options?: FunctionOptions,
  ): (args?: unknown, ...context: unknown[]) => Promise<Result>;
  fn<Parameters extends unknown[], Result>(
    tool: string,
    real: ((...parameters: Parameters) => Result) | undefined,
    options?: FunctionOptions,
  ): (...parameters: Parameters) => Promise<Awaited<Result>>;
  /** Throws one error that lists every call that was blocked, refused, malformed or against its schema. */
  verify(options?: VerifyOptions): void;
  /** A set that replays the calls that went live since the last `reset()`, without their credentials. */
  recording(options?: RecordOptions): MockSet;
  /** What the calls so far proved about each tool, and what they did not. */
  report(): EvidenceReport;
  /**
   * Asks your own check of the outside state whether the tool's effect is there. It counts only after a real call
   * has succeeded: before one, the probe is not asked and the result is false.
   */
  confirm(tool: string, probe: EffectProbe): Promise<boolean>;
  /** Makes a step current, or none. Counters and state stay. An unknown name throws. */
  step(name: string | null): void;
  /** Forgets the step, counters, state and journal. */
  reset(): void;
  /** Fresh mocks on the same compiled sets, with no step, counters, state or journal. */
  fork(overrides?: ForkOverrides): Mocks;
  /** Frees the engine's memory now. Otherwise garbage collection does. */
  dispose(): void;
}
