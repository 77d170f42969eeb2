// Tools that the mocks have, but that reach a run by another way than mockTools.

import { Client } from "@modelcontextprotocol/client";
import {
  Agent,
  handoff,
  hostedMcpTool,
  run,
  RunState,
  setTracingDisabled,
  tool,
  toolSearchTool,
  webSearchTool,
} from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { createMocks } from "toolmock";
import { mcpTransport } from "toolmock/mcp";
import { mockTools, observeCalls } from "toolmock/openai-agents";
import { mocksPerTest } from "toolmock/vitest";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";

setTracingDisabled(true);

const named = (name, execute, more) =>
  tool({ name, description: "", parameters: z.object({}), execute, ...more });
let ids = 0;
const call = (name, args = "{}") => functionCall(name, args, { callId: `call${++ids}` });
const script = (...turns) =>
  new ScriptedModel([
    ...turns.map((turn) => [typeof turn === "string" ? call(turn) : turn].flat()),
    [assistantMessage("Done")],
  ]);
const asking = (name) => script(call(name, '{"input":"Refund it."}'));

function shop(options) {
  const mocks = createMocks([], options).on("look").reply("lost").on("refund").reply("mocked");
  const real = vi.fn(() => "real");
  const [look] = mockTools(mocks, [named("look", real)]);
  return { mocks, real, look, refund: named("refund", real) };
}

const mcpServer = (name, callTool) => ({
  name: `server ${++ids}`,
  listTools: async () => [{ name, inputSchema: { type: "object", properties: {} } }],
  callTool,
});

describe.each([false, true])("with no observer, and stream: %s, the mocks answer a tool", (stream) => {
  const billing = (refund) => new Agent({ name: "Billing", model: script("refund"), tools: [refund] });

  test.each(
    Object.entries({
      "beside the mocked ones": ({ look, refund }) => ({ model: script("refund"), tools: [look, refund] }),
      "of a handoff": ({ look, refund }) => ({
        model: script("transfer_to_Billing"),
        tools: [look],
        handoffs: [billing(refund)],
      }),
      "of a handoff() behind another, in a cycle": ({ look, refund }) => {
        const last = billing(refund);
        const middle = new Agent({
          name: "Middle",
          model: script("onward"),
          handoffs: [handoff(last, { toolNameOverride: "onward" })],
        });
        last.handoffs.push(middle);
        return { model: script("transfer_to_Middle"), tools: [look], handoffs: [middle] };
      },
      "of the agent before the one with mocked tools": ({ look, refund }) => ({
        model: script("refund"),
        tools: [refund],
        handoffs: [new Agent({ name: "Later", tools: [look] })],
      }),
      "of an agent that is a tool": ({ look, refund }) => ({
        model: asking("Billing"),
        tools: [look, billing(refund).asTool({})],
      }),
      "of an agent that a tool runs itself": ({ look, refund }) => ({
        model: script("delegate"),
        tools: [look, named("delegate", async () => (await run(billing(refund), "Go.")).finalOutput)],
      }),
      "of an MCP server": ({ look, real }) => ({
        model: script("refund"),
        tools: [look],
        mcpServers: [mcpServer("refund", real)],
      }),
    }),
  )("%s", async (_name, settings) => {
    const world = shop();
    await (
      await run(new Agent({ name: "Support", ...settings(world) }), "Refund it.", { stream })
    ).completed;
    expect(world.real).not.toHaveBeenCalled();
    expect(world.mocks.calls).toMatchObject([{ tool: "refund", decision: { outcome: "case" } }]);
    world.mocks.verify();
  });
});

test("a live agent tool runs its agent on the mocks", async () => {
  const { mocks, real, refund } = shop({ policies: { Billing: "live" } });
  const billing = new Agent({ name: "Billing", model: script("refund"), tools: [refund] });
  const tools = mockTools(mocks, [billing.asTool({ runOptions: { context: {} } })]);
  await run(new Agent({ name: "Support", model: asking("Billing"), tools }), "Refund it.");
  expect(real).not.toHaveBeenCalled();
  expect(mocks.calls.map((made) => made.tool)).toEqual(["Billing", "refund"]);
});

