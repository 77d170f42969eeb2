import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createMocks } from "toolmock";
import { serveMcp } from "toolmock/mcp";
import { loadJournal, serveMocks } from "toolmock/node";
import { expect, test, vi } from "vitest";
import { folderWith, startCommand, toolmock } from "../support/cli.js";
import { closedLater, realServer } from "../support/services.js";

const close = {
  find: { from: "jobs", key: "{{id}}" },
  update: { status: "closed" },
  respond: { json: "{{$record}}" },
};
const shop = {
  name: "Shop",
  records: { jobs: { rows: [{ id: "j1", status: "open" }] } },
  tools: { close: { request: "POST https://shop.example/jobs/{id}/close", cases: [close] } },
};
const outage = { name: "Outage", tools: { close: { otherwise: { status: 503 } } } };

/** Sends "METHOD route" to a server, and gives the status and the answer. Text is sent as it is. */
async function control(url, route, body, headers) {
  const [method, path] = route.split(" ");
  const sent = typeof body === "string" ? body : JSON.stringify(body);
  const response = await fetch(`${url}/__toolmock/${path}`, { method, body: sent, headers });
  return [response.status, await response.json()];
}
const ask = async (...request) => {
  const [status, answer] = await control(...request);
  expect(status, answer.error).toBe(200);
  return answer;
};
const closeJob = (url, id = "j1") => fetch(`${url}/jobs/${id}/close`, { method: "POST" });

async function serving(mocks = createMocks(shop, { steps: { outage: [outage] } })) {
  return { mocks, ...closedLater(await serveMocks(mocks, { control: true })) };
}

test("each fork has its own port, records, stubs and journal", async () => {
  const { url, mocks } = await serving();
  const [one, other] = await Promise.all([
    ask(url, "POST forks"),
    ask(url, "POST forks", { sets: [outage] }),
  ]);
  await ask(one.url, "POST on", { tool: "close", when: { id: "j2" }, respond: { status: 404 } });
  const statuses = [closeJob(one.url), closeJob(one.url, "j2"), closeJob(other.url)];
  expect((await Promise.all(statuses)).map(({ status }) => status)).toEqual([200, 404, 503]);

  expect(await ask(one.url, "GET changes")).toMatchObject([{ key: "j1", after: { status: "closed" } }]);
  expect(await ask(other.url, "GET changes")).toEqual([]);
  expect(await ask(other.url, "GET calls")).toMatchObject([{ tool: "close", args: { id: "j1" } }]);
  expect((await ask(one.url, "GET report")).tools.close.calls).toBe(2);
  expect(await ask(one.url, "POST verify")).toEqual({ ok: true });
  expect(mocks.calls).toEqual([]);
});

test("step, reset, records and verify do what they do in JavaScript", async () => {
  const { url } = await serving();
  await ask(url, "POST step", { name: "outage" });
  expect((await closeJob(url)).status).toBe(503);
  await ask(url, "POST step", { name: null });
  await ask(url, "PUT records/jobs/a%2Fb", { id: "a/b", status: "open" });
  expect(await ask(url, "DELETE records/jobs/j1")).toEqual({ deleted: true });
  expect(await ask(url, "GET records/jobs")).toEqual([{ id: "a/b", status: "open" }]);
  expect((await closeJob(url)).status).toBe(501);
  expect(await ask(url, "POST verify")).toEqual({
    ok: false,
    message: expect.stringContaining("is blocked"),
  });
  expect(await ask(url, "POST verify", { allow: { blocked: true } })).toEqual({ ok: true });
  await ask(url, "POST reset");
  expect([await ask(url, "GET calls"), await ask(url, "GET records/jobs")]).toEqual([
    [],
    shop.records.jobs.rows,
  ]);
});

