// Each way in, as a function that opens it on some mocks and gives `send(tool, argumentText)`.
// Whatever goes live is posted to `origin`, as the tool's real code would.

import { tool as langchainTool } from "@langchain/core/tools";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { tool as agentsTool, RunContext } from "@openai/agents";
import { tool as aiTool, jsonSchema } from "ai";
import { setupServer } from "msw/node";
import * as ai from "toolmock/ai";
import { mockFetch } from "toolmock/fetch";
import * as langchain from "toolmock/langchain";
import { mcpTransport, serveMcp } from "toolmock/mcp";
import { mockHandler } from "toolmock/msw";
import { mockNetwork } from "toolmock/network";
import { serveMocks } from "toolmock/node";
import * as agents from "toolmock/openai-agents";
import { onTestFinished, vi } from "vitest";
import { clients } from "../network/support.js";
import { closedLater } from "../support/services.js";

const ANY_OBJECT = { type: "object", properties: {}, required: [], additionalProperties: true };

const post = (send, origin) => (tool, body) =>
  send(`${origin}/${tool}`, { method: "POST", body }).then((response) => response.text());
const realTool = (origin, tool) => (args) => post(fetch, origin)(tool, JSON.stringify(args));

/** A framework or an MCP client hands over values. Text that is not JSON is then one argument among others. */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return { text };
  }
}

async function mcpClient(transport) {
  const client = closedLater(new Client({ name: "agent", version: "1.0.0" }));
  await client.connect(transport);
  return (name, text) => client.callTool({ name, arguments: parsed(text) });
}

function mcpOptions(origin) {
  const live = async (tool, args) => ({
    content: [{ type: "text", text: await realTool(origin, tool)(args) }],
  });
  return { live, onWarning() {} };
}

const networkClients = ["the global fetch", "a fetch that was kept", "node:http", "undici", "axios"].map(
  (name) => [
    `mockNetwork and ${name}`,
    (mocks, origin) => {
      closedLater(mockNetwork(mocks));
      return (tool, text) => clients[name](`${origin}/${tool}`, text);
    },
  ],
);

export const waysIn = {
  ...Object.fromEntries(networkClients),

  fn: (mocks, origin) => (tool, text) => mocks.fn(tool, realTool(origin, tool))(text),

  mockFetch: (mocks, origin) => post(mockFetch(mocks), origin),

  msw(mocks, origin) {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const server = setupServer(mockHandler(mocks));
    server.listen();
    onTestFinished(() => server.close());
    return post(fetch, origin);
  },

  serveMocks: async (mocks) => post(fetch, closedLater(await serveMocks(mocks)).url),

  mcpTransport: (mocks, origin) => mcpClient(mcpTransport(mocks, mcpOptions(origin))),

  async serveMcp(mocks, origin) {
    const { url } = closedLater(await serveMcp(mocks, mcpOptions(origin)));
    return mcpClient(new StreamableHTTPClientTransport(new URL(url)));
  },

  ai: (mocks, origin) => (name, text) => {
    const real = aiTool({ inputSchema: jsonSchema(ANY_OBJECT), execute: realTool(origin, name) });
    return ai
      .mockTools(mocks, { [name]: real })
      [name].execute(parsed(text), { toolCallId: "1", messages: [] });
  },

  langchain: (mocks, origin) => (name, text) => {
    const [mocked] = langchain.mockTools(mocks, [
      langchainTool(realTool(origin, name), { name, schema: ANY_OBJECT }),
    ]);
    return mocked.invoke({ type: "tool_call", id: "1", name, args: parsed(text) });
  },

  "openai-agents": (mocks, origin) => (name, text) => {
    const settings = { name, description: "", parameters: ANY_OBJECT, strict: false };
    const [mocked] = agents.mockTools(mocks, [agentsTool({ ...settings, execute: realTool(origin, name) })]);
    return mocked.invoke(new RunContext(), text);
  },
};
