import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { ErrorCode, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { version } from "../../../package.json";
import type { Session } from "../../session/session.js";
import { callTool, ProtocolError } from "./call.js";
import { offeredTools, toMcpTool } from "./listing.js";
import type { McpOptions } from "./options.js";

/** Each SDK server would otherwise build its own, which is slow. */
let jsonSchemaValidator: AjvJsonSchemaValidator | undefined;

/** An SDK server for one connection. `drop` is how a `reset` fault breaks it: by default, by closing it. */
export function buildServer(session: Session, options: McpOptions, drop?: () => void): Server {
  const { name = "toolmock", instructions } = options;
  jsonSchemaValidator ??= new AjvJsonSchemaValidator();
  const server = new Server(
    { name, version },
    { capabilities: { tools: {} }, instructions, jsonSchemaValidator },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: offeredTools(session).map(toMcpTool) }));
  // A registered handler never sees a call that the SDK finds invalid, and those must be journalled too.
  server.fallbackRequestHandler = async ({ method, params = {} }, { signal }) => {
    if (method !== "tools/call") throw new ProtocolError(ErrorCode.MethodNotFound, "Method not found");
    return callTool(params, { session, options, signal, drop: drop ?? (() => server.close()) });
  };
  return server;
}
