import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client as Client2, StreamableHTTPClientTransport as Http2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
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
SDKS["2026-07-28"] = { ...SDKS.v2, options: { versionNegotiation: { mode: { pin: "2026-07-28" } } } };

/** The answer to a request as it was sent, with none of the fields dropped that a client does not know. */
export function ask(client, method, params, options) {
  const whole = client instanceof Client1 ? ResultSchema : z.looseObject({});
  return client.request({ method, params }, whole, options);
}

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

/** From 2026-07-28, every result names its server. */
export function withoutServerInfo({ _meta, ...result }) {
  const { "io.modelcontextprotocol/serverInfo": _info, ...meta } = _meta ?? {};
  return Object.keys(meta).length > 0 ? { ...result, _meta: meta } : result;
}

/** A connected client that has listed the tools, and so checks results against their output schemas. */
export async function connect(sdk, way, set, tools, options, clientOptions) {
  const { transport, journal } = await way(sdk, set, tools, options);
  const client = closedLater(new sdk.Client({ name: "test", version: "1" }, clientOptions ?? sdk.options));
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(transport);
  const listed = (await client.listTools()).tools;
  const call = async (name, args, callOptions) =>
    withoutServerInfo(await sdk.call(client, { name, arguments: args }, callOptions));
  return { client, listed, call, journal, errors };
}

const fixture = (name) => [process.execPath, fileURLToPath(new URL(`fixtures/${name}`, import.meta.url))];
/** The commands of two real servers: one written without an SDK, and one on SDK 2.x. */
export const plainServer = fixture("plain-server.js");
export const wikiServer = fixture("wiki-server.js");
