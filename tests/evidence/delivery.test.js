import { Client } from "@modelcontextprotocol/client";
import { join } from "node:path";
import { createMocks } from "toolmock";
import { mcpTransport } from "toolmock/mcp";
import { loadJournal } from "toolmock/node";
import { describe, expect, test, vi } from "vitest";
import { folderWith, startCommand } from "../support/cli.js";
import { closedLater } from "../support/services.js";
import { waysIn } from "../transports/ways-in.js";

const setWith = (respond, request) => ({ name: "Slow", tools: { stock: { request, otherwise: respond } } });
const ROUTE = "GET https://shop.example/stock";
const NOTHING = { success: 0, error: 0, timeout: 0, malformed: 0 };

/** Each gives the route that its tool needs, and from mocks a function that calls the tool. */
const ways = [
  ["fn", undefined, async (mocks) => (signal) => mocks.fn("stock")({}, signal)],
  ...waysIn.map(([name, open]) => [
    name,
    ROUTE,
    async (mocks) => {
      const fetch = await open(mocks);
      return (signal) => fetch("https://shop.example/stock", { signal });
    },
  ]),
  [
    "MCP",
    undefined,
    async (mocks) => {
      const client = closedLater(new Client({ name: "test", version: "1" }));
      await client.connect(mcpTransport(mocks, { onWarning() {} }));
      return (signal) => client.callTool({ name: "stock" }, { signal });
    },
  ],
];

describe.for(ways)("%s", ([, route, open]) => {
  test.for([{ text: "3" }, { isError: true, ...(route && { status: 500 }) }])(
    "%j is not exercised if the agent gives up during its delay",
    async (respond) => {
      const mocks = createMocks(setWith({ ...respond, delayMs: 60_000 }, route));
      const patience = new AbortController();
      const calling = (await open(mocks))(patience.signal).catch(() => "gave up");
      await vi.waitUntil(() => mocks.calls.length > 0, 20_000);
      expect(mocks.report().tools.stock).toMatchObject({ level: "unanswered", exercised: NOTHING });

      patience.abort();
      expect(await calling).toBe("gave up");
      await vi.waitUntil(() => mocks.calls[0].delivery === "abandoned", 20_000);
      const { calls, outcomes, exercised } = mocks.report().tools.stock;
      expect([calls, outcomes.mocked, exercised]).toEqual([1, 1, { ...NOTHING, timeout: 1 }]);
      mocks.verify();
    },
  );

  test("a delayed response that arrives is exercised", async () => {
    const mocks = createMocks(setWith({ text: "3", delayMs: 5 }, route));
    await (
      await open(mocks)
    )(undefined);
    expect(mocks.report().tools.stock).toMatchObject({ calls: 1, exercised: { ...NOTHING, success: 1 } });
  });
});

test("a journal file counts the same", async () => {
  const respond = [
    { text: "3", delayMs: 5 },
    { text: "3", delayMs: 60_000 },
  ];
  const cwd = folderWith({
    "set.json": { name: "Slow", tools: { stock: { request: ROUTE, cases: [{ respond }] } } },
  });
  const { url } = await startCommand(["serve", "set.json", "--journal", "journal"], cwd);
  const journal = () => loadJournal(join(cwd, "journal"));
  await fetch(`${url}/stock`);
  const patience = new AbortController();
  const calling = fetch(`${url}/stock`, { signal: patience.signal }).catch(() => {});
  await vi.waitUntil(() => journal().calls.length === 2, 20_000);
  patience.abort();
  await calling;
  await vi.waitUntil(() => journal().calls[1].delivery === "abandoned", 20_000);
  expect(journal().report().tools.stock).toMatchObject({
    calls: 2,
    exercised: { ...NOTHING, success: 1, timeout: 1 },
  });
});
