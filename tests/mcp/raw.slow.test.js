// JSON-RPC written out by hand. Nothing here comes from an MCP SDK or from the server's code.

import { expect, test } from "vitest";
import { folderWith, startCommand, toolmock } from "../support/cli.js";

const files = {
  "set.json": `{ "name": "Orders", "tools": { "order": { "kind": "mcp", "cases": [
    { "when": [{ "arg": "id", "op": "eq", "value": 9007199254740993 }], "respond": { "json": { "total": 1.50 }, "delayMs": 20 } },
    { "when": [{ "arg": "id", "op": "eq", "value": 0 }], "respond": { "fault": "timeout" } },
    { "when": [{ "arg": "id", "op": "eq", "value": 1 }], "respond": { "fault": "reset" } }
  ] } } }`,
};
const initialize =
  '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}';
const order = (id, number) =>
  `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"order","arguments":{"id": ${number}}}}`;
const found = { content: [{ type: "text", text: '{"total":1.50}' }], structuredContent: { total: 1.5 } };

function converse(lines, ...flags) {
  const { status, stdout, stderr } = toolmock(["mcp", "set.json", ...flags], {
    files,
    input: `${lines.join("\r\n")}\n`,
  });
  const answers = stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  expect(answers.filter(({ jsonrpc }) => jsonrpc !== "2.0")).toEqual([]);
  return { status, stderr, answers, byId: Object.fromEntries(answers.map((answer) => [answer.id, answer])) };
}

test("on stdio, standard output holds only the protocol", () => {
  const { status, stderr, answers, byId } = converse(
    [
      '{"jsonrpc":"2.0","id":"probe","method":"server/discover"}',
      initialize,
      '{"jsonrpc":"2.0","method":"notifications/initialized"}',
      "",
      "not json",
      '{"id":"bare"}',
      '{"jsonrpc":"2.0","id":2,"method":"tools/list"}',
      order(3, "9007199254740993"),
      order(4, "9007199254740992"),
      order(5, "0"),
      '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":5}}',
      '{"jsonrpc":"2.0","id":6,"method":"tools/call"}',
      '{"jsonrpc":"2.0","id":7,"method":"ping"}',
    ],
    "--timeout-cap",
    "10",
  );
  expect(byId[1].result).toMatchObject({
    protocolVersion: "2025-06-18",
    capabilities: { tools: {} },
    serverInfo: { name: "toolmock" },
  });
  expect(byId[2].result.tools).toMatchObject([{ name: "order", inputSchema: { type: "object" } }]);
  expect([byId[3].result, byId[5], byId[7].result]).toEqual([found, undefined, {}]);
  expect(["probe", null, "bare", 4, 6].map((id) => byId[id].error.code)).toEqual([
    -32601, -32700, -32600, -32603, -32602,
  ]);
  expect([status, answers.length]).toEqual([0, 9]);
  expect(stderr).toMatch(/no input schema for "order".*"order" is blocked/s);
});

test.each([
  ["a timeout", 0],
  ["a reset", 1],
])("%s is never answered, and the process ends", (_name, number) => {
  expect(converse([order(1, number)])).toMatchObject({ status: 0, answers: [] });
});

test("structuredContent keeps its numbers as written, on one line", async () => {
  const text = '{\r\n"id": 9007199254740993, "note": "$&"}';
  const set = { name: "s", tools: { order: { otherwise: { text, format: "json" } } } };
  const exact = '"structuredContent":{"id": 9007199254740993, "note": "$&"}';
  const cwd = folderWith({ "set.json": set });
  expect(toolmock(["mcp", "set.json"], { cwd, input: `${order(1, 1)}\n` }).stdout).toContain(exact);
  const { url } = await startCommand(["mcp", "set.json", "--http", "0"], cwd);
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  expect(await (await fetch(url, { method: "POST", headers, body: order(1, 1) })).text()).toContain(exact);
});

test("over HTTP", async () => {
  const { url, stop } = await startCommand(["mcp", "set.json", "--http", "0"], folderWith(files));
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const post = (body) => fetch(url, { method: "POST", headers, body });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  headers["mcp-session-id"] = (await post(initialize)).headers.get("mcp-session-id");
  expect(await (await post(order(2, "9007199254740993"))).json()).toEqual({
    jsonrpc: "2.0",
    id: 2,
    result: found,
  });
  expect((await (await post(order(3, "9007199254740992"))).json()).error.data).toEqual({
    toolmock: "blocked",
  });
  expect((await post(order(4, "1")).catch((error) => error)).cause.code).toBe("ECONNRESET");
  expect((await fetch(url, { headers })).status).toBe(405);
  expect((await fetch(url, { method: "DELETE", headers })).status).toBe(200);
  expect((await stop()).status).toBe(0);
});
