// Whatever turns a call away, and on whichever transport, it is journalled once and fails verify().

import { join } from "node:path";
import { PassThrough } from "node:stream";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { createMocks } from "toolmock";
import { createMcpServer, mcpTransport, serveMcp } from "toolmock/mcp";
import { loadJournal } from "toolmock/node";
import { expect, test, vi } from "vitest";
import { sessionOf } from "../../pkg/session/session.ts";
import { folderWith, startCommand, toolmock } from "../support/cli.js";
import { closedLater, rawRequest } from "../support/services.js";
import { plainServer } from "./support.js";

const set = { name: "Bank", tools: { pay: { otherwise: { text: "paid" } } } };
const quiet = { onWarning() {} };
const UNREADABLE = "(unreadable MCP message)";
const good = {
  jsonrpc: "2.0",
  id: 1,
  method: "tools/call",
  params: { name: "pay", arguments: { cents: 5 } },
};
const withMeta = (_meta) => ({ ...good, params: { ...good.params, _meta } });
const revision = (version) => ({
  "io.modelcontextprotocol/protocolVersion": version,
  "io.modelcontextprotocol/clientCapabilities": {},
});

const MALFORMED = [
  { ...good, jsonrpc: undefined },
  { ...good, id: undefined },
  { ...good, id: null },
  { ...good, extra: 1 },
  withMeta({ progressToken: {} }),
];
/** The SDK turns these away before any handler. */
const WRONG_REVISION = [
  withMeta(revision("2099-01-01")),
  withMeta({ ...revision("2026-07-28"), "io.modelcontextprotocol/clientCapabilities": 1 }),
];
const NOT_JSON = [JSON.stringify(good).replace("5", "NaN"), JSON.stringify(good).slice(0, -9)];
const texts = (messages) => messages.map((message) => JSON.stringify(message));
const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };

function expectRefused(journal, tools, answered = 0) {
  const refused = journal.calls.filter(({ rejected }) => rejected);
  expect(refused.map(({ tool }) => tool).toSorted()).toEqual(tools.toSorted());
  expect(journal.calls).toHaveLength(tools.length + answered);
  expect(() => journal.verify()).toThrow("was refused before it reached a tool");
}
const named = (messages, unreadable = []) => [
  ...messages.map(() => "pay"),
  ...unreadable.map(() => UNREADABLE),
];

test("in memory", async () => {
  const mocks = createMocks(set);
  const transport = mcpTransport(mocks, quiet);
  const answers = [];
  transport.onmessage = (message) => answers.push(message);
  const bad = [...MALFORMED, ...WRONG_REVISION];
  for (const [index, message] of [...bad, good].entries()) {
    await transport.send(message);
    await vi.waitFor(() => expect(answers).toHaveLength(index + 1));
  }
  expect(answers.map(({ error }) => Boolean(error))).toEqual([...bad.map(() => true), false]);
  expectRefused(mocks, named(bad), 1);
});

test("a call that is sent as the connection closes", async () => {
  const mocks = createMocks(set);
  const transport = mcpTransport(mocks, quiet);
  await Promise.all([transport.send(good), transport.close()]);
  await new Promise((resolve) => setTimeout(resolve, 20));
  expectRefused(mocks, ["pay"]);
});

test("on the stdio transport of SDK 1.x", async () => {
  const mocks = createMocks(set);
  const [input, output] = [new PassThrough(), new PassThrough()];
  await closedLater(createMcpServer(mocks, quiet)).connect(new StdioServerTransport(input, output));
  input.write(`${[...NOT_JSON, JSON.stringify(good)].join("\n")}\n`);
  await vi.waitFor(() => expect(String(output.read())).toContain("paid"));
  expectRefused(mocks, named([], NOT_JSON), 1);
});

test("over HTTP", async () => {
  const mocks = createMocks(set);
  const { url } = closedLater(await serveMcp(mocks, quiet));
  const post = (body, init, to = url) => fetch(to, { method: "POST", headers, body, ...init });
  const body = JSON.stringify(good);
  const refused = [
    ...[...texts([...MALFORMED, ...WRONG_REVISION]), ...NOT_JSON].map((text) => post(text)),
    post(JSON.stringify(withMeta(revision("2026-07-28")))),
    post(body, { headers: { ...headers, accept: "text/html" } }),
    post(body, { headers: { ...headers, "content-type": "text/plain" } }),
    post(body, { headers: { ...headers, "mcp-protocol-version": "1999-01-01" } }),
    post(body, { method: "PUT" }),
    post(body, {}, `${url}/other`),
    post(JSON.stringify([good, {}])),
  ];
  expect((await Promise.all(refused)).filter(({ ok }) => ok)).toEqual([]);
  const batch = await (await post(JSON.stringify([good, { ...good, id: 2 }]))).json();
  expect(batch.map(({ result }) => result.content[0].text)).toEqual(["paid", "paid"]);
  expectRefused(mocks, named(refused.slice(NOT_JSON.length), NOT_JSON), 2);
});

test.each([
  ["on stdio", [], WRONG_REVISION],
  ["on stdio in front of a real server", ["--record", "out.json", "--", ...plainServer], []],
])("%s", (_name, flags, others) => {
  const cwd = folderWith({ "set.json": set });
  const bad = [...MALFORMED, ...others.map((message, index) => ({ ...message, id: `r${index}` })), [good]];
  // A raw U+2028 is no line end, and the last line needs none.
  const last = { ...good, params: { name: "pay", arguments: { note: "a\u2028b" } } };
  const input = [...texts(bad), ...NOT_JSON, JSON.stringify(last)].join("\n");
  const { stdout } = toolmock(["mcp", "set.json", "--journal", "journal", ...flags], { cwd, input });
  expect(stdout.trim().split("\n")).toHaveLength(bad.length + NOT_JSON.length + 1);
  expectRefused(loadJournal(join(cwd, "journal")), named(bad, NOT_JSON), 1);
});

test("over HTTP in front of a real server", async () => {
  const cwd = folderWith({ "set.json": set });
  const flags = ["--http", "0", "--journal", "journal", "--record", "out.json", "--", ...plainServer];
  const { url, stop } = await startCommand(["mcp", "set.json", ...flags], cwd);
  for (const body of [...texts(MALFORMED), ...NOT_JSON])
    expect((await fetch(url, { method: "POST", headers, body })).status).toBe(400);
  expect((await rawRequest(url, { method: "POST", headers: { host: "other.example" } })).status).toBe(403);
  await stop();
  expectRefused(loadJournal(join(cwd, "journal")), named(MALFORMED, [...NOT_JSON, "host"]));
});

test.each([
  ["deciding", (session) => vi.spyOn(session.engine, "decide")],
  ["playing", (session) => vi.spyOn(session, "play")],
])("a trap while %s", async (_name, spyOn) => {
  const mocks = createMocks(set);
  spyOn(sessionOf(mocks)).mockImplementation(() => {
    throw new WebAssembly.RuntimeError("unreachable");
  });
  const transport = mcpTransport(mocks, quiet);
  const answered = new Promise((resolve) => (transport.onmessage = resolve));
  await transport.send(good);
  expect((await answered).error.data).toEqual({ toolmock: "error" });
  expect(mocks.calls).toHaveLength(1);
  expect(() => mocks.verify()).toThrow("unreachable");
});
