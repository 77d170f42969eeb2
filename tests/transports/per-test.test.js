// Servers that are started once, and answer from the fork of whichever test is running.

import { MCPServerStreamableHttp, setTracingDisabled } from "@openai/agents";
import { createMocks } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { serveMcp } from "toolmock/mcp";
import { serveMocks } from "toolmock/node";
import { mocksPerTest } from "toolmock/vitest";
import { afterAll, beforeAll, expect, test } from "vitest";

setTracingDisabled(true);

const turn = { request: "GET /turn", cases: [{ respond: [{ text: "1" }, { text: "2" }, { text: "3" }] }] };
const mocks = mocksPerTest(createMocks({ name: "Turns", tools: { turn } }));
const mocked = mockFetch(mocks);

let http, mcp, agentsClient;
beforeAll(async () => {
  [http, mcp] = await Promise.all([serveMocks(mocks), serveMcp(mocks, { onWarning() {} })]);
  agentsClient = new MCPServerStreamableHttp({ url: mcp.url });
  await agentsClient.connect();
});
afterAll(async () => {
  await agentsClient.close();
  await Promise.all([http.close(), mcp.close()]);
});

test.each([1, 2])("test %i has a sequence and a journal of its own, across all three", async () => {
  expect(await (await mocked(`${http.url}/turn`)).text()).toBe("1");
  expect(await (await fetch(`${http.url}/turn`)).text()).toBe("2");
  expect([...(await agentsClient.callTool("turn", {}))]).toEqual([{ type: "text", text: "3" }]);
  expect(mocks.calls.map(({ via }) => via)).toEqual(["http", "http", "mcp"]);
});
