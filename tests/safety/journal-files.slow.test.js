import { appendFileSync, mkdirSync, readFileSync, renameSync, rmdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadJournal } from "toolmock/node";
import "toolmock/vitest";
import { expect, test } from "vitest";
import { folderWith, startCommand, toolmock } from "../support/cli.js";

const echo = { json: { said: "{{password}}, {{note}}" }, template: true };
const tools = {
  hours: { request: "GET /hours", otherwise: { text: "9 to 5" } },
  login: { request: "POST /login", otherwise: echo },
};

async function start(folder = folderWith({ "set.json": { name: "Shop", tools } })) {
  const server = await startCommand(["serve", "set.json", "--journal", "calls.jsonl"], folder);
  return { ...server, folder, file: join(folder, "calls.jsonl") };
}

test("a journal that was cut short opens, and fails verify() also once a later run has added to it", async () => {
  const first = await start();
  await fetch(`${first.url}/hours`);
  await first.stop();
  appendFileSync(first.file, '{"run":"cut sho');
  expect(() => loadJournal(first.file).verify()).toThrow("calls.jsonl:3: the journal was cut short");

  const second = await start(first.folder);
  await fetch(`${second.url}/hours`);
  const journal = loadJournal(first.file);
  expect(journal.calls.map(({ tool }) => tool)).toEqual(["hours", "(unknown)", "hours"]);
  expect(() => journal.verify()).toThrow("cut short");
});

test.each([
  ["the next call", (url) => fetch(`${url}/hours`)],
  ["the server's end", () => {}],
])(
  "a call that could not be written goes in with %s, and neither server nor journal ends well",
  async (_when, then) => {
    const { url, file, stop } = await start();
    renameSync(file, `${file}.aside`);
    mkdirSync(file);
    expect((await fetch(`${url}/hours`)).status).toBe(500);
    rmdirSync(file);
    renameSync(`${file}.aside`, file);
    // The file ends in a whole line, and the server has not been able to add to it.
    expect(() => loadJournal(file).verify({ allowNoCalls: true })).toThrow("a call was not seen");
    await then(url);
    expect(await stop()).toEqual({ status: 2, stderr: expect.stringContaining("cannot write") });
    expect(() => loadJournal(file).verify()).toThrow("The call got no answer: cannot write");
    expect(loadJournal(file).report().tools.hours.outcomes.unanswered).toBe(1);
  },
);

test("a credential goes from templates, from later calls, and where a header is repeated", async () => {
  const { url, file } = await start();
  const login = (body, headers) =>
    fetch(`${url}/login`, { method: "POST", headers, body: JSON.stringify(body) });
  await login({ password: "tiny", note: "Trondheim" });
  await login({ password: "madeup1value" });
  await login({ note: "was madeup1value, is madeup2value" }, { "x-shop-key": "madeup2value" });
  expect(readFileSync(file, "utf8")).not.toMatch(/tiny|madeup/);
  expect(loadJournal(file).calls[0].decision.response.body).toBe('{"said":"REDACTED, Trondheim"}');
});

test("a journal with more calls than memory keeps is counted whole, and its first failure is reported", async () => {
  const { url, file, folder, stop } = await start();
  await fetch(`${url}/nowhere`);
  await fetch(`${url}/hours`);
  await stop();
  const [opening, blocked, answered] = readFileSync(file, "utf8").split("\n");
  const many = Array.from({ length: 100_001 }, (_, id) => answered.replace('"id":1', `"id":${id + 1}`));
  writeFileSync(file, `\uFEFF${[opening, blocked, ...many].join("\r\n")}`);
  const journal = loadJournal(file);
  expect(journal.calls.length).toBeLessThan(100_000);
  expect(journal.report().tools.hours.calls).toBe(100_001);
  expect(toolmock(["verify", file], { cwd: folder })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("/nowhere"),
  });
});

test("the calls from before a server's latest start pass nothing, unless they are said to be this test's", async () => {
  const first = await start();
  await fetch(`${first.url}/hours`);
  await first.stop();
  const verify = (...flags) => toolmock(["verify", "calls.jsonl", ...flags], { cwd: first.folder });
  expect(verify().status).toBe(0);

  const second = await start(first.folder);
  expect(verify()).toMatchObject({ status: 1, stdout: expect.stringMatching(/No call.*--all-runs/s) });
  expect(verify("--all-runs").status).toBe(0);
  await fetch(`${second.url}/login`, { method: "POST" });
  expect(verify().status).toBe(0);
  expect(() => expect(loadJournal(first.file)).toHaveCalledTool("hours")).toThrow(
    "before its server last started",
  );
  expect(loadJournal(first.file, { allRuns: true })).toHaveCalledTool("hours");
});

test("two servers share a file, and a call that failed before the latest start still fails", async () => {
  const first = await start();
  const second = await start(first.folder);
  await fetch(`${first.url}/hours`);
  await fetch(`${second.url}/login`, { method: "POST" });
  expect(loadJournal(first.file)).toHaveCalledToolsInOrder(["hours", "login"]);
  await fetch(`${first.url}/nowhere`);
  const third = await start(first.folder);
  await fetch(`${third.url}/hours`);
  expect(() => loadJournal(first.file).verify()).toThrow("/nowhere");
});

test("a loaded journal has a timeline, and a file without the rows' fields still names the rows", async () => {
  const update = {
    find: { from: "users", key: 1 },
    update: { plan: "pro", password: "madeup3value" },
    respond: {},
  };
  const set = {
    name: "Shop",
    records: { users: { rows: [{ id: 1, plan: "free", password: "madeup4value" }] } },
    tools: { upgrade: { request: "POST /upgrade", cases: [update] } },
  };
  const { url, file } = await start(folderWith({ "set.json": set }));
  await fetch(`${url}/upgrade`, { method: "POST" });
  expect(loadJournal(file).timeline().text).toContain(
    'users 1: plan "free" → "pro", password "REDACTED" → "REDACTED"',
  );
  const written = readFileSync(file, "utf8");
  expect(written).not.toContain("madeup");

  const lines = written
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  writeFileSync(
    file,
    lines.map(({ fields, startsServer, ...older }) => `${JSON.stringify(older)}\n`).join(""),
  );
  expect(loadJournal(file).timeline().text).toContain("users 1: updated");
});

test("calls that have passed do not pass the next test, whose server never started", async () => {
  const first = await start();
  await fetch(`${first.url}/hours`);
  await first.stop();
  const verify = (...flags) => toolmock(["verify", "calls.jsonl", ...flags], { cwd: first.folder });
  expect(verify().status).toBe(0);
  expect(verify("--allow-blocked").status).toBe(0);
  expect(verify()).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("has passed this check before"),
  });
  expect(verify("--all-runs").status).toBe(0);
  loadJournal(first.file).verify();

  const second = await start(first.folder);
  await fetch(`${second.url}/hours`);
  expect(verify().status).toBe(0);
});
