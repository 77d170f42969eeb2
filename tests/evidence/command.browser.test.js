import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createMocks, mergeReports } from "toolmock";
import { describe, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../support/browser.js";
import { folderWith, toolmock } from "../support/cli.js";

const set = {
  name: "Clinic",
  tools: {
    find: { request: "GET /slots", otherwise: { json: [] } },
    book: {
      cases: [
        { raw: { subset: { slot: "s1" } }, respond: {} },
        { raw: { subset: { slot: "s2" } }, respond: {} },
      ],
    },
    cancel: {},
  },
};
const base = createMocks(set, { policy: "live" });
const [mocked, real] = [base.fork(), base.fork()];
mocked.call("find");
mocked.call("book", { slot: "s1" });
await real.fn("book", () => "done")({});
await real.confirm("book", () => true);
const files = { "a/1.json": mocked.report(), "b/deep/2.json": real.report(), "b/notes.txt": "" };
const run = (...args) => toolmock(["report", ...args], { files });

test("files and folders merge, each file once", () => {
  const { stdout, status } = run("a/1.json", "./a", "b", "--json");
  expect([status, JSON.parse(stdout)]).toEqual([0, mergeReports([mocked.report(), real.report()])]);
});

test("the terminal form keeps the three questions apart, with counts beside each level", () => {
  const [, effect, handling, selection] = run("a", "b").stdout.split(/^Did /m);
  expect(effect).toMatch(/book +effect-confirmed +may write +mocked 1, executed 1 +confirmed 1/);
  expect(effect).toContain("Never called: cancel.");
  expect(handling).toMatch(/book +direct 1 +1 +- +- +- +1 of 2/);
  expect(handling).toContain('book, case 1 of set "Clinic": raw subset {"slot":"s2"}');
  expect(selection).toContain("does not judge");
});

test.each([
  ["a --require-effects", "book was mocked 1 time"],
  ["a b --require-effects --require-executed book --require-exercised success", ""],
  ["b --require-effect book,cancel", "cancel was never called"],
  ["a b --require-executed find --require-executed book", "find was mocked 1 time"],
  ["a --require-called", "cancel was never called"],
  ["a --require-exercised success,timeout", "no timeout result from book"],
  ["a b --require-cases-used", 'case 1 of set "Clinic" answered no call'],
])("the gate in %s", (line, failure) => {
  const { status, stdout, stderr } = run(...line.split(" "));
  expect(stdout).toContain("Evidence:");
  expect(stderr).toContain(failure);
  expect([status, stderr === ""]).toEqual(failure ? [1, false] : [0, true]);
});

test("no gate passes on reports without a call", () => {
  const { status, stderr } = toolmock(["report", "r.json", "--require-effects"], {
    files: { "r.json": base.report() },
  });
  expect([status, stderr]).toEqual([1, expect.stringContaining("hold no call")]);
});

test("--out overwrites only with --force, and a byte order mark is no obstacle", () => {
  const cwd = folderWith({ "r.json": `\ufeff${JSON.stringify(mocked.report())}\r\n`, "out.md": "mine" });
  const write = (...more) =>
    toolmock(["report", "r.json", "--format", "markdown", "--out", "out.md", ...more], { cwd }).status;
  const written = () => readFileSync(join(cwd, "out.md"), "utf8");
  expect([write(), written()]).toEqual([2, "mine"]);
  expect([write("--force"), written()]).toEqual([
    0,
    expect.stringContaining("| book | mocked | may write | mocked 1 | - |"),
  ]);
});

test.each([
  [{ "r/x.json": set }, /x\.json is not an evidence report/],
  [{ "r/x.json": "{" }, /x\.json is not JSON/],
  [{ "r/x.json": Buffer.from("\ufeff{}", "utf16le") }, /UTF-16/],
  [{ "r/x.txt": "" }, /r holds no \.json report/],
  [{}, /cannot read r/],
])("unusable input is named: %#", (content, message) => {
  expect(toolmock(["report", "r"], { files: content })).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});

describe("users' text", () => {
  const name = "<img src=x>|`a`[l](http://x) *b* @all &lt;\n# h\u001b[2J";
  const mocks = createMocks({
    name,
    tools: {
      [name]: {
        cases: [
          { label: name, respond: {} },
          { label: name, respond: {} },
        ],
      },
    },
  });
  mocks.call(name, { [name]: 1 });
  const printed = (format) =>
    toolmock(["report", ".", "--format", format], { files: { ...files, "r.json": mocks.report() } }).stdout;
  const shown = name.replace("\n", "\\u000a").replace("\u001b", "\\u001b");

  test("it stays text in a terminal and in Markdown", () => {
    expect(printed("terminal")).toContain(shown);
    expect(printed("terminal")).not.toContain("\u001b");
    const unescaped = printed("markdown").replaceAll(/\\./g, "");
    for (const markup of ["<img", "`", "[l]", "*b*", "@all", "://", "&lt;", "\n# h", "\u001b"])
      expect(unescaped).not.toContain(markup);
    expect(new Set(unescaped.match(/^\|.*/gm).map((row) => row.split("|").length))).toEqual(new Set([7, 9]));
  });

  test("it stays text in the page, which fetches nothing and is accessible in light and dark", async () => {
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.setContent(printed("html"));
    expect(await page.locator(".grid tbody a").allTextContents()).toEqual([shown, "book", "cancel", "find"]);
    const cells = await page.locator(".grid tbody tr").nth(1).locator("td").allTextContents();
    expect(cells).toEqual([
      "effect-confirmed",
      "2",
      "–",
      "1",
      "–",
      "–",
      "–",
      "direct 1",
      "1 of 2",
      "1",
      "–",
      "1",
    ]);
    expect([await page.locator("img, script, link").count(), requests]).toEqual([0, []]);
    await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      expect(
        await page.evaluate("axe.run().then(({ violations }) => violations.map(({ id }) => id))"),
      ).toEqual([]);
    }
  });
});
