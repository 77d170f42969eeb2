import { deepFreeze } from "../base/objects.js";
import type { Decision } from "./generated/types.js";

/** Turns a decision from the wasm into frozen plain data. Its MCP parts arrive as JSON text, and its headers as a Map. */
export function asPlainData<T extends Decision>(decision: T): T {
  const { response } = decision;
  if (response?.content) response.content = JSON.parse(response.content as unknown as string);
  if (response?.mcp) response.mcp = JSON.parse(response.mcp as unknown as string);
  if (response?.js) response.js = JSON.parse(response.js as unknown as string);
  if (response?.rpcError?.data) response.rpcError.data = JSON.parse(response.rpcError.data as string);
  if (response?.headers)
    response.headers = Object.fromEntries(response.headers as unknown as Map<string, string>);
  return deepFreeze(decision);
}
