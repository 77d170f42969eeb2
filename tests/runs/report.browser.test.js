import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createMocks, mergeReports, passRate, sweepFaults } from "toolmock";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../support/browser.js";
import { toolmock } from "../support/cli.js";

const text = '"><img src=x>&lt;';
const mocks = createMocks({
  name: text,
  records: { [text]: { rows: [{ id: text, [text]: "old" }] } },
  tools: {
    [text]: {
      cases: [{ label: text, find: { from: text, key: text }, update: { [text]: text }, respond: { text } }],
    },
  },
});
let number = 0;
await passRate(mocks, (fork) => (fork.call(text, { text }), assert.ok(++number % 2, text)), {
  runs: 4,
  min: 0.5,
});
await sweepFaults(mocks, (fork) => fork.fn(text)({}), {
  faults: { [text]: { fault: "reset" } },
  throw: false,
});
mocks.call(text);
const { journal } = mocks[Symbol.for("toolmock.session")];
for (const recordedAt of ["2026-03-02T10:00:00Z", "2026-01-05T10:00:00Z"])
  journal.addTurn({ summary: text, source: "replayed", recordedAt });
const failedTests = [
  { test: { file: text, name: text }, error: `${text}\n  indented`, events: mocks.timeline().events },
];
const report = { ...mocks.report(), failedTests };
const printed = (format, value = report) =>
  toolmock(["report", "r.json", "--format", format], { files: { "r.json": value } });

test("results of runs merge in any order, and a report without them stays as it was", () => {
  const other = { ...report, failedTests: [{ ...failedTests[0], error: "another" }] };
  const merged = mergeReports([report, other]);
  expect(merged).toEqual(mergeReports([other, mergeReports([report])]));
  expect([merged.sweeps.length, merged.model.turns.replayed]).toEqual([2, 4]);
  expect(Object.keys(mergeReports([mocks.fork().report()]))).toEqual([
    "version",
    "runs",
    "tools",
    "notProved",
  ]);
});

test("the terminal form has a line for each, and says when the model was recorded", () => {
  const { stdout } = printed("terminal");
  for (const part of [
    "Failed tests:",
    "1 of 1 run failed",
    "2 of 4 runs passed",
    "recorded from 2026-01-05 to 2026-03-02",
  ])
    expect(stdout).toContain(part);
});

test("a damaged result is refused, so that only numbers reach the page's styles", () => {
  const { status, stderr } = printed("html", {
    ...report,
    passRates: [{ ...report.passRates[0], min: text }],
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining("r.json is damaged: its passRates")]);
});

test("the page shows them with users' text as text, fits a phone, and is accessible in light and dark", async () => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 375, height: 800 } });
  await page.setContent(printed("html").stdout);
  const texts = (selector) => page.locator(selector).allTextContents();
  expect(await page.locator("img, script, link").count()).toBe(0);
  expect((await texts("pre"))[0]).toBe(failedTests[0].error);
  expect([(await texts("del"))[0], (await texts("ins"))[0]]).toEqual(['"old"', JSON.stringify(text)]);
  expect([await texts(".sweep a"), await texts(".paths td:nth-child(2)")]).toEqual([["FAILED*"], ["2 of 4"]]);

  await page.evaluate("for (const details of document.querySelectorAll('details')) details.open = true");
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(375);
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    expect(await page.evaluate("axe.run().then(({ violations }) => violations.map(({ id }) => id))")).toEqual(
      [],
    );
  }
});
