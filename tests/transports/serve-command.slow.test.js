import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadJournal, loadMocks } from "toolmock/node";
import "toolmock/vitest";
import { describe, expect, test, vi } from "vitest";
import { folderWith, startCommand, toolmock } from "../support/cli.js";
import { realServer } from "../support/services.js";
import { recordInCi } from "../support/record-in-ci.js";

recordInCi();

const set = {
  name: "Users",
  tools: {
    user: {
      request: "GET https://api.example/users/{id}",
      cases: [
        { when: [{ arg: "id", op: "is", value: 1 }], respond: { json: { name: "One" } } },
        { label: "Slow", when: [{ arg: "id", op: "is", value: 2 }], respond: { fault: "timeout" } },
      ],
    },
  },
};

async function start(folder = folderWith({ "set.json": set }), ...flags) {
  const server = await startCommand(["serve", "set.json", "--journal", "out/calls.jsonl", ...flags], folder);
  return { ...server, folder, file: join(folder, "out/calls.jsonl") };
}

test("it serves until it is stopped, and its journal can be verified meanwhile", async () => {
  const { url, stop, file, folder } = await start();
  const verify = (...flags) => toolmock(["verify", file, ...flags], { cwd: folder });
  expect(() => loadJournal(file).verify()).toThrow("No call reached");
  expect(verify("--allow-no-calls").status).toBe(0);

  expect(await (await fetch(`${url}/users/1`)).json()).toEqual({ name: "One" });
  expect(loadJournal(file).calls).toMatchObject([
    { tool: "user", args: { id: "1" }, via: "http", decision: { case: 0 } },
  ]);
  expect(loadJournal(file)).toHaveCalledToolWith("user", { id: "1" });
  expect(verify()).toEqual({ status: 0, stdout: "1 call, and no problems.\n", stderr: "" });
  expect(verify("--require-cases-used")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/1 case answered no call:\n.*Slow/),
  });

  await fetch(`${url}/users/3`);
  expect(() => loadJournal(file).verify()).toThrow('"user" is blocked');
  expect(await stop()).toEqual({ status: 0, stderr: expect.stringContaining('"user" is blocked') });
});

test("a kill loses no call, and the next run adds to the file", async () => {
  const first = await start();
  const hanging = fetch(`${first.url}/users/2`).catch(() => {});
  await vi.waitFor(() => expect(loadJournal(first.file).calls).toHaveLength(1), 10_000);
  await first.stop("SIGKILL");
  await hanging;
  expect(loadJournal(first.file).calls).toHaveLength(1);

  const second = await start(first.folder);
  await fetch(`${second.url}/users/1`);
  const journal = loadJournal(first.file, { allRuns: true });
  expect(journal.calls.map(({ args }) => args.id)).toEqual(["2", "1"]);
  expect(() => journal.verify({ requireCasesUsed: true })).not.toThrow();
});

test("a journal gives the report that the mocks themselves would", async () => {
  const tools = {
    ...set.tools,
    ban: { request: "POST /bans", otherwise: { status: 503 } },
    unban: { request: "DELETE /bans" },
  };
  const { url, file, folder } = await start(folderWith({ "set.json": { ...set, tools } }));
  const mocks = loadMocks(join(folder, "set.json"));
  for (const request of [
    { method: "GET", url: "/users/1?verbose=1" },
    { method: "GET", url: "/users/3" },
    { method: "POST", url: "/bans", body: '{"who":{"id":1}}' },
    { method: "GET", url: "/nowhere" },
  ]) {
    mocks.callRequest(request);
    await fetch(url + request.url, request);
  }
  const report = loadJournal(file).report();
  expect(report).toEqual(mocks.report());
  expect(report.tools.user).toMatchObject({
    mayWrite: false,
    arguments: { checked: ["id"], unchecked: ["verbose"] },
  });
  const { status, stdout, stderr } = toolmock(["report", "out", "--json", "--require-effects"], {
    cwd: folder,
  });
  expect([status, JSON.parse(stdout)]).toEqual([1, report]);
  expect(stderr).toContain("ban was mocked 1 time");
  expect(stderr).not.toContain("user");
});

test("a case that changed between two runs is counted apart", async () => {
  const first = await start();
  await fetch(`${first.url}/users/1`);
  await first.stop();
  writeFileSync(join(first.folder, "set.json"), JSON.stringify(set).replace("One", "Uno"));
  await start(first.folder);
  const { runs, tools } = loadJournal(first.file).report();
  expect([runs, tools.user.cases.map(({ uses }) => uses).sort()]).toEqual([2, [0, 0, 1]]);
});

test("removing the file starts it afresh", async () => {
  const { url, file } = await start();
  await fetch(`${url}/users/3`);
  rmSync(file);
  await fetch(`${url}/users/1`);
  expect(loadJournal(file).calls).toMatchObject([{ args: { id: "1" } }]);
});

