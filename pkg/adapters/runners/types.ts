import type { Mocks } from "../../api/types.js";
import type { WhenEntry, RawMatch, WhenInput } from "../../engine/generated/types.js";
import type { ForkOverrides } from "../../engine/inputs.js";
import type { AnyTools, Untyped } from "../../engine/tool-types.js";
import type { VerifyOptions } from "../../features/verify/types.js";

export interface PerTestOptions {
  /** How each test's fork is verified when the test ends. With false it is not. */
  verify?: VerifyOptions | false | undefined;
  /** Where the tests' evidence is written, for `toolmock report`. By default $TOOLMOCK_REPORT_DIR, or else nowhere. */
  reportDir?: string | URL | false | undefined;
}

/** Mocks that stand for the running test's own fork, wherever and whenever tools were bound to them. */
export interface TestMocks<Tools extends AnyTools = Untyped> extends Mocks<Tools> {
  /** Mocks that stay with this test from wherever they are called, as a server that it starts needs. */
  readonly current: Mocks<Tools>;
  /** Gives this test sets, tried first, or policies of its own. Use it before the test's first call. */
  override(overrides: ForkOverrides): void;
  /** Adds to the options that this test is verified with. With false it is not verified. */
  verifyWith(options: VerifyOptions | false): void;
}

/** A subset of the arguments, as in `raw.subset`, or conditions, as in `when`. */
export type ExpectedArguments =
  // oxlint-disable-next-line typescript/no-explicit-any -- with unknown, a value typed by an interface is refused
  (Readonly<Record<string, any>> & { readonly [Symbol.iterator]?: never }) | readonly WhenEntry[];

/** A tool's name, or a name with what a case would ask of the call. */
export type ExpectedCall =
  | string
  | { readonly tool: string; readonly when?: WhenInput; readonly raw?: RawMatch };

/** The matchers of `expect(mocks)`. Every journalled call counts, answered or not. */
export interface ToolMatchers<Result = void> {
  /** The tool was called at least once. */
  toHaveCalledTool(tool: string): Result;
  /** At least one of the tool's calls has these arguments. */
  toHaveCalledToolWith(tool: string, args: ExpectedArguments): Result;
  /** The tool was called exactly so often. With `args`, only the calls that have them count. */
  toHaveCalledToolTimes(tool: string, times: number, args?: ExpectedArguments): Result;
  /** These calls were made in this order. Others may come between, unless `exact`. */
  toHaveCalledToolsInOrder(calls: readonly ExpectedCall[], options?: { exact?: boolean }): Result;
}
