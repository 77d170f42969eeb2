import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createMocks } from "toolmock";
import { loadJournal, loadMocks, readSet } from "toolmock/node";
import { expect, test } from "vitest";
import { SDKS } from "../mcp/support.js";
import { cliPath, folderWith, startCommand, toolmock } from "../support/cli.js";
import { closedLater } from "../support/services.js";

const support = JSON.stringify(new URL("support.js", import.meta.url));
const files = { "set.mjs": `import { counterSet } from ${support};\nexport default counterSet(true);\n` };

test("match imports a module, and awaits its functions over the same records", () => {
  const input = '{"tool":"set","args":{"n":3}}\n{"tool":"double"}\n';
  const { status, stdout } = toolmock(["match", "set.mjs"], { files, input });
  expect([status, stdout.trim().split("\n").at(-1)]).toEqual([0, '{"id":"c","n":6}']);
  expect(stdout).toContain("changed 1 record");
  expect(toolmock(["lint", "set.mjs"], { files }).status).toBe(0);
});

test("serve journals what a function gave and changed", async () => {
  const cwd = folderWith(files);
  const { url } = await startCommand(["serve", "set.mjs", "--journal", "journal"], cwd);
  expect(await (await fetch(`${url}/double`, { method: "POST" })).json()).toEqual({ id: "c", n: 2 });
  const journal = loadJournal(join(cwd, "journal"));
  expect(journal.calls).toMatchObject([
    { decision: { computed: true, response: { body: '{"id":"c","n":2}' } } },
  ]);
  expect(journal.report().tools.double).toMatchObject({
    level: "mocked",
    calls: 1,
    records: [{ updated: 1, keys: ["c"] }],
  });
});

test("mcp serves a module on standard input and output", async () => {
  const client = closedLater(new SDKS.v2.Client({ name: "test", version: "1" }));
  const start = {
    command: process.execPath,
    args: [cliPath, "mcp", "set.mjs"],
    cwd: folderWith(files),
    stderr: "ignore",
  };
  await client.connect(new SDKS.v2.Stdio(start));
  await client.callTool({ name: "set", arguments: { n: 4 } });
  expect((await client.callTool({ name: "double" })).content[0].text).toBe('{"id":"c","n":8}');
});

test("a credential that a function stores, returns or throws stays out of the journal file", async () => {
  const secret = "Zq8vN2xLp4Rt7Wb9";
  const set = `export default { name: "Keys", records: { grants: { key: "apiKey" } }, tools: {
    issue: { request: "POST /issue", otherwise: (_args, { records }) => {
      records.set("grants", "${secret}", { apiKey: "${secret}" });
      return { json: { issued: "${secret}", password: "hunter2hunter2" } };
    } },
    fail: { request: "POST /fail", otherwise: () => { throw new Error("refused ${secret}"); } } } };`;
  const cwd = folderWith({ "set.mjs": set });
  const { url } = await startCommand(["serve", "set.mjs", "--journal", "journal"], cwd);
  for (const path of ["issue", "fail"]) await fetch(`${url}/${path}`, { method: "POST" });
  expect(readFileSync(join(cwd, "journal"), "utf8")).not.toMatch(new RegExp(`${secret}|hunter2`));
  expect(loadJournal(join(cwd, "journal")).report().tools.issue.records).toMatchObject([
    { created: 1, keys: ["REDACTED"] },
  ]);
});

test.for([
  [["match", "none.mjs", "--tool", "t"], "default export"],
  [["match", "broken.mjs", "--tool", "t"], "cannot import broken.mjs"],
  [["match", "wrong.mjs", "--tool", "t"], "/tools/t"],
  [["match", "scenario.json", "--tool", "t"], "is code"],
  [["drift", "loud.mjs"], "is code"],
])("%j is refused, and no other module runs", ([args, cause]) => {
  const { status, stdout, stderr } = toolmock(args, {
    files: {
      "none.mjs": "export const set = {};",
      "broken.mjs": "export default {",
      "wrong.mjs": 'export default { name: "S", tools: { t: { case: [] } } };',
      "loud.mjs": 'console.log("ran"); export default { name: "S" };',
      "scenario.json": { scenario: "S", sets: ["loud.mjs"] },
    },
  });
  expect({ status, stdout, stderr }).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
});

const scenarioFiles = {
  "set.json": {
    name: "S",
    tools: {
      get: {
        cases: [{ find: { from: "jobs", key: "{{id}}" }, respond: { text: "{{$record.state}} {{$now}}" } }],
      },
    },
  },
  "rows.yaml": "- { id: j1, state: open }\n- { id: j2, state: open }\n",
  "scenario.json": {
    scenario: "S",
    sets: ["set.json"],
    now: "2027-01-31T09:30:00Z",
    records: { jobs: { rows: "rows.yaml", patch: { j2: { state: "closed" } } } },
  },
};

test("a scenario gives a clock, and rows from a file that lie below those of the option", () => {
  const cwd = folderWith(scenarioFiles);
  const { stdout } = toolmock(["match", "scenario.json", "--tool", "get", "--args", '{"id":"j2"}'], { cwd });
  expect(stdout).toContain("closed 2027-01-31T09:30:00");
  const records = { jobs: { rows: [{ id: "j1", state: "held" }] } };
  const mocks = loadMocks(join(cwd, "scenario.json"), { records, now: "2028-01-01T00:00:00Z" });
  expect(mocks.call("get", { id: "j1" }).response.body).toContain("held 2028");
  expect(mocks.records.keys("jobs")).toEqual(["j1", "j2"]);
});

test.for([
  [{ "rows.yaml": "- { id: j2 }\n- { id: j2 }\n" }, /^rows\.yaml:2:\d+: error/m],
  [{ "rows.yaml": "- { id: j1 }\n" }, /^scenario\.json:11:\d+: error.*j2/m],
  [
    { "scenario.json": '{ "scenario": "S", "records": { "jobs": { "rows": [\n{ "state": 1 }] } } }' },
    /^scenario\.json:2:1: error/,
  ],
  [{ "scenario.json": '{ "scenario": "S",\n"now": "soon" }' }, /^scenario\.json:2:\d+: error/m],
  [
    { "scenario.json": { scenario: "S", records: { jobs: { rows: "gone.json" } } } },
    /^scenario\.json:5:\d+: error.*gone\.json/,
  ],
])("a fault in a scenario's tables is placed in its file: %j", ([changed, placed]) => {
  expect(toolmock(["lint", "scenario.json"], { files: { ...scenarioFiles, ...changed } }).stdout).toMatch(
    placed,
  );
});

test("readSet leaves a YAML set's table and clock for others to give", () => {
  const cwd = folderWith({
    "set.yaml": JSON.stringify({ ...scenarioFiles["set.json"], records: { notes: { patch: { n: {} } } } }),
  });
  const records = { jobs: {}, notes: { rows: [{ id: "n" }] } };
  expect(
    createMocks(readSet(join(cwd, "set.yaml")), { records, now: new Date() }).records.keys("notes"),
  ).toEqual(["n"]);
});