test("call gives the decision, awaits a function, and keeps numbers as written", async () => {
  const { url, mocks } = await serving();
  mocks.on("double").reply(async ({ n }) => n * 2);
  mocks.on("broken").reply(() => JSON.parse("{"));
  await ask(url, "POST on", '{"tool":"price","when":{"id":12345678901234567891},"respond":{"json":19.90}}');
  const call = (body) => ask(url, "POST call", body);
  expect((await call({ tool: "double", args: { n: 2 } })).response.body).toBe("4");
  expect((await call({ tool: "double", args: '{"n":3}' })).response.body).toBe("6");
  expect((await call('{"tool":"price","args":{"id":12345678901234567891}}')).response.body).toBe("19.90");
  expect((await call('{"tool":"price","args":{"id":12345678901234567892}}')).outcome).toBe("blocked");
  expect((await control(url, "POST call", { tool: "broken" }))[0]).toBe(500);
});

test.for([
  ["POST on", "{", 400, "not JSON"],
  ["POST on", [], 400, "a JSON object"],
  ["POST on", { respond: {} }, 400, '"tool"'],
  ["POST on", { tool: "close", wen: {}, respond: {} }, 400, "wen"],
  ["POST call", { tool: "close", arguments: {} }, 400, '"arguments"'],
  ["POST step", { name: "outgae" }, 400, "outage"],
  ["POST step", {}, 400, "name"],
  ["POST verify", { allowNoCall: true }, 400, "allowNoCall"],
  ["POST forks", { sets: ["shop.json"] }, 400, "reads no file"],
  ["POST forks", { sets: [{}] }, 400, "name"],
  ["POST forks", { policy: "live" }, 400, '"live"'],
  ["POST forks", { policies: { close: "live" } }, 400, '"live"'],
  ["PUT records/jobs/j1", undefined, 400, "not JSON"],
  ["POST reset", { keep: true }, 400, "no options"],
  ["GET records/job", undefined, 400, "jobs"],
  ["GET records/%E0", undefined, 400, "URI"],
  ["DELETE fork", undefined, 400, "no fork"],
  ["GET forks", undefined, 404, "POST forks"],
])("%s with %j is refused, and is no call", async ([route, body, status, cause]) => {
  const { url, mocks } = await serving();
  expect(await control(url, route, body)).toEqual([status, { error: expect.stringContaining(cause) }]);
  expect(mocks.calls).toEqual([]);
});

test("a page is refused, and without the option there are no such routes", async () => {
  const { url } = await serving();
  for (const origin of [url, "http://localhost:3000"])
    expect((await control(url, "GET calls", undefined, { origin }))[0]).toBe(403);
  const plain = closedLater(await serveMocks(createMocks(shop)));
  expect((await fetch(`${plain.url}/__toolmock/calls`)).status).toBe(501);
});

test("a route that is added never goes live, unless its requests already did", async () => {
  const [known, other] = [await realServer(), await realServer()];
  const set = { name: "Known", tools: { ping: { request: `GET ${known.url}/ping` } } };
  const { url } = await serving(createMocks(set, { policy: "live" }));
  const fork = await ask(url, "POST forks", {
    sets: [{ name: "New", tools: { a: { request: `GET ${other.url}/a` } } }],
  });
  await ask(fork.url, "POST on", { tool: `GET ${other.url}/b`, when: { id: 1 }, respond: {} });
  const statuses = await Promise.all(
    ["a", "b", "ping"].map(async (path) => (await fetch(`${fork.url}/${path}`)).status),
  );
  expect([statuses, other.seen]).toEqual([[501, 501, 200], []]);

  const open = await serving(createMocks([], { policies: { [known.url]: "live" } }));
  await ask(open.url, "POST on", { tool: `GET ${known.url}/b`, when: { id: 1 }, respond: {} });
  expect(await (await fetch(`${open.url}/b`)).text()).toBe("real");
});

test("at most 256 forks are open, and closing a server closes those below it", async () => {
  const { url, close: stop } = await serving();
  const parent = await ask(url, "POST forks");
  const answers = [];
  for (let batch = 0; batch < 16; batch++)
    answers.push(...(await Promise.all(Array.from({ length: 16 }, () => control(parent.url, "POST forks")))));
  expect(answers.filter(([status]) => status !== 200)).toEqual([
    [400, { error: expect.stringContaining("256") }],
  ]);
  await ask(parent.url, "DELETE fork");
  const last = await ask(url, "POST forks");
  await vi.waitFor(() => expect(closeJob(answers[0][1].url)).rejects.toThrow("fetch failed"));
  await stop();
  await expect(closeJob(last.url)).rejects.toThrow("fetch failed");
});

