// `toolmock mcp --record` as its client sees it: the real server, and then a replay that equals it.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { cliPath, folderWith, run, startCommand, toolmock } from "../support/cli.js";
import { closedLater } from "../support/services.js";
import { ask, plainServer, SDKS, wikiServer } from "./support.js";
import { recordInCi } from "../support/record-in-ci.js";

recordInCi();

const { v2, "2026-07-28": modern } = SDKS;
const RECORD = ["mcp", "--record", "set.json", "--save-tools", "tools.json"];
const REPLAY = ["mcp", "set.json", "--tools", "tools.json"];
const cli = (...args) => [process.execPath, cliPath, ...args];
const read = (cwd, name) => readFileSync(join(cwd, name), "utf8");
const say = async (client, name, options) =>
  (await client.callTool({ name, arguments: {} }, options)).content[0].text;

async function open(sdk, transport) {
  const options = { ...sdk.options, capabilities: { elicitation: {} } };
  const client = closedLater(new sdk.Client({ name: "test", version: "1" }, options));
  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: {} }));
  await client.connect(transport);
  return client;
}
const start = (sdk, [command, ...args], cwd, env) =>
  open(sdk, new sdk.Stdio({ command, args, cwd, env, stderr: "ignore" }));

/** All that a replay is to give back. */
async function browse(client) {
  const seen = [client.getServerVersion(), client.getInstructions()];
  for (const [method, params] of [
    ["tools/list"],
    ["resources/list"],
    ["resources/templates/list"],
    ["prompts/list"],
    ["resources/read", { uri: "wiki://rules" }],
    ["tools/call", { name: "count" }],
    ["tools/call", { name: "amend" }],
    ["resources/read", { uri: "wiki://rules" }],
    ["resources/read", { uri: "wiki://page/cats" }],
    ["resources/read", { uri: "wiki://none" }],
    ["prompts/get", { name: "review", arguments: { page: "cats" } }],
    ["tools/call", { name: "count" }],
  ])
    seen.push(
      await ask(client, method, params).catch(({ code, message, data }) => ({ code, message, data })),
    );
  await client.close();
  return seen;
}

describe.each([
  ["an older client", v2, {}],
  ["a client and a server of 2026-07-28", modern, { MODERN_ONLY: "1" }],
])("%s", (_name, sdk, env) => {
  test("the real server, the recorder and the replay answer alike", async () => {
    const cwd = folderWith({});
    const real = await browse(await start(sdk, wikiServer, cwd, env));
    expect(JSON.stringify(real)).toMatch(/Be kind.*Be brief.*About cats.*Review cats/);
    expect(await browse(await start(sdk, cli(...RECORD, "--", ...wikiServer), cwd, env))).toEqual(real);
    expect(await browse(await start(sdk, cli(...REPLAY), cwd))).toEqual(real);
    expect(toolmock(["lint", "set.json", "--strict", "--tools", "tools.json"], { cwd }).status).toBe(0);
    const drift = await run(["drift", "set.json", "--", ...wikiServer], cwd, env);
    expect([drift.status, drift.stdout]).toEqual([0, expect.stringContaining("1 unchanged")]);
  });

  test.each(["stdio", "HTTP"])("progress, questions, new tools and cancellations pass on %s", async (way) => {
    const cwd = folderWith({
      "safe.json": { name: "Safe", tools: { amend: { otherwise: { text: "mocked" } } } },
    });
    const args = [...RECORD, "safe.json", "--", ...wikiServer];
    const { url } = way === "HTTP" && (await startCommand(args.toSpliced(1, 0, "--http", "0"), cwd));
    const client = await (url ? open(sdk, new sdk.Http(new URL(url))) : start(sdk, cli(...args), cwd, env));
    const steps = [];
    expect(await say(client, "build", { onprogress: ({ progress }) => steps.push(progress) })).toBe("Built.");
    expect(steps).toEqual([1, 2]);
    expect(await say(client, "publish")).toBe("Published: accept");
    expect(await say(client, "amend")).toBe("mocked");

    const changed = new Promise((resolve) =>
      client.setNotificationHandler("notifications/tools/list_changed", resolve),
    );
    if (sdk === modern) await client.listen({ toolsListChanged: true });
    await say(client, "unlock");
    await changed;
    await client.listTools();
    expect(await say(client, "late")).toBe("Here now.");
    expect(read(cwd, "tools.json")).toContain('"late"');

    const stop = new AbortController();
    const hanging = say(client, "hang", { signal: stop.signal }).catch(() => {});
    await vi.waitFor(() => read(cwd, "ran.log"), 10_000);
    stop.abort();
    await hanging;
    await vi.waitFor(() => expect(read(cwd, "ran.log")).toBe("hang\ncancelled\n"), 10_000);
    // A replay would not ask before it publishes, so that call is left out, with the calls that may depend on it.
    expect(Object.keys(JSON.parse(read(cwd, "set.json")).tools)).toEqual(["build"]);
  });
});

test("two clients over HTTP that use the same ids each get their own progress", async () => {
  const { url } = await startCommand([...RECORD, "--http", "0", "--", ...wikiServer], folderWith({}));
  const clients = [await open(v2, new v2.Http(new URL(url))), await open(v2, new v2.Http(new URL(url)))];
  const steps = [[], []];
  await Promise.all(
    clients.map((client, index) =>
      say(client, "build", { onprogress: ({ progress }) => steps[index].push(progress) }),
    ),
  );
  expect(steps).toEqual([
    [1, 2],
    [1, 2],
  ]);
});

const calls = (...names) =>
  names
    .map((name, id) => `${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name } })}\n`)
    .join("");
