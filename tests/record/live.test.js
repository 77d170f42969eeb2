import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tool as langChainTool } from "@langchain/core/tools";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { Agent, tool as agentsTool, Runner, setTracingDisabled } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { tool as aiTool } from "ai";
import { setupServer } from "msw/node";
import { createMocks } from "toolmock";
import * as ai from "toolmock/ai";
import { mockFetch } from "toolmock/fetch";
import * as langchain from "toolmock/langchain";
import { mcpTransport } from "toolmock/mcp";
import { mockHandler } from "toolmock/msw";
import { loadMocks, saveRecording, serveMocks } from "toolmock/node";
import * as agents from "toolmock/openai-agents";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { folderWith, run } from "../support/cli.js";
import { service } from "../support/services.js";
import { imported } from "./support.js";

setTracingDisabled(true);

const quiet = { onRedact() {}, onWarning() {} };
const live = (sets = []) => createMocks(sets, { policy: "live" });
const schema = z.object({ city: z.string() });
const args = { city: "Oslo" };

function runAgent(tools) {
  const model = new ScriptedModel([
    [functionCall("sky", JSON.stringify(args), { callId: "1" })],
    [assistantMessage("Done")],
  ]);
  return new Runner().run(new Agent({ name: "a", model, tools }), "Go");
}
const agentsSky = (execute) => agentsTool({ name: "sky", description: "", parameters: schema, execute });

test.each(
  Object.entries({
    fn: (mocks, real) => mocks.fn("sky", real)(args),
    ai: async (mocks, execute) => {
      const { sky } = ai.mockTools(mocks, { sky: aiTool({ inputSchema: schema, execute }) });
      return sky.execute(args, { toolCallId: "1", messages: [] });
    },
    langchain: (mocks, real) =>
      langchain.mockTools(mocks, [langChainTool(real, { name: "sky", schema })])[0].invoke(args),
    "openai-agents": async (mocks, real) =>
      (await runAgent(agents.mockTools(mocks, [agentsSky(real)]))).history[2].output,
    mcp: async (mocks, real) => {
      const answer = async () => ({ content: [{ type: "text", text: JSON.stringify(await real()) }] });
      const client = new Client({ name: "test", version: "1" });
      await client.connect(mcpTransport(mocks, { live: answer, onWarning() {} }));
      return client.callTool({ name: "sky", arguments: args }).finally(() => client.close());
    },
  }),
)("what goes live through %s replays the same, without the real tool", async (_name, call) => {
  const real = vi.fn(async () => ({ rain: 0.5 }));
  const mocks = live();
  const first = await call(mocks, real);
  expect(JSON.stringify(first)).toContain("0.5");
  expect(await call(createMocks(mocks.recording()), real)).toEqual(first);
  expect(real).toHaveBeenCalledOnce();
});

test("the history of a real Agents SDK run imports", async () => {
  const { history } = await runAgent([agentsSky(async () => ({ rain: 0.5 }))]);
  expect(imported(history).body("sky", args)).toBe('{"rain":0.5}');
});

describe("HTTP", () => {
  const body = '{"price": 1.50}\n';
  const routes = (url) => ({
    name: "Routes",
    tools: { get: { request: `GET ${url}/items/{id}` }, find: { request: `POST ${url}/find` } },
  });

  test.each(
    Object.entries({
      fetch: (mocks, url) => mockFetch(mocks)(`${url}/items/7`),
      msw: async (mocks, url) => {
        const server = setupServer(mockHandler(mocks));
        server.listen({ onUnhandledRequest: "error" });
        return fetch(`${url}/items/7`).finally(() => server.close());
      },
      serve: async (mocks) => {
        const server = await serveMocks(mocks);
        onTestFinished(() => server.close());
        return fetch(`${server.url}/items/7`);
      },
    }),
  )("what goes live through %s replays with its status, headers and bytes", async (_name, get) => {
    const { url, requests } = await service(() => ({ status: 202, headers: { etag: "v1" }, body }));
    const mocks = live(routes(url));
    await (await get(mocks, url)).text();
    const replay = await get(createMocks(mocks.recording()), url);
    expect([replay.status, replay.headers.get("etag"), await replay.text(), requests.length]).toEqual([
      202,
      "v1",
      body,
      1,
    ]);
  });

  test("credentials in headers, the query and echoes of them are removed, and the case still matches", async () => {
    let n = 0;
    const { url } = await service(({ headers, url: path }) => ({
      headers: { "set-cookie": "sid=fresh-cookie", "x-request-id": `r${n++}`, link: `<${path}>` },
      body: { you: `${headers.authorization.slice(7)} ${headers.cookie}` },
    }));
    const mocks = live(routes(url));
    const headers = { authorization: "Bearer my-own-bearer", cookie: "theme=dark; sid=0123456789abcdef0" };
    for (let n = 0; n < 2; n++)
      await mockFetch(mocks)(`${url}/items/7?key=query-key&page_token=p2`, { headers });
    const removed = [];
    const set = mocks.recording({ onRedact: ({ part, path }) => removed.push(`${part} ${path}`) });
    expect(JSON.stringify(set)).not.toMatch(/my-own|0123456789|query-key|fresh-cookie/);
    expect(removed).toEqual(["arguments key", "headers link", "headers set-cookie", "result you"]);
    expect(set.tools.get.cases).toMatchObject([
      { respond: { headers: { "x-request-id": "r0" } }, recorded: { from: url } },
    ]);
    const outcome = (query) =>
      createMocks(set).matchRequest({ method: "GET", url: `${url}/items/7?${query}` }).outcome;
    expect(["key=other&page_token=p2", "page_token=p2", "page_token=p3"].map(outcome)).toEqual([
      "case",
      "case",
      "blocked",
    ]);
  });

  test("bodies that give no arguments are told apart", async () => {
    const { url } = await service((request) => ({ body: { got: request.body } }));
    const post = async (mocks, sent) =>
      (await (await mockFetch(mocks)(`${url}/find`, { method: "POST", body: sent })).json()).got;
    const [mocks, bodies] = [live(routes(url)), [undefined, "[1]", "[2]", "plain", "Plain"]];
    for (const sent of bodies) await post(mocks, sent);
    const replay = createMocks(mocks.recording());
    for (const sent of bodies.toReversed()) expect(await post(replay, sent)).toBe(sent ?? "");
  });

  test("drift sends a recorded request again as it was", async () => {
    const { url, requests } = await service(() => ({ body }));
    const mocks = live(routes(url));
    await mockFetch(mocks)(`${url}/items/a%20b?tag=x&tag=y`);
    await mockFetch(mocks)(`${url}/find?page=2`, { method: "POST", body: new URLSearchParams({ q: "é &" }) });
    const cwd = folderWith({ "tools.json": [{ name: "find", kind: "http", readOnly: true }] });
    saveRecording(join(cwd, "set.json"), mocks);
    expect((await run(["drift", "set.json", "--tools", "tools.json", "--strict"], cwd)).stdout).toBe(
      "2 recorded cases: 2 unchanged.\n",
    );
    const sent = requests.map((request) => [request.method, request.url, request.body]);
    expect(sent.slice(2)).toEqual(sent.slice(0, 2));
  });
});

