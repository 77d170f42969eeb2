// Release 0.1.0 wrote the journal and the report that these tests open.

import { readFileSync } from "node:fs";
import { mergeReports } from "toolmock";
import { loadJournal } from "toolmock/node";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { toolmock } from "../support/cli.js";

const journalFile = fromRoot("tests/compatibility/fixtures/format-1.journal.jsonl");
const reportFile = fromRoot("tests/compatibility/fixtures/format-1.report.json");

/** The sentences may be worded anew. */
const facts = (report) =>
  JSON.parse(JSON.stringify(report, (key, value) => (key === "notProved" ? undefined : value)));

test("a journal verifies, has a timeline, and gives the report that it gave then", () => {
  const journal = loadJournal(journalFile);
  journal.verify({ requireCasesUsed: true });
  expect(journal.timeline().text).toMatch(/1 +get_order.*2 +refund.*orders A-17: updated/s);
  expect(facts(journal.report())).toEqual(facts(JSON.parse(readFileSync(reportFile, "utf8"))));
});

test("a report merges without loss, and prints as a page", () => {
  const stored = JSON.parse(readFileSync(reportFile, "utf8"));
  expect(facts(mergeReports([stored]))).toEqual(facts(stored));
  expect(toolmock(["report", reportFile, "--format", "html"]).stdout).toContain("2 calls (2 mocked, 0 real)");
});
