declare function mocksPerTest(base: Mocks, options?: PerTestOptions): TestMocks;
declare module "vitest" {
  interface Assertion<T = any> extends ToolMatchers {}
}
export {
  type ExpectedArguments,
  type ExpectedCall,
  type PerTestOptions,
  type TestMocks,
  type ToolMatchers,
  mocksPerTest,
};
interface PerTestOptions {
  verify?: VerifyOptions | false | undefined;
  reportDir?: string | URL | false | undefined;
}
interface TestMocks extends Mocks {
  readonly current: Mocks;
  override(overrides: ForkOverrides): void;
  verifyWith(options: VerifyOptions | false): void;
}
interface ToolMatchers<Result = void> {
  toHaveCalledTool(tool: string): Result;
  toHaveCalledToolWith(tool: string, args: ExpectedArguments): Result;
  toHaveCalledToolTimes(tool: string, times: number, args?: ExpectedArguments): Result;
  toHaveCalledToolsInOrder(
    calls: readonly ExpectedCall[],
    options?: {
      exact?: boolean;
    },
  ): Result;
}
type ExpectedArguments =
  | (Readonly<Record<string, any>> & {
      readonly [Symbol.iterator]?: never;
    })
  | readonly Condition[];
type ExpectedCall =
  | string
  | {
      readonly tool: string;
      readonly when?: readonly Condition[];
      readonly raw?: RawMatch;
    };
