import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { createMcpHandler, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { createMocks, importTranscript } from "toolmock";
import { serveMcp } from "toolmock/mcp";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { cliPath, folderWith, run } from "../support/cli.js";
import { shopServer } from "../support/services.js";
import { chat } from "./support.js";

const shop = ["--", ...shopServer];
const env = { CALL_LOG: "calls.log", SHOP_API_TOKEN: "shop-0123456789" };
const read = (cwd, name) => readFileSync(join(cwd, name), "utf8");

async function connect(args, cwd) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [cliPath, "mcp", ...args],
    cwd,
    env,
    stderr: "pipe",
  });
  const client = new Client({ name: "test", version: "1" });
  const output = { stderr: "" };
  transport.stderr.on("data", (chunk) => (output.stderr += chunk));
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = (name, id = 1) =>
    client.callTool({ name, arguments: { id } }).catch(({ code, message }) => ({ code, message }));
  return { client, call, output, pid: transport.pid };
}

const EVERY_CALL = [
  "price",
  "stock",
  "photo",
  "find",
  "broken",
  "slow",
  "order",
  "order",
  "refund",
  "retired",
  "whoami",
];

async function converse(args, cwd) {
  const { client, call, output } = await connect(args, cwd);
  const { tools } = await client.listTools();
  const results = [];
  // The writes are to another thing than the reads, so drift can repeat the reads that follow them.
  for (const name of EVERY_CALL) results.push(await call(name, /order|refund/.test(name) ? 2 : 1));
  await client.close();
  return { tools, results, stderr: output.stderr };
}

describe("toolmock mcp --record", () => {
  test("passes calls on, and the set replays them as the server answered, without its credential", async () => {
    const cwd = folderWith({});
    const real = await converse(["--record", "set.json", "--save-tools", "tools.json", ...shop], cwd);
    expect(real.tools).toHaveLength(10);
    expect(real.results[4]).toEqual({ code: -32001, message: "MCP error -32001: out of order" });
    expect(real.results.at(-1).content[0].text).toContain(env.SHOP_API_TOKEN);
    expect(read(cwd, "set.json") + real.stderr).not.toContain(env.SHOP_API_TOKEN);
    expect(real.stderr).toContain('removed a credential from the result of "whoami"');

    const replay = await converse(["set.json", "--tools", "tools.json"], cwd);
    expect(replay.tools).toEqual(real.tools);
    expect(replay.results).toEqual([
      ...real.results.slice(0, -1),
      { content: [{ type: "text", text: "Signed in with REDACTED" }] },
    ]);
    expect(read(cwd, "calls.log")).toBe(`${EVERY_CALL.join("\n")}\n`);
  });

  test("sets answer first, and the recording is on disk even if the recorder is killed", async () => {
    const cwd = folderWith({
      "safe.json": { name: "No orders", tools: { order: { otherwise: { text: "mocked" } } } },
    });
    const { call, pid } = await connect(["safe.json", "--record", "set.json", ...shop], cwd);
    expect((await call("order")).content[0].text).toBe("mocked");
    expect((await call("stock", 2 ** 60)).message).toContain("past 2^53");
    await call("stock");
    await vi.waitFor(() => read(cwd, "set.json"), 20_000);
    process.kill(pid, "SIGKILL");
    expect(Object.keys(JSON.parse(read(cwd, "set.json")).tools)).toEqual(["stock"]);
    expect(read(cwd, "calls.log")).toBe("stock\n");
  });

  test.each([
    [["--record", "taken.json", ...shop], 2, "--force"],
    [["--record", "no/folder.json", ...shop], 2, "cannot write no/folder.json"],
    [["taken.json", "--record", "taken.json", "--force", ...shop], 2, "a file of their own"],
    [["--record-missing", "set.yaml", ...shop], 2, "only JSON files"],
    [["--record", "set.json"], 2, "-- COMMAND"],
    [["--record", "set.json", "--", "./no-such-server"], 2, "no such command"],
    [["--record", "set.json", "--", process.execPath, "-e", ""], 2, "closed the connection"],
    [["taken.json", "--ignore", "at"], 2, "need --record"],
    [["--record", "set.json", ...shop], 1, "answered no call"],
  ])("writes nothing for %j", async (args, code, message) => {
    const cwd = folderWith({ "taken.json": "mine" });
    const { status, stderr } = await run(["mcp", ...args], cwd, env);
    expect([status, stderr]).toEqual([code, expect.stringContaining(message)]);
    expect([read(cwd, "taken.json"), existsSync(join(cwd, "set.json"))]).toEqual(["mine", false]);
  });
});

