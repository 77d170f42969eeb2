// From the runs of a pass rate to its figures, its failures by cause and its paths.

import { plural } from "../../base/wording.js";
import type { PassRateEvidence } from "../evidence/types.js";
import { reportedEvents } from "../timeline/shorten.js";
import type { TimelineEvent } from "../timeline/types.js";
import type { PassRateRun } from "./types.js";

/** The normal distribution's quantile for a two-sided 95% interval. */
const Z = 1.959963984540054;
const MAX_PATH_STEPS = 30;

export function wilsonInterval(passed: number, runs: number): [low: number, high: number] {
  const centre = passed + Z ** 2 / 2;
  const spread = Z * Math.sqrt((passed * (runs - passed)) / runs + Z ** 2 / 4);
  const scale = runs + Z ** 2;
  // Rounding would leave these ends a hair away from 0 and 1.
  return [passed === 0 ? 0 : (centre - spread) / scale, passed === runs ? 1 : (centre + spread) / scale];
}

/** The failed runs by cause, commonest first. `messageOf` gives a run's error without credentials. */
export function failuresByCause(
  runs: readonly PassRateRun[],
  messageOf: (run: PassRateRun) => string,
): PassRateRun[][] {
  const failed = runs.filter(({ outcome }) => outcome === "failed");
  return groupsOf(failed, (run) => placeOfAssertion(run.error) ?? headline(messageOf(run)));
}

export function summarize(
  runs: readonly PassRateRun[],
  min: number,
  causes: readonly PassRateRun[][],
  messageOf: (run: PassRateRun) => string,
): PassRateEvidence {
  const passed = countPassed(runs);
  const unrecorded = runs.filter(({ timeline }) => timeline.events.some(isMissingTurn)).length;
  return {
    ok: passed / runs.length >= min && unrecorded === 0,
    runs: runs.length,
    passed,
    min,
    interval: wilsonInterval(passed, runs.length),
    unrecorded,
    failures: causes.map((group) => ({
      runs: group.map(({ number }) => number),
      error: messageOf(group[0]!),
      events: reportedEvents(group[0]!.timeline),
    })),
    paths: groupsOf(runs, (run) => JSON.stringify(pathOf(run))).map((group) => ({
      steps: shortPath(pathOf(group[0]!)),
      runs: group.length,
      passed: countPassed(group),
    })),
  };
}

function countPassed(runs: readonly PassRateRun[]): number {
  return runs.filter(({ outcome }) => outcome === "passed").length;
}

function isMissingTurn(event: TimelineEvent): boolean {
  return event.kind === "model" && event.source === "blocked";
}

/** The largest group comes first. */
function groupsOf(runs: readonly PassRateRun[], keyOf: (run: PassRateRun) => string): PassRateRun[][] {
  const groups = new Map<string, PassRateRun[]>();
  for (const run of runs) {
    const key = keyOf(run);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(run);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

/** An assertion's message quotes values that vary with the model's wording, so its place in the test is its cause. */
function placeOfAssertion(error: unknown): string | undefined {
  const { name, stack, matcherResult } = Object(error) as Error & { matcherResult?: unknown };
  if (name !== "AssertionError" && matcherResult === undefined) return undefined;
  const frames = String(stack).match(/^\s+at .*:\d+:\d+.*/gm);
  return frames?.find((frame) => !/node_modules|\bnode:/.test(frame));
}

/** The first line that says something: `verify()` opens with a count of its problems. */
function headline(message: string): string {
  const [first = "", second = ""] = message.split("\n", 2);
  return first.endsWith(":") ? second : first;
}

/** The tools that the run called, in order, with repeats counted. */
function pathOf({ timeline }: PassRateRun): string[] {
  const steps: { name: string; count: number }[] = [];
  for (const event of timeline.events) {
    if (event.kind !== "call") continue;
    const name = event.outcome === "success" ? event.tool : `${event.tool} (${event.outcome})`;
    if (steps.at(-1)?.name === name) steps.at(-1)!.count++;
    else steps.push({ name, count: 1 });
  }
  return steps.map(({ name, count }) => (count === 1 ? name : `${name} ×${count}`));
}

function shortPath(steps: string[]): string[] {
  if (steps.length <= MAX_PATH_STEPS) return steps;
  return [...steps.slice(0, MAX_PATH_STEPS), `… ${plural(steps.length - MAX_PATH_STEPS, "more step")}`];
}
