import { createMocks, mergeReports } from "toolmock";
import { expect, test } from "vitest";
import { seeded } from "../support/random.js";

const TOOLS = ["a", "b", "__proto__", "7"];
const LEVELS = ["not-called", "unanswered", "mocked", "executed", "effect-confirmed"];

async function randomReport({ pick, times, chance, below }) {
  const respond = () => pick([{}, { isError: true }, { fault: "timeout" }]);
  const aCase = () => ({
    label: pick([undefined, "l"]),
    when: [{ arg: pick(["x", "y"]), op: "eq", value: 0 }],
    respond: respond(),
  });
  const aSet = () => ({
    name: pick(["s", "t"]),
    tools: Object.fromEntries(times(2, () => [pick(TOOLS), { cases: times(2, aCase) }])),
  });
  const tools = chance(0.5)
    ? [{ name: "a", inputSchema: {}, annotations: { readOnlyHint: true } }]
    : undefined;
  const mocks = createMocks(times(2, aSet), { policy: pick(["live", "live", "block"]), tools });
  const actions = [
    (tool) => mocks.call(tool, { x: below(2), y: below(2) }),
    (tool) =>
      mocks
        .fn(tool, () => (chance(0.7) ? 1 : Promise.reject(new Error("no"))))()
        .catch(() => {}),
    (tool) => mocks.confirm(tool, () => chance(0.7)),
  ];
  for (const act of times(16, () => pick(actions))) await act(pick(TOOLS));
  return JSON.parse(JSON.stringify(mocks.report()));
}

const own = (report, tool) => (Object.hasOwn(report.tools, tool) ? report.tools[tool] : undefined);

test("merging is associative and free of order, and no level rises above its tool's best shard", async () => {
  const seen = new Set();
  for (let seed = 1; seed <= 150; seed++) {
    const random = seeded(seed);
    const [a, b, c] = [await randomReport(random), await randomReport(random), await randomReport(random)];
    const merged = mergeReports([a, b, c]);
    const regrouped = [
      [mergeReports([a, b]), c],
      [a, mergeReports([b, c])],
      [c, a, b],
      [b, mergeReports([]), mergeReports([c, a])],
    ];
    for (const parts of regrouped)
      expect(JSON.stringify(mergeReports(parts)), `seed ${seed}`).toBe(JSON.stringify(merged));
    expect(mergeReports([a])).toEqual(a);
    for (const [name, tool] of Object.entries(merged.tools)) {
      const shards = [a, b, c].flatMap((report) => own(report, name) ?? []);
      expect(tool, `seed ${seed}`).toMatchObject({
        level: LEVELS[Math.max(...shards.map(({ level }) => LEVELS.indexOf(level)))],
        calls: shards.reduce((sum, { calls }) => sum + calls, 0),
        mayWrite: shards.some(({ mayWrite }) => mayWrite),
      });
      seen.add(tool.level);
    }
  }
  expect(seen).toEqual(new Set(LEVELS));
});

function reportOf(respond, args) {
  const when = [{ arg: "x", op: "isPresent" }];
  const mocks = createMocks({ name: "same", tools: { t: { cases: [{ when, respond }] } } });
  if (args) mocks.call("t", args);
  return mocks.report();
}

test("a case's uses add up, but not with those of another case at the same place", () => {
  const merged = mergeReports([
    reportOf({}, { x: 1 }),
    reportOf({}, { x: 1, y: 1 }),
    reportOf({ isError: true }),
  ]);
  expect(merged.tools.t.cases.map(({ uses }) => uses).sort()).toEqual([0, 2]);
  expect(merged).toMatchObject({
    runs: 3,
    tools: { t: { arguments: { checked: ["x"], unchecked: ["y"] } } },
  });
});

test("a level is worked out anew, and a damaged report is refused", () => {
  const altered = (change) => {
    const report = reportOf({}, { x: 1 });
    Object.assign(report.tools.t, change);
    return [report];
  };
  expect(mergeReports(altered({ level: "effect-confirmed" })).tools.t.level).toBe("mocked");
  expect(() => mergeReports(altered({ probes: { confirmed: 1, refuted: 0, ignored: 0 } }))).toThrow(
    "without a real call",
  );
  expect(() => mergeReports(altered({ layers: { direct: -1 } }))).toThrow(
    "Report 0 is damaged: for t, layers.direct",
  );
  expect(() => mergeReports(altered({ cases: [null] }))).toThrow("cases is not");
  expect(() => mergeReports([{ version: 2 }])).toThrow("Upgrade toolmock");
  expect(() => mergeReports([null])).toThrow("not an evidence report");
});
