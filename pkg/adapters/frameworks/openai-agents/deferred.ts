// The SDK refuses a call of a deferred tool until a tool search has loaded that tool for the same agent.

import type { ModelRequest, protocol } from "@openai/agents";
import { qualifiedName } from "./sdk-tool.js";

export const NOT_LOADED = "The tool is deferred, and no tool search has loaded it for this agent.";

/** Whether no search can have loaded the tool. `output` is the model's response, up to the call. */
export function isNeverLoaded(name: string, request: ModelRequest, output: readonly object[]): boolean {
  // The request holds only the newest items of a conversation that the server keeps.
  if (request.previousResponseId ?? request.conversationId) return false;
  // The SDK answers a client-side search before it looks at the calls that follow it.
  if (output.some((item) => Object(item).type === "tool_search_call" && isClientSide(item))) return false;
  const items = [...itemsOf(request), ...output] as protocol.ModelItem[];
  return !items.some((item) => item.type === "tool_search_output" && namesIn(item.tools).includes(name));
}

/** Whether the SDK has told the model that the call's tool was not loaded, as when another agent made the search. */
export function wasNotLoaded({ callId }: protocol.FunctionCallItem, request: ModelRequest): boolean {
  const result = itemsOf(request).findLast(
    (item) => item.type === "function_call_result" && item.callId === callId,
  );
  return /^Error: Tool \S+ is not loaded for the current agent/.test(Object(result).output?.text ?? "");
}

function itemsOf({ input }: ModelRequest): protocol.ModelItem[] {
  return typeof input === "string" ? [] : input;
}

function isClientSide(search: object): boolean {
  return (Object(search).execution ?? Object(search).providerData?.execution) !== "server";
}

function namesIn(found: readonly object[], outer?: string): string[] {
  return found.flatMap((entry) => {
    const { type, name, functionName = name, namespace = outer, tools = [] } = Object(entry);
    return type === "namespace" ? namesIn(tools, name) : qualifiedName({ name: functionName }, namespace);
  });
}
