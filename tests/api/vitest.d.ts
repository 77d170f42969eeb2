declare function mocksPerTest<Tools extends AnyTools = Untyped>(
  base: Mocks<Tools>,
  options?: PerTestOptions,
): TestMocks<Tools>;
declare module "vitest" {
  interface Assertion extends ToolMatchers {}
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
interface TestMocks<Tools extends AnyTools = Untyped> extends Mocks<Tools> {
  readonly current: Mocks<Tools>;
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
  | readonly WhenEntry[];
type ExpectedCall =
  | string
  | {
      readonly tool: string;
      readonly when?: WhenInput;
      readonly raw?: RawMatch;
    };
