// What is learned from a few chosen runs, and what is not.

import { readFileSync } from "node:fs";
import { createMocks, importTranscript } from "toolmock";
import { expect, test } from "vitest";
import { folderWith, toolmock } from "../support/cli.js";

/** Each run is a list of `[tool, arguments, result]`. */
const transcriptOf = (runs) =>
  runs.map((calls, run) => ({
    messages: [
      { role: "user", content: `Run ${run}` },
      ...calls.flatMap(([name, args, result], index) => [
        {
          role: "assistant",
          tool_calls: [
            { id: `c${index}`, type: "function", function: { name, arguments: JSON.stringify(args) } },
          ],
        },
        {
          role: "tool",
          tool_call_id: `c${index}`,
          content: typeof result === "string" ? result : JSON.stringify(result),
        },
      ]),
    ],
  }));

function learn(runs) {
  let summary;
  const onLearned = (given) => (summary = given);
  const set = importTranscript(transcriptOf(runs), { learn: true, at: "2020-01-01T00:00:00Z", onLearned });
  const mocks = createMocks(set);
  return { set, summary, mocks, answer: (tool, args) => mocks.call(tool, args).response?.body ?? "blocked" };
}

const order = (id, status = "open") => ({ id, status });
const get = (id, status) => ["get_order", { id }, order(id, status)];
const cancelRuns = ["A1", "A2", "A3"].map((id) => [
  get(id),
  get("A4", "sent"),
  ["cancel_order", { id }, order(id, "cancelled")],
  get(id, "cancelled"),
]);

test("a key that was never seen is blocked, and a row that the user adds is found", () => {
  const { mocks, answer } = learn([...cancelRuns, [["get_order", { id: "A8" }, "Error: no order A8"]]]);
  expect(answer("get_order", { id: "A9" })).toBe("blocked");
  mocks.records.set("orders", "A9", order("A9"));
  expect(answer("cancel_order", { id: "A9" })).toBe('{"id":"A9","status":"cancelled"}');
});

test("a table that a list showed whole refuses other keys of its shape", () => {
  const all = [order("A1"), order("A2"), order("A3"), order("A4", "sent")];
  const { answer } = learn([
    [
      ["list_orders", {}, all],
      ["get_order", { id: "A8" }, "Error: no order A8"],
    ],
    ...cancelRuns,
  ]);
  expect(answer("get_order", { id: "A9" })).toBe("Error: no order A9");
  expect(answer("get_order", { id: "latest" })).toBe("blocked");
});

test("a list of just ten rows may be a first page", () => {
  const ten = Array.from({ length: 10 }, (_, index) => order(`B${index}`));
  const run = [
    ["list_orders", {}, ten],
    get("B1"),
    get("B2"),
    ["get_order", { id: "B99" }, "Error: no order B99"],
  ];
  expect(learn([run, run]).answer("get_order", { id: "B10" })).toBe("blocked");
});

test("a write is kept to the states and the arguments that it was seen with", () => {
  const { answer } = learn([...cancelRuns, [["cancel_order", { id: "A4" }, "Error: A4 is sent"]]]);
  expect(answer("cancel_order", { id: "A4" })).toBe("Error: A4 is sent");
  expect(answer("cancel_order", { id: "A1", refund: true })).toBe("blocked");
  expect(answer("cancel_order", { id: "A1" })).toContain("cancelled");
  expect(answer("cancel_order", { id: "A1" })).toBe("blocked");
});

