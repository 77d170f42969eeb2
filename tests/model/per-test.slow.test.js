import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { modelStandIn } from "../support/model-stand-in.js";
import { closedLater } from "../support/services.js";

const runners = {
  Vitest: {
    command: [fromRoot("node_modules/vitest/vitest.mjs"), "run", "--globals", "--maxWorkers=1"],
    file: "agent.test.mjs",
    config: ["vitest.config.mjs", "export default { test: { server: { deps: { external: [/dist/] } } } };"],
    load: (names, path) => `import { ${names} } from "${path}";`,
  },
  Jest: {
    command: [fromRoot("node_modules/jest/bin/jest.js"), "--config=jest.config.json", "--runInBand"],
    file: "agent.test.cjs",
    config: ["jest.config.json", '{ "transform": {}, "testMatch": ["<rootDir>/*.test.cjs"] }'],
    load: (names, path) => `const { ${names} } = require("${path}");`,
  },
};

const inherited = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("VITEST")),
);

test.for(Object.keys(runners))(
  "under %s each test has a file, which a passing run prunes",
  { timeout: 240_000 },
  async (runner) => {
    const { command, file, config, load } = runners[runner];
    const model = closedLater(await modelStandIn(({ prompt }) => ({ text: `You said ${prompt}` })));
    // Inside the checkout, the suite finds toolmock by the package's own name.
    const folder = mkdtempSync(fileURLToPath(new URL("suite-", import.meta.url)));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, config[0]), config[1]);
    const recordings = join(folder, "__models__/agent.test");

    /** Gives what the runner printed, and the prompts in each file, by the file's name without its hash. */
    async function run(mode, tests) {
      const source = `
      ${load("createMocks", "toolmock")}
      ${load("mockNetwork", "toolmock/network")}
      ${load("recordModel", "toolmock/node")}
      ${load("mocksPerTest", `toolmock/${runner.toLowerCase()}`)}
      const mocks = mocksPerTest(createMocks(), { verify: { allowNoCalls: true } });
      mockNetwork(mocks);
      recordModel(mocks, "${model.url}");
      async function ask(...prompts) {
        for (const content of prompts) {
          const body = JSON.stringify({ messages: [{ role: "user", content }] });
          await fetch("${model.url}/v1/chat/completions", { method: "POST", body }).catch(() => {});
        }
      }
      ${tests}`;
      writeFileSync(join(folder, file), source);
      const options = { cwd: folder, env: { ...inherited, NO_COLOR: "1", TOOLMOCK_RECORD: mode } };
      const output = await new Promise((resolve) =>
        execFile(process.execPath, command, options, (_error, stdout, stderr) => resolve(stdout + stderr)),
      );
      const promptsIn = (name) =>
        readFileSync(join(recordings, name), "utf8").match(/(?<="content": ")\w+(?=")/g);
      const files = readdirSync(recordings).map(
        (name) => `${name.replace(/-\w+\.json$/, "")}: ${promptsIn(name)}`,
      );
      return { output, files: files.sort() };
    }

    const first = await run(
      "missing",
      `describe("A shop", () => test("shrinks / é", () => ask("a", "b", "c")));
     test("twin", () => ask("d"));
     test("twin", () => ask("e"));
     test("goes quiet", () => ask("f"));
     test("fails", () => ask("g", "h"));`,
    );
    expect(first.output).toContain("5 passed");
    expect(first.files).toEqual([
      "a-shop-shrinks: a,b,c",
      "fails: g,h",
      "goes-quiet: f",
      "twin: d",
      "twin: e",
    ]);

    const changed = `
    describe("A shop", () => test("shrinks / é", () => ask("c", "new")));
    test("twin", () => ask("d"));
    test("twin", () => ask("e"));
    test("goes quiet", () => {});
    test("fails", async () => { await ask("g"); throw new Error("Wrong"); });`;
    const inCi = await run("none", `${changed} afterAll(() => ask("late"));`);
    expect(inCi.output).toMatch(/2 failed\W+3 passed/);
    expect(inCi.output).toMatch(/\+ sent: +"new"/);
    expect(inCi.output).toContain("outside the tests that mocksPerTest() covers");
    expect([inCi.files, model.seen.length]).toEqual([first.files, 8]);

    const pruned = await run("missing", changed);
    expect(pruned.files).toEqual(["a-shop-shrinks: c,new", "fails: g,h", "twin: d", "twin: e"]);
    expect(model.seen).toHaveLength(9);
  },
);
