declare function mockTools<Tools extends Record<string, object>>(
  mocks: Mocks,
  tools: Tools,
  options?: FunctionOptions,
): Tools;
declare function observeCalls(mocks: Mocks): (step: ObservedStep) => void;
export { type ObservedStep, mockTools, observeCalls };
interface ObservedStep {
  readonly toolCalls: readonly {
    readonly payload: {
      readonly toolCallId: string;
      readonly toolName: string;
      readonly args?: unknown;
      readonly providerExecuted?: boolean | undefined;
    };
  }[];
  readonly toolResults: readonly {
    readonly payload: {
      readonly toolCallId: string;
      readonly result?: unknown;
    };
  }[];
  readonly content: readonly object[];
}