test("a computed write stays exact, and blocks only the row that it may have changed", () => {
  const { answer, summary } = learn(
    [1, 2, 3].map((count) => [
      ["get_cart", { id: `C${count}` }, { id: `C${count}`, total: 0 }],
      ["fill_cart", { id: `C${count}`, count }, { id: `C${count}`, total: count * 7 }],
    ]),
  );
  expect(answer("fill_cart", { id: "C1", count: 2 })).toBe("blocked");
  expect(answer("fill_cart", { id: "C1", count: 1 })).toBe('{"id":"C1","total":7}');
  expect(answer("get_cart", { id: "C1" })).toBe("blocked");
  expect(answer("get_cart", { id: "C2" })).toBe('{"id":"C2","total":0}');
  expect(summary.text).toMatch(
    /fill_cart \(3 calls\): nothing explains how it changes total.\n.*mocks.on\("fill_cart"\)/,
  );
});

test("an exact read is blocked after a learned write, though its own run replays", () => {
  const runs = cancelRuns.map((run, index) => [
    ["count_open", {}, "3"],
    ...run,
    ...(index === 0 ? [["count_open", {}, "2"]] : []),
  ]);
  const { mocks, summary } = learn(runs);
  const countAfter = (id) => {
    const fork = mocks.fork();
    for (const each of id) fork.call("cancel_order", { id: each });
    return fork.call("count_open", {}).response?.body;
  };
  expect([[], ["A1"], ["A2"], ["A1", "A2"]].map(countAfter)).toEqual(["3", "2", undefined, undefined]);
  expect(summary.text).toContain('policies: { "count_open": "live" }');
});

test("a receipt is learned for any text, and an empty search is not", () => {
  const { answer } = learn(
    ["red hat", "blue coat", "old shoe"].map((text) => [
      ["search_shop", { text }, []],
      ["send_message", { text }, `Sent: ${text}`],
    ]),
  );
  expect(answer("search_shop", { text: "new hat" })).toBe("blocked");
  expect(answer("send_message", { text: "new hat" })).toBe("Sent: new hat");
});

test("the score counts a run that a set learned without it gets wrong", () => {
  const sent = ["a b", "c d", "e f"].map((text) => [["send_message", { text }, "sent"]]);
  const { summary, answer } = learn([...sent, [["send_message", { text: "g h" }, "Error: too rude"]]]);
  expect(summary.score).toEqual({ right: 0, blocked: 3, wrong: 1 });
  expect(summary.text).toContain("Run 4 got a wrong answer from send_message.");
  expect(answer("send_message", { text: "i j" })).toBe("blocked");
});

test("timelines and reports say which answers were learned", () => {
  const { mocks } = learn(cancelRuns);
  mocks.call("cancel_order", { id: "A1" });
  expect(mocks.timeline().text).toContain("Learned from 3 calls in 3 runs: updates a row of orders");
  expect(toolmock(["report", "report.json"], { files: { "report.json": mocks.report() } }).stdout).toContain(
    "cancel_order: 1 of 1 call got an answer from a learned rule",
  );
});

test("import --learn writes the same set each time, and ends with the summary", () => {
  const cwd = folderWith({ "runs.json": transcriptOf(cancelRuns) });
  const args = ["import", "runs.json", "--learn", "--at", "2020-01-01T00:00:00Z"];
  const { status, stderr } = toolmock([...args, "-o", "set.json"], { cwd });
  expect([status, stderr]).toEqual([0, expect.stringContaining("played on a set learned without it")]);
  expect(toolmock(args, { cwd }).stdout).toBe(readFileSync(`${cwd}/set.json`, "utf8"));
});

test("learn must be true or false, and an empty log gives an empty set", () => {
  expect(() => importTranscript([], { learn: "yes" })).toThrow("must be true or false");
  expect(createMocks().recording({ learn: true, onLearned() {} }).tools).toEqual({});
});

test("a row that was deleted before any read keeps a list from being whole", () => {
  const remove = (id) => ["delete_order", { id }, "deleted"];
  const gone = (id) => ["get_order", { id }, `Error: no order ${id}`];
  const { answer } = learn([
    [get("A1"), get("A2"), remove("A3"), ["list_orders", {}, [order("A1"), order("A2")]], gone("A3")],
  ]);
  expect(answer("get_order", { id: "A3" })).toBe("blocked");
});
