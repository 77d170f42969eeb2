declare function mockTools<Tools extends ToolSet>(
  mocks: Mocks,
  tools: Tools,
  options?: FunctionOptions,
): Tools;
declare function observeCalls(mocks: Mocks): (step: ObservedStep) => void;
export { type ObservedStep, mockTools, observeCalls };
import { ToolSet } from "ai";
interface ObservedStep {
  readonly toolCalls: readonly {
    readonly toolName: string;
    readonly toolCallId?: string;
    readonly input: unknown;
    readonly invalid?: boolean | undefined;
    readonly error?: unknown;
    readonly providerExecuted?: boolean | undefined;
  }[];
  readonly content?: readonly object[];
}
