import {
  type FunctionTool,
  type Model,
  type ModelProvider,
  type ModelRequest,
  type protocol,
  RunContext,
} from "@openai/agents";
import type { Mocks } from "../../../api/types.js";
import { type Session, sessionOf } from "../../../session/session.js";
import { foreseeRefusal, schemaRefusal } from "./refusal.js";
import { isMadeBySdk, nameOf, parse, qualifiedName } from "./sdk-tool.js";

/**
 * The model, or the provider's models, journalling the calls that the SDK will refuse itself: broken JSON or an
 * unknown tool. Mocked tools journal a wrong type themselves. Pass as `tools` any that are not mocked.
 */
export function observeCalls<Observed extends Model | ModelProvider>(
  mocks: Mocks,
  model: Observed,
  tools: readonly { type: string; name: string }[] = [],
): Observed {
  const session = sessionOf(mocks);
  const parsers = tools.filter((tool): tool is FunctionTool => tool.type === "function").filter(isMadeBySdk);
  if (typeof (model as Model)?.getResponse === "function")
    return observeModel(session, model as Model, parsers) as Observed;
  if (typeof (model as ModelProvider)?.getModel !== "function") {
    throw new TypeError(
      "observeCalls takes a Model or a ModelProvider. For a model given by name, pass the provider.",
    );
  }
  return overriding(model, {
    getModel: async (name?: string) =>
      observeModel(session, await (model as ModelProvider).getModel(name), parsers),
  });
}

function observeModel(session: Session, model: Model, parsers: readonly FunctionTool[]): Model {
  async function inspect(
    request: ModelRequest,
    output: readonly { type?: string | undefined }[],
  ): Promise<void> {
    for (const item of output) {
      if (item.type === "function_call")
        await inspectCall(session, request, item as protocol.FunctionCallItem, parsers);
    }
  }
  return overriding(model, {
    async getResponse(request: ModelRequest) {
      const response = await model.getResponse(request);
      await inspect(request, response.output);
      return response;
    },
    async *getStreamedResponse(request: ModelRequest) {
      for await (const event of model.getStreamedResponse(request)) {
        if (event.type === "response_done") await inspect(request, event.response.output);
        yield event;
      }
    },
  });
}

async function inspectCall(
  session: Session,
  request: ModelRequest,
  item: protocol.FunctionCallItem,
  parsers: readonly FunctionTool[],
): Promise<void> {
  const name = qualifiedName(item, item.namespace);
  if (request.handoffs.some((handoff) => handoff.toolName === name)) return;
  const tool = parsers.find((candidate) => nameOf(candidate) === name);
  const reason =
    unknownTool(request, name) ?? brokenJson(item.arguments) ?? (await misfit(tool, item.arguments));
  if (reason !== undefined) foreseeRefusal(session, name, request, item, reason);
}

async function misfit(tool: FunctionTool | undefined, input: string): Promise<string | undefined> {
  return tool && !(await parse(tool, new RunContext(), input)).ok ? schemaRefusal(tool, input) : undefined;
}

function unknownTool({ tools }: ModelRequest, name: string): string | undefined {
  const offered = tools.flatMap((tool) =>
    tool.type === "function" ? [qualifiedName(tool, tool.namespace)] : [],
  );
  return offered.includes(name)
    ? undefined
    : `The agent has no such tool. It has: ${offered.join(", ") || "none"}.`;
}

function brokenJson(text: string): string | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    return `The arguments are not valid JSON: ${(error as Error).message}`;
  }
}

/** Other members stay the original's, bound to it so that its private fields work. */
function overriding<T extends object>(original: T, overrides: object): T {
  return new Proxy(original, {
    get(target, key) {
      if (Object.hasOwn(overrides, key)) return Reflect.get(overrides, key);
      const member: unknown = Reflect.get(target, key);
      return typeof member === "function" && key !== "constructor" ? member.bind(target) : member;
    },
  });
}