const mcpShop = { ...shop, tools: { close: { cases: [close] } } };

test.for([
  [
    "serveMcp",
    async () => closedLater(await serveMcp(createMocks(mcpShop), { control: true, onWarning() {} })),
  ],
  [
    "mcp --http",
    () => startCommand(["mcp", "set.json", "--http", "0", "--control"], folderWith({ "set.json": mcpShop })),
  ],
])("%s serves each fork as an MCP server", async ([, start]) => {
  const { url } = await start();
  const fork = await ask(new URL(url).origin, "POST forks");
  const client = closedLater(new Client({ name: "test", version: "1" }));
  await client.connect(new StreamableHTTPClientTransport(new URL(fork.url)));
  await ask(fork.url, "POST on", { tool: "clock", respond: { text: "09:30" } });
  expect((await client.callTool({ name: "clock" })).content[0].text).toBe("09:30");
  await client.callTool({ name: "close", arguments: { id: "j1" } });
  expect([(await ask(fork.url, "GET changes")).length, await ask(url, "GET changes")]).toEqual([1, []]);
});

test("serve --control needs no file, and journals each fork and its stubs as a run", async () => {
  const cwd = folderWith({});
  const { url } = await startCommand(["serve", "--control", "--journal", "journal"], cwd);
  const fork = await ask(url, "POST forks");
  await ask(fork.url, "POST on", { tool: "GET /used", respond: { text: "yes" } });
  expect(await (await fetch(`${fork.url}/used`)).text()).toBe("yes");
  const { tool } = await ask(fork.url, "POST on", { tool: "GET /unused", respond: {} });
  await ask(fork.url, "POST call", { tool: "missed" });

  expect(loadJournal(join(cwd, "journal")).report()).toMatchObject({
    runs: 2,
    tools: { [tool]: { cases: [{ uses: 0 }] } },
  });
  const verify = (...flags) => toolmock(["verify", "journal", ...flags], { cwd });
  expect(
    [verify(), verify("--allow-blocked", "other"), verify("--allow-blocked", "missed")].map(
      ({ status }) => status,
    ),
  ).toEqual([1, 1, 0]);
  expect(verify("--allow-blocked", "--require-cases-used").stdout).toContain("1 case answered no call");
});

test("a stub adds only itself to a journal file, and a file that starts afresh has every case", async () => {
  const cwd = folderWith({ "shop.json": shop });
  const file = join(cwd, "journal");
  const serve = () => startCommand(["serve", "shop.json", "--control", "--journal", "journal"], cwd);
  const { url } = await serve();
  const stub = (id) => ask(url, "POST on", { tool: "close", when: { id }, respond: {} });
  const uses = () =>
    loadJournal(file)
      .report()
      .tools.close.cases.map((one) => one.uses)
      .sort();
  for (const id of ["a", "b", "c"]) await stub(id);
  await closeJob(url, "b");
  const lines = readFileSync(file, "utf8").trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).cases?.length)).toEqual([1, 1, 1, 1, undefined]);
  expect(uses()).toEqual([0, 0, 0, 1]);

  rmSync(file);
  await closeJob(url, "a");
  expect(uses()).toEqual([0, 0, 0, 1]);

  // Once another server has started, the first one's earlier stubs must still be known.
  await serve();
  await stub("d");
  for (const id of ["j1", "a", "b", "d"]) await closeJob(url, id);
  expect(() => loadJournal(file).verify({ requireCasesUsed: true })).toThrow("1 case answered no call");
});

test("mcp --control needs --http", () => {
  expect(toolmock(["mcp", "--control"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--http"),
  });
});

test("GET calls shows no credential", async () => {
  const { url } = await serving();
  await ask(url, "POST call", { tool: "close", args: { id: "j1", api_key: "made0up0key01234" } });
  expect((await ask(url, "GET calls"))[0].args).toEqual({ id: "j1", api_key: "REDACTED" });
});
