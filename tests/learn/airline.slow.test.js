// The public airline runs, and how a set answers them.

import { createMocks, importTranscript } from "toolmock";
import { expect, test } from "vitest";
import { readData } from "../support/data.js";

/** Each of these runs answers a call in the very next message. */
const callsOf = ({ traj }) =>
  traj.flatMap(({ tool_calls }, index) =>
    (tool_calls ?? []).map((call) => ({ ...call.function, result: traj[index + 1].content })),
  );

/** The run as another trial might make it: the same calls and results, with other words in each free text. */
const reworded = (calls) =>
  calls.map((call) => {
    const [[name, value] = []] = Object.entries(JSON.parse(call.arguments));
    const isFreeText = name === "thought" || name === "summary";
    return isFreeText
      ? { ...call, arguments: JSON.stringify({ [name]: `Put another way: ${value}` }) }
      : call;
  });

function scoreRuns(set, runs) {
  const base = createMocks(set);
  const score = { right: 0, blocked: 0, wrong: 0 };
  for (const calls of runs) {
    const mocks = base.fork();
    const verdicts = calls.map(({ name, arguments: args, result }) => {
      const { response } = mocks.call(name, args);
      if (!response) return "blocked";
      return response.output === result ? "right" : "wrong";
    });
    score[verdicts.find((verdict) => verdict !== "right") ?? "right"]++;
  }
  return score;
}

test("the airline's runs replay with other words in their free text", (context) => {
  const runs = JSON.parse(readData(context, "tau-bench/airline-runs.json"));
  let score;
  const set = importTranscript(runs, { learn: true, onLearned: (summary) => (score = summary.score) });
  const calls = runs.map(callsOf).filter((run) => run.length > 0);
  expect(scoreRuns(set, calls)).toEqual({ right: 45, blocked: 0, wrong: 0 });
  expect(scoreRuns(set, calls.map(reworded))).toEqual({ right: 45, blocked: 0, wrong: 0 });
  expect(score.wrong).toBe(0);
}, 240_000);