describe("toolmock drift against MCP", () => {
  const verdicts = ({ stdout }) =>
    Object.fromEntries(JSON.parse(stdout).cases.map(({ tool, verdict }) => [tool, verdict]));

  test("finds each kind of change, and calls only what the server says is read-only", async () => {
    const cwd = folderWith({
      "vouch.json": ["order", "refund"].map((name) => ({ name, kind: "mcp", readOnly: true })),
    });
    await converse(["--record", "set.json", ...shop], cwd);
    writeFileSync(join(cwd, "calls.log"), "");
    const unchanged = await run(["drift", "set.json", ...shop], cwd, env);
    expect([unchanged.status, unchanged.stdout]).toEqual([
      0,
      expect.stringContaining("3 not called, 8 unchanged"),
    ]);

    const changed = { ...env, CHANGED: "1" };
    const drifted = await run(
      ["drift", "set.json", "--json", "--update", "--timeout", "3000", ...shop],
      cwd,
      changed,
    );
    expect(drifted.status).toBe(1);
    expect(verdicts(drifted)).toEqual({
      price: "shape",
      stock: "value",
      photo: "same",
      find: "status",
      broken: "same",
      slow: "failed",
      order: "skipped",
      refund: "skipped",
      retired: "status",
      whoami: "same",
    });
    expect(read(cwd, "calls.log")).not.toMatch(/order|refund/);
    expect(JSON.parse(read(cwd, "set.json")).tools.find.cases[0].respond).toEqual({ text: "found" });

    const vouched = await run(
      [
        "drift",
        "set.json",
        "--json",
        "--tools",
        "vouch.json",
        "--tool",
        "order",
        "--tool",
        "refund",
        ...shop,
      ],
      cwd,
      env,
    );
    // The second order was recorded after the first, and the refund may write whatever its definition says.
    expect(JSON.parse(vouched.stdout).cases.map(({ verdict }) => verdict)).toEqual([
      "same",
      "skipped",
      "skipped",
    ]);
  });

  test("checks an imported transcript against a server over HTTP", async () => {
    const tools = [{ name: "stock", kind: "mcp", readOnly: true, inputSchema: { type: "object" } }];
    const server = await serveMcp(
      createMocks({ name: "Real", tools: { stock: { otherwise: { text: '{"left":2}' } } } }, { tools }),
    );
    onTestFinished(() => server.close());
    const cwd = folderWith({
      "set.json": importTranscript(chat(["stock", {}, { left: 3 }], ["local", {}, "x"])),
    });
    const result = await run(["drift", "set.json", "--mcp-url", server.url, "--json", "--update"], cwd);
    expect(verdicts(result)).toEqual({ stock: "value", local: "skipped" });
    expect(JSON.parse(read(cwd, "set.json")).tools.stock.cases[0].respond).toEqual({ json: { left: 2 } });
  });
});

test("--save-tools leaves out a credential that is part of a variable's value", async () => {
  const cwd = folderWith({});
  const args = ["mcp", "--record", "set.json", "--save-tools", "tools.json", ...shop];
  await run(args, cwd, { ...env, DATABASE_URL: "postgres://app:s3cr3t-s3cr3t@db.example/shop" });
  expect(JSON.parse(read(cwd, "tools.json")).tools[0].description).toBe("Signs in with REDACTED");
});

test("drift does not show the key in --mcp-url when the server repeats it", async () => {
  const tools = [{ name: "whoami", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }];
  const set = { name: "Real", tools: { whoami: { otherwise: { text: "You are s3cr3t-key" } } } };
  const server = await serveMcp(createMocks(set, { tools }));
  onTestFinished(() => server.close());
  const cwd = folderWith({ "set.json": importTranscript(chat(["whoami", {}, "You are new"])) });
  const { stdout } = await run(["drift", "set.json", "--mcp-url", `${server.url}?key=s3cr3t-key`], cwd);
  expect(stdout).toContain('-> "You are REDACTED"');
});

test("drift sends the headers that a tool's schema asks for, to a server of revision 2026-07-28", async () => {
  const owner = { type: "string", "x-mcp-header": "Owner" };
  const handler = createMcpHandler(
    () => {
      const server = new McpServer({ name: "repos", version: "1" });
      const inputSchema = fromJsonSchema({ type: "object", properties: { owner } });
      server.registerTool("repo", { annotations: { readOnlyHint: true }, inputSchema }, () => ({
        content: [{ type: "text", text: "ok" }],
      }));
      return server;
    },
    { legacy: "reject" },
  );
  const sent = [];
  const http = createServer(async (request, response) => {
    const { method, headers } = request;
    sent.push(headers["mcp-param-owner"]);
    const body = method === "POST" ? Buffer.concat(await request.toArray()) : undefined;
    const answer = await handler.fetch(new Request("http://127.0.0.1/mcp", { method, headers, body }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void http.close());
  const cwd = folderWith({ "set.json": importTranscript(chat(["repo", { owner: "ann" }, "ok"])) });
  const { status } = await run(
    ["drift", "set.json", "--mcp-url", `http://127.0.0.1:${http.address().port}/mcp`],
    cwd,
  );
  expect([status, sent.filter(Boolean)]).toEqual([0, ["ann"]]);
});
