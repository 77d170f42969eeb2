import type { FunctionOptions } from "../function/types.js";
import type { EffectProbe, EvidenceReport } from "../evidence/types.js";
import type { Decision, Explanation, MockResponse, MockSet, Policy } from "../generated/types.js";
import type { RecordOptions } from "../record/options.js";
import type { VerifyOptions } from "../verify/options.js";

/** A set as an object, as JSON text, or as a file's bytes. Only text and bytes keep every number's spelling. */
export type SetInput = MockSet | string | Uint8Array;

export interface MockOptions {
  /** Sets by step name. Those of the current step are tried before the conversation's. */
  steps?: Readonly<Record<string, readonly SetInput[]>> | undefined;
  /** For a call that no set answers. "block" by default. */
  policy?: Policy | undefined;
  /** Policies by tool name. */
  policies?: Readonly<Record<string, Policy>> | undefined;
  /** The agent's tool definitions, in any form that `readToolDefinitions` takes. */
  tools?: unknown;
}

export interface LintOptions extends MockOptions {
  /** Warns of cases that were recorded more than this many days ago. */
  maxAgeDays?: number | undefined;
}

export interface ForkOverrides {
  /** Tried before all others. */
  sets?: readonly SetInput[] | undefined;
  policy?: Policy | undefined;
  policies?: Readonly<Record<string, Policy>> | undefined;
}

export interface MockRequest {
  method: string;
  /** A path alone fits routes on any host. */
  url: string | { readonly href: string };
  headers?:
    | Readonly<Record<string, string | readonly string[] | undefined>>
    | Iterable<readonly [string, string]>
    | undefined;
  /** Text, bytes or URLSearchParams as they are sent. Any other value is sent as JSON. */
  body?: unknown;
}

/** The layer that was faked. */
export type Via = "direct" | "function" | "http" | "mcp";

/** What the real tool did with a call that a "live" policy let through. */
export interface LiveResult {
  /** False when it threw, could not be reached, or answered with an error. */
  ok: boolean;
  durationMs: number;
  /** Its answer, as a set would script it. Absent when it gave none. */
  response?: MockResponse;
  /** The message of what it threw, or of the failure that a function returned. */
  error?: string;
}

/** Whether a call's arguments fit the tool's input schema. */
export interface SchemaCheck {
  readonly valid: boolean;
  readonly errors: readonly string[];
}

/** One entry of the journal. Later releases may add fields. */
export interface Call {
  readonly tool: string;
  /** A frozen copy of the arguments, parsed. Text that is not JSON stays text. */
  readonly args: unknown;
  /** The JSON text that was matched. */
  readonly rawArgs: string;
  readonly via: Via;
  readonly decision: Decision;
  /** Present when the `tools` option gives the tool an input schema. */
  readonly schema?: SchemaCheck;
  /** For a call that was blocked or malformed: why, as things stood when it was made. */
  readonly explanation?: string;
  /** Why a framework or server refused the call before it reached any tool. Its outcome is "blocked". */
  readonly rejected?: string;
  /** For an HTTP request. Its headers are left out, as they may hold credentials. */
  readonly request?: { readonly method: string; readonly url: string };
  /** Set once the real tool has answered or failed. */
  readonly live?: LiveResult;
}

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
