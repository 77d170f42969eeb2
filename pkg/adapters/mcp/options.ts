import { isTextList } from "../../base/objects.js";
import { checkOptions } from "../../base/options.js";
import { checkTimeoutCap } from "../../session/waits.js";

export interface McpOptions {
  /** The name that the server gives itself. By default that of a set's `mcp.serverInfo`, or "toolmock". */
  name?: string | undefined;
  /** Sent to clients as they connect, in place of a set's `mcp.instructions`. */
  instructions?: string | undefined;
  /** The names of this server's tools, when the mocks also hold tools of other servers or of the agent itself. */
  tools?: readonly string[] | undefined;
  /** Makes a "live" call, and gives the real MCP result. An error with an integer `code` goes on as that JSON-RPC error. */
  live?: ((tool: string, args: Record<string, unknown>, signal: AbortSignal) => Promise<object>) | undefined;
  /** How long a `timeout` fault hangs if the client does not cancel. 30 seconds by default. */
  timeoutCapMs?: number | undefined;
  /** Takes the warning about tools with no input schema. By default it goes to standard error. */
  onWarning?: ((message: string) => void) | undefined;
}

export function checkMcpOptions(owner: string, options: McpOptions, others: readonly string[] = []): void {
  checkOptions(owner, options, [
    "name",
    "instructions",
    "tools",
    "live",
    "timeoutCapMs",
    "onWarning",
    ...others,
  ]);
  checkTimeoutCap(options.timeoutCapMs);
  const { tools = [] } = options;
  if (!isTextList(tools))
    throw new TypeError("tools must be a list of tool names. Definitions go to createMocks().");
  if (options.live !== undefined && typeof options.live !== "function") {
    throw new TypeError("live must be a function that calls the real tool.");
  }
}
