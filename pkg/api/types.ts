import type { Decision, Explanation, StateValue } from "../engine/generated/types.js";
import type { ForkOverrides, MockRequest } from "../engine/inputs.js";
import type { MockSet } from "../engine/mock-set.js";
import type { RecordChange, Records } from "../engine/records.js";
import type {
  AnyTools,
  ToolFunction,
  ToolName,
  ToolNamed,
  ToolType,
  TypedToolName,
  Untyped,
} from "../engine/tool-types.js";
import type { EffectProbe, EvidenceReport } from "../features/evidence/types.js";
import type { FunctionOptions, MockFunctionOptions, NamedParameters } from "../features/functions/options.js";
import type { LearnOptions } from "../features/recording/options.js";
import type { Route, Stub, StubFields, StubWhen } from "../features/stubs/types.js";
import type { Timeline } from "../features/timeline/types.js";
import type { VerifyOptions } from "../features/verify/types.js";
import type { Call } from "../session/call.js";

/** Answers tool calls, and keeps the counters, state and journal of one conversation. */
export interface Mocks<Tools extends AnyTools = Untyped> {
  /**
   * Starts a case for the tool that has the route. It is tried before the sets and earlier stubs. `more` holds its
   * other fields, such as `times`. End it with `reply` or `respond`.
   */
  on(route: Route, when?: StubWhen<unknown>, more?: StubFields): Stub<ToolType, this>;
  /** Starts a case for the tool that has this name. */
  on<Name extends ToolName<Tools>>(
    tool: Name,
    when?: StubWhen<ToolNamed<Tools, Name>["args"]>,
    more?: StubFields,
  ): Stub<ToolNamed<Tools, Name>, this>;
  /** The answer that the call would get. Changes nothing. `args` is JSON text or a value. */
  match(tool: string, args?: unknown): Decision;
  /** The decision of `match`, and why. */
  explain(tool: string, args?: unknown): Explanation;
  /** Answers the call, advances sequences, `times`, state and records, and journals it. It cannot await an async response function. */
  call(tool: string, args?: unknown): Decision;
  /** `match` for the tool whose `request` fits. A request that fits none is blocked. */
  matchRequest(request: MockRequest): Decision;
  /** `explain` for the tool whose `request` fits. */
  explainRequest(request: MockRequest): Explanation;
  /** `call` for the tool whose `request` fits. */
  callRequest(request: MockRequest): Decision;
  /** The journal, oldest first. */
  readonly calls: readonly Call[];
  /** What has happened, in order: each call with its result and the rows that it changed, and the model's turns. */
  timeline(): Timeline;
  /** The tables. What a test stores here counts as starting data. */
  readonly records: Records;
  /** The net effect of the calls on the records, by table and then key. */
  changes(): RecordChange[];
  /** The values that cases have stored with `setState`. */
  readonly state: Readonly<Record<string, StateValue>>;
  /**
   * An async function that stands in for the tool. It resolves to the response's JSON or text, and rejects for
   * a scripted error or a blocked call. `real` runs only under a "live" policy. An abort signal is taken
   * from any later argument: itself, its `signal` or its `abortSignal`.
   */
  fn<Name extends TypedToolName<Tools>>(
    tool: Name,
    options?: FunctionOptions,
  ): ToolFunction<ToolNamed<Tools, Name>>;
  fn<Name extends ToolName<Tools>, const Names extends readonly string[]>(
    tool: Name,
    options: MockFunctionOptions<Names> & { args: Names },
  ): (
    ...parameters: [...NamedParameters<Names, ToolNamed<Tools, Name>["args"]>, ...context: unknown[]]
  ) => Promise<ToolNamed<Tools, Name>["result"]>;
  fn<Result = unknown>(
    tool: ToolName<Tools>,
    options?: MockFunctionOptions,
  ): (args?: unknown, ...context: unknown[]) => Promise<Result>;
  fn<Parameters extends unknown[], Result>(
    tool: ToolName<Tools>,
    real: ((...parameters: Parameters) => Result) | undefined,
    options?: MockFunctionOptions,
  ): (...parameters: Parameters) => Promise<Awaited<Result>>;
  /** Throws one error that lists every call that was blocked, refused, malformed or against its schema. */
  verify(options?: VerifyOptions): void;
  /** A set that replays the calls that went live since the last `reset()`, without their credentials. */
  recording(options?: LearnOptions): MockSet;
  /** What the calls so far proved about each tool, and what they did not. */
  report(): EvidenceReport;
  /**
   * Asks your own check of the outside state whether the tool's effect is there. It counts only after a real call
   * has succeeded: before one, the probe is not asked and the result is false.
   */
  confirm(tool: string, probe: EffectProbe): Promise<boolean>;
  /** Makes a step current, or none. Counters and state stay. An unknown name throws. */
  step(name: string | null): void;
  /** Puts the mocks back as they were when made or forked. It drops the step, counters, state, journal, changes and later stubs. */
  reset(): void;
  /** Fresh mocks with these sets, stubs and starting data, and no step, counters, state, changes or journal. */
  fork(overrides?: ForkOverrides): Mocks<Tools>;
  /** Frees the engine's memory now. Otherwise garbage collection does. */
  dispose(): void;
}
