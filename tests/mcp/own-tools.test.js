// A mock server offers and accepts only what the real one would.

import { createMocks } from "toolmock";
import { mcpTransport } from "toolmock/mcp";
import { describe, expect, test } from "vitest";
import { closedLater } from "../support/services.js";
import { SDKS } from "./support.js";

const answer = { otherwise: { text: "ok" } };
const refund = { request: "POST https://shop.example/refunds", ...answer };
const world = { name: "World", tools: { search: answer, post: answer, refund } };
const api = { name: "refund", request: refund.request, parameters: { type: "object" } };
const properties = { limit: { type: "number" }, after: { type: ["string", "null"] } };
const search = { name: "search", inputSchema: { type: "object", properties } };

describe.each(Object.entries(SDKS))("%s", (_name, sdk) => {
  async function connect(mocks, options) {
    const client = closedLater(new sdk.Client({ name: "agent", version: "1" }, sdk.options));
    await client.connect(mcpTransport(mocks, { onWarning() {}, ...options }));
    return client;
  }

  test.each([
    ["sets", world, undefined, undefined, ["search", "post"]],
    ["definitions", world, [api, search], undefined, ["search"]],
    ["sets, when only the routes are defined", world, [api], undefined, ["search", "post"]],
    ["the tools option", world, [api, search], ["post"], ["post"]],
    ["mocks that hold only routes", { name: "Shop", tools: { refund } }, [api], undefined, ["refund"]],
  ])("the server lists and answers its own tools, going by %s", async (_by, set, definitions, tools, own) => {
    const mocks = createMocks(set, { tools: definitions });
    const client = await connect(mocks, { tools });
    expect((await client.listTools()).tools.map(({ name }) => name).toSorted()).toEqual(own.toSorted());
    for (const name of Object.keys(set.tools)) await sdk.call(client, { name }).catch(() => {});
    expect(mocks.calls.filter((call) => !call.rejected).map((call) => call.tool)).toEqual(own);
  });

  test.each([undefined, "live"])(
    "under the policy %s, null fails only where the schema refuses it",
    async (policy) => {
      const mocks = createMocks(policy ? [] : world, { tools: [search], policy });
      const client = await connect(mocks, { live: async () => ({ content: [] }) });
      await sdk.call(client, { name: "search", arguments: { after: null } });
      mocks.verify();
      await sdk.call(client, { name: "search", arguments: { limit: null } });
      expect(() => mocks.verify()).toThrow("/limit");
    },
  );

  test("a resource or a prompt that the server lacks is journalled, until a stub adds it", async () => {
    const mocks = createMocks(world, { policy: {} });
    const client = await connect(mocks);
    await expect(client.readResource({ uri: "wiki://rules" })).rejects.toMatchObject({ code: -32601 });
    await expect(client.getPrompt({ name: "review" })).rejects.toMatchObject({ code: -32601 });
    expect(mocks.calls).toHaveLength(2);
    expect(() => mocks.verify()).toThrow(/has no resources.*has no prompts/s);
    mocks.on("resources/read").reply("Be kind.");
    expect((await client.readResource({ uri: "wiki://rules" })).contents[0].text).toBe("Be kind.");
  });
});

test("the tools option takes only names", () => {
  expect(() => mcpTransport(createMocks(), { tools: [search] })).toThrow("a list of tool names");
});
