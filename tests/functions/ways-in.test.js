import { tool as langchainTool } from "@langchain/core/tools";
import { RunContext, tool as agentsTool } from "@openai/agents";
import { tool as aiTool } from "ai";
import { createMocks } from "toolmock";
import * as ai from "toolmock/ai";
import * as langchain from "toolmock/langchain";
import * as agents from "toolmock/openai-agents";
import { mcpTransport, serveMcp } from "toolmock/mcp";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { told } from "../frameworks/ai-support.js";
import { SDKS } from "../mcp/support.js";
import { closedLater } from "../support/services.js";
import { waysIn } from "../transports/ways-in.js";
import { changedTo, counterSet } from "./support.js";

const schema = z.object({ n: z.number() });
const real = () => expect.unreachable("the real tool ran");
const quiet = { onWarning() {} };

async function overMcp(transport) {
  const client = closedLater(new SDKS.v2.Client({ name: "test", version: "1" }));
  await client.connect(transport);
  return async (name, args) => JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);
}

/** From mocks, each gives a function that makes a call and resolves to its JSON. */
const inProcess = {
  fn: (mocks) => (name, args) => mocks.fn(name)(args),
  "AI SDK": (mocks) => async (name, args) => {
    const tools = ai.mockTools(mocks, { [name]: aiTool({ inputSchema: schema, execute: real }) });
    return (await told(tools, JSON.stringify(args), { name })).value;
  },
  LangChain: (mocks) => (name, args) =>
    langchain.mockTools(mocks, [langchainTool(real, { name, schema })])[0].invoke(args),
  "OpenAI Agents": (mocks) => (name, args) => {
    const [tool] = agents.mockTools(mocks, [
      agentsTool({ name, description: "", parameters: schema, execute: real }),
    ]);
    return tool.invoke(new RunContext(), JSON.stringify(args));
  },
  "MCP in memory": (mocks) => overMcp(mcpTransport(mocks, quiet)),
  "MCP over HTTP": async (mocks) =>
    overMcp(new SDKS.v2.Http(new URL(closedLater(await serveMcp(mocks, quiet)).url))),
};

const overHttp = (open) => async (mocks) => {
  const fetch = await open(mocks);
  return async (name, args) => {
    const init = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(args),
    };
    return (await fetch(`https://count.example/${name}`, init)).json();
  };
};

describe.for([
  ...Object.entries(inProcess).map(([name, open]) => [name, false, open]),
  ...waysIn.map(([name, open]) => [name, true, overHttp(open)]),
])("%s", ([, routed, open]) => {
  test("a case and an async function change the same records", async () => {
    const mocks = createMocks(counterSet(routed));
    const call = await open(mocks);
    expect(await call("set", { n: 3 })).toEqual({ id: "c", n: 3 });
    expect(await call("double", { n: 0 })).toEqual({ id: "c", n: 6 });
    expect(mocks.changes()).toEqual(changedTo(6));
    expect(mocks.calls[1].decision).toMatchObject({ computed: true, response: { body: '{"id":"c","n":6}' } });
    expect(mocks.report().tools.double).toMatchObject({
      level: "mocked",
      calls: 1,
      exercised: { success: 1 },
      records: [{ table: "counters", updated: 1, keys: ["c"] }],
    });
    mocks.verify();
  });

  test("a function that throws writes nothing, and fails verify() with its stack", async () => {
    const mocks = createMocks(
      counterSet(routed, async function faulty(_args, { records }) {
        records.delete("counters", "c");
        throw new RangeError("a slip in the test");
      }),
    );
    await (await open(mocks))("double", { n: 0 }).catch(() => {});
    expect(mocks.changes()).toEqual([]);
    expect(mocks.report().tools.double).toMatchObject({
      level: "unanswered",
      calls: 1,
      exercised: { error: 0 },
    });
    expect(() => mocks.verify({ allow: { blocked: true, rejected: true } })).toThrow(
      /case 0 of set "Counter".*RangeError: a slip in the test\s+at .*faulty .*ways-in\.test\.js/s,
    );
  });
});