test("keeps the order of the calls, their types and errors, and leaves out what is mocked or unanswered", async () => {
  const mocks = live({ name: "Own", tools: { mocked: { otherwise: {} } } });
  let resolve;
  const slow = mocks.fn("get", () => new Promise((done) => (resolve = done)))();
  await mocks.fn("get", () => 2)();
  resolve("1");
  await slow;
  await expect(mocks.fn("get", () => Promise.reject(new Error("no")))()).rejects.toThrow("no");
  await mocks.fn("mocked")();
  void mocks.fn("hanging", () => new Promise(() => {}))();
  const onWarning = vi.fn();
  const { tools } = mocks.recording({ onWarning });
  expect(Object.keys(tools)).toEqual(["get"]);
  const responses = tools.get.cases.map(({ respond }) => respond);
  expect(responses).toEqual([{ text: "1" }, { json: 2 }, { text: "no", isError: true }]);
  expect(onWarning.mock.calls).toEqual([
    ['left out 1 call of "hanging" with no result that can be replayed'],
  ]);
  mocks.reset();
  expect(mocks.recording().tools).toEqual({});
});

test("a live call outlasts the journal's cap", async () => {
  const mocks = live({ name: "Own", tools: { mocked: { otherwise: {} } } });
  await mocks.fn("early", () => "kept")();
  for (let count = 0; count < 100_001; count++) mocks.call("mocked");
  expect(mocks.calls.some(({ tool }) => tool === "early")).toBe(false);
  expect(mocks.recording().tools.early.cases[0].respond).toEqual({ text: "kept" });
});

test("a recording that is full says so", async () => {
  const mocks = live();
  const huge = "x".repeat(2 ** 28);
  await mocks.fn("small", () => "kept")();
  await mocks.fn("huge", () => huge)();
  await mocks.fn("late", () => "missed")();
  const onWarning = vi.fn();
  expect(Object.keys(mocks.recording({ onWarning }).tools)).toEqual(["small"]);
  expect(onWarning.mock.calls.flat()).toEqual([
    expect.stringContaining("the last 1 live call"),
    expect.stringContaining("16 MiB"),
  ]);
});

test("saveRecording joins forks, and never writes an empty set or overwrites unasked", async () => {
  const folder = folderWith({ "set.json": "mine" });
  const file = join(folder, "set.json");
  const forks = [live(), live()];
  expect(() => saveRecording(file, forks, { overwrite: true })).toThrow("No real tool has answered");
  for (const [index, fork] of forks.entries())
    await fork.fn("get", () => index)({ id: 2n ** 63n + BigInt(index) });
  expect(() => saveRecording(file, forks, quiet)).toThrow(expect.objectContaining({ code: "file-exists" }));
  expect(readFileSync(file, "utf8")).toBe("mine");
  saveRecording(file, forks, { overwrite: true });
  const get = loadMocks(file).fn("get");
  expect([await get({ id: 2n ** 63n }), await get({ id: 2n ** 63n + 1n })]).toEqual([0, 1]);
  expect(readdirSync(folder)).toEqual(["set.json"]);
});
