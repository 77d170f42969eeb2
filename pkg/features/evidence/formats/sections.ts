// What the terminal and Markdown forms of a report show. Cells and sentences are plain text.

import { plural, printable } from "../../../base/wording.js";
import { gapsOf } from "../not-proved.js";
import type { CaseEvidence, EvidenceReport, TestName, ToolEvidence } from "../types.js";
import { modelSentences, passRateHeadline, sweepHeadline } from "./run-wording.js";

export const EFFECT = "Did anything really happen?";
export const RECORDS = "Which records changed?";
export const RECORDS_NOTE = "These are the mocks' own records. No real one changed with them.";
export const HANDLING = "Did the agent handle the results it was given?";
export const SELECTION = "Did the model pick the right tools?";
export const SELECTION_NOTE = "This report does not judge that. scoreSelection() and toolmock eval do.";

const MAX_UNUSED_CASES = 20;
const MAX_KEYS_SHOWN = 8;

export interface Section {
  title: string;
  /** The headings, then a row for each tool. Empty when there is no tool to show. */
  table: string[][];
  note?: string;
  lists: [heading: string, items: string[]][];
}

export const figure = (count: number): string => count.toLocaleString("en");

export function summary({ runs, tools }: EvidenceReport): string {
  const all = Object.values(tools);
  const sum = (count: (tool: ToolEvidence) => number) => all.reduce((so, tool) => so + count(tool), 0);
  const real = sum(({ outcomes }) => outcomes.executed + outcomes.failed);
  const calls = plural(
    sum((tool) => tool.calls),
    "call",
  );
  const split = `${figure(sum(({ outcomes }) => outcomes.mocked))} mocked, ${figure(real)} real`;
  return `${plural(all.length, "tool")}, ${plural(runs, "run")}, ${calls} (${split})`;
}

/** The counts that are not 0, as in "http 3, function 1". */
export function breakdown(counts: Readonly<Record<string, number>>): string {
  const parts = Object.entries(counts).filter(([, count]) => count > 0);
  return parts.map(([name, count]) => `${name} ${figure(count)}`).join(", ");
}

export function casesUsed({ cases }: ToolEvidence): string {
  return cases.length === 0
    ? ""
    : `${figure(cases.filter(({ uses }) => uses > 0).length)} of ${figure(cases.length)}`;
}

export function caseName(entry: CaseEvidence): string {
  const label = entry.label === undefined ? "" : ` "${entry.label}"`;
  if (entry.stub !== undefined) return printable(`the stub${label} at ${entry.stub}`);
  const step = entry.step === undefined ? "" : ` in step "${entry.step}"`;
  return printable(`case ${entry.case}${label} of set "${entry.set}"${step}`);
}

/** The headings, then a row for each table that a tool changed. Empty when none did. */
export function changedRecords({ tools }: EvidenceReport): string[][] {
  const rows = Object.entries(tools).flatMap(([name, { records = [] }]) =>
    records.map(({ table, created, updated, deleted, keys, moreKeys }) => {
      const more = moreKeys || keys.length > MAX_KEYS_SHOWN ? " and more" : "";
      const shown = keys.slice(0, MAX_KEYS_SHOWN).join(", ") + more;
      return [name, table, breakdown({ created, updated, deleted }), shown].map(printable);
    }),
  );
  return headed(["Tool", "Table", "Changes", "Keys"], rows);
}

export function sections(report: EvidenceReport): Section[] {
  const tools = Object.entries(report.tools).map(([name, tool]) => ({
    name: printable(name),
    tool,
    gaps: gapsOf(name, tool),
  }));
  const mocked = tools.filter(({ tool }) => tool.outcomes.mocked > 0 || tool.cases.length > 0);
  const uncalled = tools.filter(({ gaps, tool }) => tool.calls === 0 && gaps.headline === undefined);
  const effects = tools.map(({ name, tool }) => [
    name,
    tool.level,
    tool.mayWrite ? "may write" : "read-only",
    breakdown(tool.outcomes),
    breakdown(tool.probes),
  ]);
  const handling = mocked.map(({ name, tool }) => [
    name,
    breakdown(tool.layers),
    ...Object.values(tool.exercised).map((count) => (count > 0 ? figure(count) : "")),
    casesUsed(tool),
  ]);
  const effectGaps = tools.filter((entry) => !uncalled.includes(entry)).flatMap(({ gaps }) => gaps.effect);
  if (uncalled.length > 0) effectGaps.push(`Never called: ${uncalled.map(({ name }) => name).join(", ")}.`);
  const records = changedRecords(report);
  return [
    ...howRunsWent(report),
    {
      title: EFFECT,
      table: headed(["Tool", "Level", "Access", "Calls", "Probes"], effects),
      lists: [["Not proved", effectGaps]],
    },
    ...(records.length > 0 ? [{ title: RECORDS, table: records, note: RECORDS_NOTE, lists: [] }] : []),
    {
      title: HANDLING,
      table: headed(
        ["Tool", "Layer faked", "Success", "Error", "Timeout", "Malformed", "Cases used"],
        handling,
      ),
      ...(handling.length === 0 && { note: "Nothing was mocked." }),
      lists: [
        ["Not proved", tools.flatMap(({ gaps }) => gaps.handling)],
        ["Learned answers", mocked.flatMap(({ name, tool }) => learnedAnswers(name, tool))],
        ["Unused cases", mocked.flatMap(({ name, tool }) => unusedCases(name, tool))],
      ],
    },
    { title: SELECTION, table: [], note: SELECTION_NOTE, lists: [] },
  ];
}

/** A line for each. Timelines, grids and paths are in the HTML form. */
function howRunsWent({ model, failedTests = [], sweeps = [], passRates = [] }: EvidenceReport): Section[] {
  const line = (test: TestName | undefined, text: string) =>
    printable(test ? `${test.file} > ${test.name}: ${text}` : text);
  const lists: Section["lists"] = [
    ["Failed tests", failedTests.map(({ test, error }) => line(test, error.split("\n")[0]!))],
    ["Fault sweeps", sweeps.map((sweep) => line(sweep.test, sweepHeadline(sweep)))],
    ["Pass rates", passRates.map((rate) => line(rate.test, passRateHeadline(rate)))],
    ["The model", model ? modelSentences(model).map(printable) : []],
  ];
  return lists.some(([, items]) => items.length > 0)
    ? [{ title: "How did the runs go?", table: [], lists }]
    : [];
}

function headed(headings: string[], rows: string[][]): string[][] {
  return rows.length === 0 ? [] : [headings, ...rows.map((row) => row.map((cell) => cell || "-"))];
}

/** A learned answer was inferred, whereas a recorded one was seen. The learner starts each of its labels this way. */
function learnedAnswers(name: string, { cases, calls }: ToolEvidence): string[] {
  const learned = cases.filter(({ label }) => label?.startsWith("Learned from "));
  const count = learned.reduce((sum, { uses }) => sum + uses, 0);
  if (count === 0) return [];
  return [
    `${name}: ${figure(count)} of ${plural(calls, "call")} got an answer from a learned rule, not a recorded one.`,
  ];
}

function unusedCases(name: string, { cases }: ToolEvidence): string[] {
  const unused = cases.filter(({ uses }) => uses === 0);
  const lines = unused.slice(0, MAX_UNUSED_CASES).map((entry) => {
    const needs = entry.label === undefined && entry.when !== "" ? `: ${printable(entry.when)}` : "";
    return `${name}, ${caseName(entry)}${needs}`;
  });
  const rest = unused.length - lines.length;
  return rest > 0 ? [...lines, `${name}, ${plural(rest, "more case")}`] : lines;
}