test("a saved run that resumes in a handoff's agent is still mocked", async () => {
  const { mocks, real, look } = shop();
  const build = (first, second) => {
    const billing = new Agent({
      name: "Billing",
      model: second,
      tools: [named("refund", real, { needsApproval: true })],
    });
    return new Agent({ name: "Support", model: first, tools: [look], handoffs: [billing] });
  };
  const paused = await run(build(script("transfer_to_Billing"), script("refund")), "Refund it.");
  const agent = build(script(), script());
  const state = await RunState.fromString(agent, paused.state.toString());
  state.approve(state.getInterruptions()[0]);
  await run(agent, state);
  expect(real).not.toHaveBeenCalled();
  expect(mocks.calls).toMatchObject([{ tool: "refund" }]);
});

test("a tool that the mocks lack runs, and so does a mocked one in a run that has no mocks", async () => {
  const { mocks, real, look, refund } = shop();
  const billing = new Agent({ name: "Billing", model: script("refund"), tools: [refund] });
  const tools = [look, named("add", real)];
  await Promise.all([
    run(new Agent({ name: "Support", model: script("add"), tools, handoffs: [billing] }), "Add."),
    run(billing, "Refund it."),
  ]);
  expect(real).toHaveBeenCalledTimes(2);
  mocks.verify({ allowNoCalls: true });
});

test("a tool under a block policy, or under the SDK's spelling of its name, does not run", async () => {
  const { mocks, real, look } = shop({ policies: { "close-account": "block" } });
  const mcpServers = [mcpServer("close-account", real)];
  await run(
    new Agent({ name: "Support", model: script("close_account"), tools: [look], mcpServers }),
    "Close it.",
  );
  expect(real).not.toHaveBeenCalled();
  expect(() => mocks.verify()).toThrow('"close_account" is blocked');
});

describe("a tool whose own code may reach the mocks runs", () => {
  test("through mocks.fn, even if it answers without a call", async () => {
    const { mocks, look } = shop();
    mocks.fn("refund");
    const own = vi.fn(() => "Over the limit.");
    await run(
      new Agent({ name: "Support", model: script("look", "refund"), tools: [look, named("refund", own)] }),
      "Go.",
    );
    expect(own).toHaveBeenCalledOnce();
    mocks.verify();
  });

  test("through a mock MCP server, and verify() fails for a call that did not arrive", async () => {
    const { mocks, real, look, refund } = shop();
    const client = new Client({ name: "agent", version: "1" });
    await client.connect(mcpTransport(mocks, { onWarning() {} }));
    const mcpServers = [mcpServer("refund", async (name) => (await client.callTool({ name })).content)];
    await run(new Agent({ name: "Support", model: script("refund"), tools: [look], mcpServers }), "Go.");
    mocks.verify();
    await run(new Agent({ name: "Support", model: script("refund"), tools: [look, refund] }), "Go.");
    await client.close();
    expect(real).toHaveBeenCalledOnce();
    expect(() => mocks.verify()).toThrow('"refund" is mocked, but the model\'s call went to the real tool');
  });

  test("through HTTP, and verify() fails if no request reached the mocks", async () => {
    const url = "https://shop.example/refunds";
    const mocks = createMocks({ name: "Shop", tools: { refund: { request: `POST ${url}`, otherwise: {} } } });
    mocks.on("look").reply("lost").call("look");
    await run(
      new Agent({
        name: "Support",
        model: observeCalls(mocks, script("refund")),
        tools: [named("refund", vi.fn())],
      }),
      "Go.",
    );
    expect(() => mocks.verify()).toThrow("Or mock the network");
    mocks.callRequest({ method: "POST", url });
    mocks.verify();
  });
});

