// The recorded GPT-4o airline runs of Sierra's tau-bench.

import { createMocks } from "toolmock";
import { expect, test } from "vitest";
import { readData } from "../support/data.js";

/** Call ids repeat within a run, so results are paired with calls by position. */
function recordedCalls({ traj }) {
  const results = traj.filter(({ role }) => role === "tool");
  return traj
    .flatMap((message) => message.tool_calls ?? [])
    .map(({ function: { name, arguments: args } }, index) => ({
      name,
      args,
      result: results[index].content,
    }));
}

const styles = {
  "raw equals": (args) => ({ raw: { equals: args } }),
  conditions: (args) => ({ when: Object.entries(args).map(([arg, value]) => ({ arg, op: "is", value })) }),
};

test.for(Object.keys(styles))("sets written with %s replay all 282 calls", (style, context) => {
  let answered = 0;
  for (const run of JSON.parse(readData(context, "tau-bench/airline-runs.json"))) {
    const calls = recordedCalls(run);
    const tools = {};
    for (const { name, args, result } of calls) {
      tools[name] ??= { cases: [] };
      tools[name].cases.push({ ...styles[style](JSON.parse(args)), times: 1, respond: { text: result } });
    }
    const mocks = createMocks({ name: `Task ${run.task_id}`, tools });
    for (const { name, args, result } of calls) {
      expect(mocks.call(name, args).response?.output, `${name} in task ${run.task_id}`).toBe(result);
      answered += 1;
    }
    for (const { name, args } of calls) expect(mocks.match(name, args).outcome).toBe("blocked");
  }
  expect(answered).toBe(282);
});
