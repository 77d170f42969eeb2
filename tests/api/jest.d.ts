declare function mocksPerTest<Tools extends AnyTools = Untyped>(
  base: Mocks<Tools>,
  options?: PerTestOptions,
): JestMocks<Tools>;
declare global {
  namespace jest {
    interface Matchers<R, T = {}> extends ToolMatchers<R> {}
  }
}
declare module "expect" {
  interface Matchers<R extends void | Promise<void>, T = unknown> extends ToolMatchers<R> {}
}
export {
  type ExpectedArguments,
  type ExpectedCall,
  JestMocks,
  type PerTestOptions,
  type TestMocks,
  type ToolMatchers,
  mocksPerTest,
};
interface JestMocks<Tools extends AnyTools = Untyped> extends TestMocks<Tools> {
  concurrent<Parameters extends unknown[]>(
    body: (...parameters: Parameters) => unknown,
  ): (...parameters: Parameters) => Promise<void>;
}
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
