import {
  type FunctionTool,
  type Model,
  type ModelProvider,
  type ModelRequest,
  type protocol,
  RunContext,
} from "@openai/agents";
import type { Mocks } from "../../../api/types.js";
import { checkArguments } from "../../../schema/validate.js";
import type { Journal } from "../../../session/journal.js";
import { type Session, sessionOf } from "../../../session/session.js";
import { joinGuards } from "../nested-runs.js";
import { noteProviderCall } from "../provider-tools.js";
import { isNeverLoaded, NOT_LOADED, wasNotLoaded } from "./deferred.js";
import { checkBuiltInTool, installGuards } from "./guard.js";
import { foreseeRefusal, schemaRefusal } from "./refusal.js";
import { isMadeBySdk, nameOf, parse, qualifiedName } from "./sdk-tool.js";

/**
 * Wraps a model, or a provider's models, to journal the calls that the SDK will refuse itself, such as broken JSON or an
 * unknown tool. Mocked tools journal a wrong type themselves. Pass as `tools` any that are not mocked.
 * It also makes `verify()` fail if a mocked tool ran for real.
 */
export function observeCalls<Observed extends Model | ModelProvider>(
  mocks: Mocks,
  model: Observed,
  tools: readonly { type: string; name: string }[] = [],
): Observed {
  const session = sessionOf(mocks);
  installGuards();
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
  function beforeRequest(request: ModelRequest): void {
    joinGuards(session);
    for (const tool of request.tools) if (tool.type !== "function") checkBuiltInTool(session, tool);
    for (const call of deferredCalls(session)) {
      if (!wasNotLoaded(call, request)) continue;
      deferredCalls(session).delete(call);
      session.reject(qualifiedName(call, call.namespace), call.arguments, "function", NOT_LOADED);
    }
  }

  async function afterResponse(request: ModelRequest, output: readonly object[]): Promise<void> {
    for (const [index, item] of (output as protocol.ModelItem[]).entries()) {
      if (item.type === "hosted_tool_call") noteHostedCall(session, item);
      if (item.type !== "function_call") continue;
      const reason = await refusalOf(request, item, output.slice(0, index));
      if (reason !== undefined)
        foreseeRefusal(session, qualifiedName(item, item.namespace), request, item, reason);
    }
  }

  async function refusalOf(
    request: ModelRequest,
    call: protocol.FunctionCallItem,
    before: readonly object[],
  ): Promise<string | undefined> {
    const name = qualifiedName(call, call.namespace);
    const handoff = request.handoffs.find(({ toolName }) => toolName === name);
    if (handoff) return handoffMisfit(handoff.inputJsonSchema, call.arguments);
    const functions = request.tools.filter((tool) => tool.type === "function");
    const names = functions.map((tool) => qualifiedName(tool, tool.namespace));
    const offered = functions[names.indexOf(name)];
    if (!offered) return `The agent has no such tool. It has: ${names.join(", ") || "none"}.`;
    const parser = parsers.find((candidate) => nameOf(candidate) === name);
    const reason =
      wrongCaller(offered.allowedCallers, call) ??
      brokenJson(call.arguments) ??
      (await misfit(parser, call.arguments));
    if (reason !== undefined || !offered.deferLoading) return reason;
    if (isNeverLoaded(name, request, before)) return NOT_LOADED;
    deferredCalls(session).add(call);
    return undefined;
  }

  return overriding(model, {
    async getResponse(request: ModelRequest) {
      beforeRequest(request);
      const response = await model.getResponse(request);
      await afterResponse(request, response.output);
      return response;
    },
    async *getStreamedResponse(request: ModelRequest) {
      beforeRequest(request);
      for await (const event of model.getStreamedResponse(request)) {
        if (event.type === "response_done") await afterResponse(request, event.response.output);
        yield event;
      }
    },
  });
}

const deferredByJournal = new WeakMap<Journal, Set<protocol.FunctionCallItem>>();

/** The calls of deferred tools that the SDK may yet refuse. The next request tells. */
function deferredCalls({ journal }: Session): Set<protocol.FunctionCallItem> {
  if (!deferredByJournal.has(journal)) deferredByJournal.set(journal, new Set());
  return deferredByJournal.get(journal)!;
}

/** A stored prompt can give the model hosted tools that the request does not list. */
function noteHostedCall(session: Session, { name, providerData }: protocol.HostedToolCallItem): void {
  const isMcp = name === "mcp_call" || providerData?.["type"] === "mcp_call";
  noteProviderCall(session, isMcp ? String(providerData?.["name"] ?? name) : name.replace(/_call$/, ""));
}

function wrongCaller(
  allowed: readonly string[] = ["direct"],
  { caller }: protocol.FunctionCallItem,
): string | undefined {
  const kind = caller?.type === "program" ? "programmatic" : "direct";
  return allowed.includes(kind) ? undefined : `The tool does not allow a ${kind} call.`;
}

/** The SDK does not read the arguments of a handoff that takes no input. */
function handoffMisfit(schema: { properties?: object }, input: string): string | undefined {
  if (Object.keys(schema.properties ?? {}).length === 0) return undefined;
  const errors = checkArguments(schema, input)?.errors ?? [];
  return errors.length > 0
    ? ["The handoff's schema refuses the arguments.", ...errors].join("\n")
    : undefined;
}

async function misfit(tool: FunctionTool | undefined, input: string): Promise<string | undefined> {
  return tool && !(await parse(tool, new RunContext(), input)).ok ? schemaRefusal(tool, input) : undefined;
}

function brokenJson(text: string): string | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    return `The arguments are not valid JSON: ${(error as Error).message}`;
  }
}

/** Replaces some members of an object. Its other methods are bound to it, so that its private fields work. */
function overriding<T extends object>(original: T, overrides: object): T {
  return new Proxy(original, {
    get(target, key) {
      if (Object.hasOwn(overrides, key)) return Reflect.get(overrides, key);
      const member: unknown = Reflect.get(target, key);
      return typeof member === "function" && key !== "constructor" ? member.bind(target) : member;
    },
  });
}