test("a live call is one entry, without the real answer", async () => {
  const real = await realServer((_request, response) => response.end("a secret"));
  const tools = { real: { request: `GET ${real.url}/real` }, nowhere: { request: "GET /nowhere" } };
  const scenario = { scenario: "s", sets: [{ name: "s", tools }], policy: "live" };
  const { url, file } = await start(folderWith({ "set.json": scenario }));
  expect(await (await fetch(`${url}/real`)).text()).toBe("a secret");
  expect(() => loadJournal(file).verify({ requireExecuted: ["real"] })).not.toThrow();
  expect(() => loadJournal(file).verify({ requireExecuted: ["nowhere"] })).toThrow("nowhere");
  expect(() => loadJournal(file).verify({ requireEffects: ["real"] })).toThrow("real");
  await fetch(`${url}/nowhere`);
  expect(loadJournal(file).calls).toMatchObject([{ live: { ok: true } }, { tool: "nowhere" }]);
  expect(() => loadJournal(file).verify()).toThrow(/found 1 problem.*names no host/s);
  expect(readFileSync(file, "utf8")).not.toContain("a secret");
});

test("--step and --timeout-cap take effect", async () => {
  const outage = { name: "Outage", tools: { user: { otherwise: { fault: "timeout" } } } };
  const folder = folderWith({
    "set.json": { scenario: "s", sets: [set], steps: [{ name: "down", sets: [outage] }] },
  });
  const { url } = await start(folder, "--step", "down", "--timeout-cap", "1");
  await expect(fetch(`${url}/users/1`)).rejects.toThrow("fetch failed");
});

test.each([
  [["set.json", "--port", "http"], "whole number from 0 to 65535"],
  [["set.json", "--step", "x"], 'no step named "x"'],
  [["set.json", "--journal", "set.json"], "set.json is not a toolmock journal, and was left as it is"],
  [["set.json", "--journal", "."], "cannot write ."],
  [["plain.json"], "nothing to serve"],
])("serve %j is refused", (args, message) => {
  const files = { "set.json": set, "plain.json": { name: "p", tools: { t: {} } } };
  expect(toolmock(["serve", ...args], { files })).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

describe("loadJournal", () => {
  const opening = '{"toolmock":"journal","version":1,"run":"r","cases":[],"tools":[]}';
  const call =
    '{"run":"r","id":0,"arguments":{"checked":[],"unchecked":[]},"call":{"tool":"t","args":{},"rawArgs":"{}","via":"mcp","decision":{"tool":"t","outcome":"policy"}}}';
  function load(text) {
    const file = join(folderWith({}), "j");
    writeFileSync(file, text);
    return loadJournal(file);
  }

  test("reads version 1, also with a BOM and CRLF", () => {
    expect(load(`\uFEFF${opening}\r\n${call}\r\n`).calls).toMatchObject([{ tool: "t" }]);
  });

  test.each([
    ["", "is not a toolmock journal"],
    [JSON.stringify(set), "is not a toolmock journal"],
    [`${opening.replace(":1", ":2")}\n`, "j:1: the journal has version 2"],
    [`${opening}\n{"run":\n${call}\n`, "j:2: this line is damaged"],
    [`${opening.replace("[]", "[null]")}\n`, "j:1: this line is damaged"],
    [`${opening}\n{"call":{}}\n`, "j:2: this line is damaged"],
  ])("refuses %j", (text, message) => {
    expect(() => load(text)).toThrow(message);
  });
});

test("no credential reaches the journal or standard error", async () => {
  const when = [
    { arg: "$headers.authorization", op: "is", value: "s3cr3t" },
    { arg: "$query.key", op: "is", value: "other" },
    { arg: "login", op: "isEmpty" },
  ];
  const tools = {
    strict: { request: "POST /strict", cases: [{ when, respond: {} }] },
    echo: {
      request: "POST /echo",
      otherwise: { json: { token: "scripted", got: "{{key}}" }, template: true },
    },
  };
  const folder = folderWith({ "set.json": { name: "Keys", tools } });
  const { url, file, stop } = await start(folder, "--redact", "ssn", "--keep", "token");
  const body = JSON.stringify({ token: "ETH", ssn: "s3cr3t", login: { auth: { v: "s3cr3t".repeat(99) } } });
  for (const path of ["strict", "echo", `bot1234567:${"s3cr3t".repeat(6)}/send`]) {
    const headers = { authorization: "Custom s3cr3t" };
    await fetch(`${url}/${path}?key=s3cr3t-key&page=2`, { method: "POST", headers, body });
  }
  const { stderr } = await stop();
  expect(readFileSync(file, "utf8") + stderr).not.toContain("s3cr3t");
  expect(stderr).toContain("✗ $headers.authorization");
  const { args, decision } = loadJournal(file).calls[1];
  expect(args).toMatchObject({ token: "ETH", key: "REDACTED", page: "2" });
  expect(decision.response.body).toBe('{"token":"scripted","got":"REDACTED"}');
});

test("--live and --record-missing record a whole origin with no files, and then replay it", async () => {
  const real = await realServer((_request, response) => response.end(Buffer.from([0xff, 1])));
  const cwd = folderWith({});
  for (const flags of [["--live", real.url, "--record-missing", "rec.json"], ["rec.json"]]) {
    const { url, stop } = await startCommand(["serve", ...flags], cwd);
    expect([...new Uint8Array(await (await fetch(`${url}/maps/7`)).arrayBuffer())]).toEqual([0xff, 1]);
    await stop();
  }
  expect(real.seen).toHaveLength(1);
});
