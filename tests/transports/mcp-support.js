import { join } from "node:path";
import { Client as Client2, StreamableHTTPClientTransport as Http2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { createMocks } from "toolmock";
import { mcpTransport, serveMcp } from "toolmock/mcp";
import { loadJournal } from "toolmock/node";
import { cliPath, folderWith } from "../support/cli.js";
import { closedLater } from "../support/services.js";

export const SDKS = {
  v1: {
    Client: Client1,
    Http: Http1,
    Stdio: Stdio1,
    call: (client, params, options) => client.callTool(params, undefined, options),
  },
  v2: {
    Client: Client2,
    Http: Http2,
    Stdio: Stdio2,
    call: (client, params, options) => client.callTool(params, options),
  },
};

/** Each gives a client's transport to a new server, and a way to read that server's journal. */
export const WAYS = {
  async memory(_sdk, set, tools, options) {
    const mocks = createMocks(set, { tools, policy: options?.live && "live" });
    return { transport: mcpTransport(mocks, options), journal: () => mocks };
  },
  async http({ Http }, set, tools, options) {
    const mocks = createMocks(set, { tools, policy: options?.live && "live" });
    const { url } = closedLater(await serveMcp(mocks, options));
    return { transport: new Http(new URL(url)), journal: () => mocks };
  },
  async stdio({ Stdio }, set, tools) {
    const cwd = folderWith({ "set.json": set, "tools.json": tools });
    const args = [cliPath, "mcp", "set.json", "--tools", "tools.json", "--journal", "journal"];
    const transport = new Stdio({ command: process.execPath, args, cwd, stderr: "ignore" });
    return { transport, journal: () => loadJournal(join(cwd, "journal")) };
  },
};

/** A connected client that has listed the tools, and so checks results against their output schemas. */
export async function connect(sdk, way, set, tools, options, clientOptions) {
  const { transport, journal } = await way(sdk, set, tools, options);
  const client = closedLater(new sdk.Client({ name: "test", version: "1" }, clientOptions));
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(transport);
  const listed = (await client.listTools()).tools;
  const call = (name, args, callOptions) => sdk.call(client, { name, arguments: args }, callOptions);
  return { client, listed, call, journal, errors };
}