const answersIn = ({ stdout }) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ method }) => !method)
    .toSorted((a, b) => a.id - b.id);

test("logs pass, and unknown fields, error codes and big numbers replay too", () => {
  const cwd = folderWith({});
  const input = `${calls("exact", "fail")}{"jsonrpc":"2.0","id":2,"method":"tools/list"}\n`;
  const status = '{"jsonrpc":"2.0","id":3,"method":"vendor/status"}\n';
  const recorded = toolmock([...RECORD, "--", ...plainServer], { cwd, input: input + status });
  const replayed = toolmock(REPLAY, { cwd, input });
  expect(answersIn(recorded)).toMatchObject([
    { result: { isError: false, odd: { a: 1 } } },
    { error: { code: -32002, message: "Gone", data: { id: 7 }, odd: true } },
    { result: { tools: expect.arrayContaining([expect.objectContaining({ odd: 1 })]) } },
    { result: { up: true } },
  ]);
  expect(recorded.stdout).toMatch(/notifications\/message.*busy.*9007199254740993/s);
  expect(answersIn(replayed)).toEqual(answersIn(recorded).slice(0, 3));
  for (const { stdout } of [recorded, replayed]) expect(stdout).toContain('{"id":9007199254740993}');
});

test("credentials in _meta and in an error's data are not recorded", () => {
  const cwd = folderWith({});
  const { stdout } = toolmock([...RECORD, "--", ...plainServer], {
    cwd,
    input: calls("leak", "leakInError"),
  });
  expect(stdout).toMatch(/sk-live.*hunter2/s);
  expect(read(cwd, "set.json")).toMatch(/"api_key": "REDACTED".*"password": "REDACTED"/s);
});

test.each([
  [{}, "pay\nexact\n"],
  [{ policies: { pay: "block" } }, "exact\n"],
  [{ policy: "block", policies: { exact: "live" } }, "exact\n"],
  [{ policy: { text: "any" }, policies: { pay: "live" } }, "pay\n"],
])("with the scenario's %j, the real server runs %j", (policies, ran) => {
  const cwd = folderWith({ "scenario.json": { scenario: "Careful", ...policies } });
  toolmock([...RECORD, "scenario.json", "--", ...plainServer], { cwd, input: calls("pay", "exact") });
  expect(read(cwd, "ran.log")).toBe(ran);
});

test("a policy for a tool that the server lacks gets a warning", () => {
  const cwd = folderWith({ "scenario.json": { scenario: "Careful", policies: { pai: "block" } } });
  const { stderr } = toolmock([...RECORD, "scenario.json", "--", ...plainServer], { cwd });
  expect(stderr).toMatch(/no tool named "pai".*Did you mean "pay"/s);
});

test("each call is in the file by the time that it is answered", async () => {
  const cwd = folderWith({});
  const client = await start(v2, cli(...RECORD, "--", ...plainServer), cwd);
  for (let count = 1; count <= 10; count++) {
    await client.callTool({ name: "pay", arguments: { count } });
    expect(JSON.parse(read(cwd, "set.json")).tools.pay.cases).toHaveLength(count);
  }
});

test("--record-missing replays what the file has, and adds only the rest", () => {
  const cwd = folderWith({});
  const args = ["mcp", "--record-missing", "set.json", "--save-tools", "tools.json", "--", ...plainServer];
  const converse = (...names) => toolmock(args, { cwd, input: calls(...names) });
  const first = converse("pay");
  const edited = read(cwd, "set.json").replace('"version": 1', '"version":   1');
  writeFileSync(join(cwd, "set.json"), edited);
  const again = converse("pay");
  expect([again.status, answersIn(again), read(cwd, "set.json")]).toEqual([0, answersIn(first), edited]);

  const more = converse("fail");
  expect(read(cwd, "ran.log")).toBe("pay\nfail\n");
  expect(read(cwd, "set.json")).toContain('"version":   1');
  expect(answersIn(toolmock(REPLAY, { cwd, input: calls("fail") }))).toEqual(answersIn(more));
  expect(JSON.stringify(answersIn(converse("pay", "fail")))).toContain("may depend on the replayed call");
});

test("--force replaces an earlier recording, and replays none of it", () => {
  const cwd = folderWith({ "set.json": { name: "Old", tools: { pay: { otherwise: { text: "stale" } } } } });
  toolmock([...RECORD, "--force", "--", ...plainServer], { cwd, input: calls("pay", "fail") });
  expect(read(cwd, "set.json")).toMatch(/really paid.*Gone/s);
  expect(read(cwd, "set.json")).not.toContain("stale");
});

test("a server that dies fails its open call, and what it answered is kept", () => {
  const cwd = folderWith({});
  const result = toolmock([...RECORD, "--", ...plainServer], { cwd, input: calls("pay", "exit") });
  expect(answersIn(result)[1].error).toMatchObject({ data: { toolmock: "error" } });
  expect([result.status, result.stderr]).toEqual([2, expect.stringContaining("closed the connection")]);
  expect(read(cwd, "set.json")).toContain("really paid");
});

test("a start that only asks for the revisions leaves no file", () => {
  const cwd = folderWith({});
  const input = '{"jsonrpc":"2.0","id":1,"method":"server/discover"}\n';
  expect(answersIn(toolmock([...RECORD, "--", ...wikiServer], { cwd, input }))).toHaveLength(1);
  expect(existsSync(join(cwd, "tools.json"))).toBe(false);
});

test("with no client, --save-tools gets the tools of a server of 2026-07-28", async () => {
  const cwd = folderWith({});
  await run([...RECORD, "--", ...wikiServer], cwd, { MODERN_ONLY: "1" });
  expect(read(cwd, "tools.json")).toContain('"publish"');
});
