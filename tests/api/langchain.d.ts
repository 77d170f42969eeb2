declare function mockTools<const Tools extends readonly object[]>(
  mocks: Mocks,
  tools: Tools,
  options?: FunctionOptions,
): { -readonly [Index in keyof Tools]: Tools[Index] };
declare function observeCalls(mocks: Mocks, tools?: readonly object[]): BaseCallbackHandler;
export { mockTools, observeCalls };
import { BaseCallbackHandler } from "@langchain/core/callbacks/base";
