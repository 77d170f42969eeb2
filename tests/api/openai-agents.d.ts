declare function mockTools<
  const Tools extends readonly {
    type: string;
    name: string;
  }[],
>(mocks: Mocks, tools: Tools, options?: FunctionOptions): { -readonly [Index in keyof Tools]: Tools[Index] };
declare function observeCalls<Observed extends Model | ModelProvider>(
  mocks: Mocks,
  model: Observed,
  tools?: readonly {
    type: string;
    name: string;
  }[],
): Observed;
export { mockTools, observeCalls };
import { Model, ModelProvider } from "@openai/agents";