describe("a hosted tool", () => {
  const hosted = (allowedTools) =>
    hostedMcpTool({ serverLabel: "shop", serverUrl: "https://shop.example/mcp", allowedTools });

  test("is refused by mockTools, unless all that it may call is live and has no mock", () => {
    const { mocks } = shop({ policies: { search: "live", refund: "live", web_search: "block" } });
    for (const allowed of [undefined, [], ["search", "refund"], ["search", "other"]])
      expect(() => mockTools(mocks, [hosted(allowed)])).toThrow('"shop" is a hosted MCP server');
    expect(() => mockTools(mocks, [webSearchTool()])).toThrow("no mock can answer");
    const live = hosted(["search"]);
    expect(mockTools(mocks, [live])[0]).toBe(live);
  });

  test.each([
    ["mocked tools", ({ look }, model) => ({ model, tools: [look, hosted()] })],
    [
      "an observer",
      ({ mocks }, model) => ({
        model: observeCalls(mocks, model),
        tools: [hosted({ toolNames: ["refund"] })],
      }),
    ],
  ])("stops a run with %s before the model is asked", async (_name, settings) => {
    const world = shop();
    const model = script();
    await expect(run(new Agent({ name: "Support", ...settings(world, model) }), "Go.")).rejects.toThrow(
      "could run the mocked tool",
    );
    expect(model.calls).toEqual([]);
    expect(() => world.mocks.verify()).toThrow("could run the mocked tool");
  });

  test("that only a stored prompt names fails verify()", async () => {
    const { mocks } = shop();
    const ran = {
      type: "hosted_tool_call",
      name: "mcp_call",
      providerData: { type: "mcp_call", name: "refund" },
    };
    await run(
      new Agent({
        name: "Support",
        model: observeCalls(mocks, script("look", ran)),
        tools: mockTools(mocks, [named("look", vi.fn())]),
      }),
      "Go.",
    );
    expect(() => mocks.verify()).toThrow("the model's provider ran the real tool");
  });
});

describe("the observer journals a call that the SDK refuses", () => {
  const refused = (mocks) => mocks.calls.map((made) => [made.tool, made.rejected]);
  const deferred = (mocks) =>
    mockTools(mocks, [named("refund", vi.fn(), { deferLoading: true }), toolSearchTool()]);
  const found = {
    type: "tool_search_output",
    execution: "server",
    status: "completed",
    tools: [{ type: "tool_reference", functionName: "refund" }],
  };

  test.each(["raise_error", "return_error_to_model"])(
    "a deferred tool that is not loaded, under %s",
    async (toolNotFoundBehavior) => {
      const { mocks } = shop();
      const agent = new Agent({
        name: "Support",
        model: observeCalls(mocks, script("refund")),
        tools: deferred(mocks),
      });
      await run(agent, "Go.", { toolNotFoundBehavior }).catch(() => {});
      expect(refused(mocks)).toEqual([["refund", expect.stringContaining("deferred")]]);
    },
  );

  test("a deferred tool that only another agent has loaded", async () => {
    const { mocks } = shop();
    const model = observeCalls(mocks, script([found, call("refund")], "transfer_to_Billing", "refund"));
    const billing = new Agent({ name: "Billing", model, tools: deferred(mocks) });
    const agent = new Agent({ name: "Support", model, tools: deferred(mocks), handoffs: [billing] });
    await run(agent, "Go.", { toolNotFoundBehavior: "return_error_to_model" });
    expect(refused(mocks)).toEqual([
      ["refund", undefined],
      ["refund", expect.stringContaining("deferred")],
    ]);
  });

  test("a caller that the tool does not allow", async () => {
    const { mocks, look } = shop();
    const model = observeCalls(
      mocks,
      script({ ...call("look"), caller: { type: "program", callerId: "p" } }),
    );
    await expect(run(new Agent({ name: "Support", model, tools: [look] }), "Go.")).rejects.toThrow("caller");
    expect(refused(mocks)).toEqual([["look", "The tool does not allow a programmatic call."]]);
  });

  test("a handoff's input of the wrong type", async () => {
    const { mocks } = shop();
    const handoffs = [
      handoff(new Agent({ name: "Billing" }), { inputType: z.object({ why: z.string() }), onHandoff() {} }),
    ];
    const model = observeCalls(mocks, script(call("transfer_to_Billing", '{"why":5}')));
    await expect(run(new Agent({ name: "Support", model, handoffs }), "Go.")).rejects.toThrow("Invalid JSON");
    expect(refused(mocks)).toEqual([["transfer_to_Billing", expect.stringContaining("/why")]]);
  });
});

describe("under mocksPerTest, with tools that were made before any test", () => {
  const mocks = mocksPerTest(createMocks());
  const real = vi.fn();
  const own = vi.fn(mocks.fn("look"));
  const tools = [...mockTools(mocks, [named("other", real)]), named("look", own), named("refund", real)];

  test("a test's own stub keeps the unwrapped tool from running", async () => {
    mocks.on("look").reply("lost").on("refund").reply("mocked");
    await run(new Agent({ name: "Support", model: script("look", "refund"), tools }), "Go.");
    expect(mocks).toHaveCalledToolsInOrder(["look", "refund"], { exact: true });
    expect(own).toHaveBeenCalledOnce();
    expect(real).not.toHaveBeenCalled();
  });
});
