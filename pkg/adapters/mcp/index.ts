import { InMemoryTransport, type Transport } from "@modelcontextprotocol/server";
import type { Mocks } from "../../api/types.js";
import type { RunningServer } from "../../node/loopback.js";
import { noteBinding } from "../../session/bindings.js";
import { type Session, sessionOf } from "../../session/session.js";
import type { ListenOptions } from "../control/serve.js";
import { serveOverHttp } from "./http.js";
import { warnOfMissingSchemas } from "./listing.js";
import { checkMcpOptions, type McpOptions } from "./options.js";
import { serveOnTransport } from "./transport.js";

export type { McpOptions, RunningServer };

/** What the transports of both official SDKs have in common. */
export interface McpTransport {
  start(): Promise<void>;
  send(message: object): Promise<void>;
  close(): Promise<void>;
}

export interface McpMockServer {
  /** Serves one client, over a server transport of either official SDK. */
  connect(transport: McpTransport): Promise<void>;
  close(): Promise<void>;
}

function open(owner: string, mocks: Mocks, options: McpOptions, others?: readonly string[]): Session {
  const session = sessionOf(mocks);
  checkMcpOptions(owner, options, others);
  noteBinding(session, "mcp");
  warnOfMissingSchemas(session, options);
  return session;
}

/** A mock MCP server, for a transport of your own. */
export function createMcpServer(mocks: Mocks, options: McpOptions = {}): McpMockServer {
  const session = open("createMcpServer", mocks, options);
  const closers: (() => Promise<void>)[] = [];
  return {
    connect(transport) {
      const { started, close } = serveOnTransport(session, options, transport as Transport);
      closers.push(close);
      return started;
    },
    close: async () => void (await Promise.all(closers.splice(0).map((close) => close()))),
  };
}

/** The client's end of an in-memory connection to a mock server: `await client.connect(mcpTransport(mocks))`. */
export function mcpTransport(mocks: Mocks, options: McpOptions = {}): McpTransport {
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  serveOnTransport(open("mcpTransport", mocks, options), options, serverEnd);
  return clientEnd;
}

/** Serves Streamable HTTP on loopback, on a free port by default. It does not hold the process open. */
export async function serveMcp(
  mocks: Mocks,
  options: McpOptions & ListenOptions = {},
): Promise<RunningServer> {
  open("serveMcp", mocks, options, ["port", "control"]);
  return serveOverHttp(mocks, options);
}
