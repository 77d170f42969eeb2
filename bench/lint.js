import { lint } from "toolmock";
import { printRatios, race } from "./support/measure.js";
import { casesOf, indexes } from "./support/workload.js";

const names = indexes(20).map((index) => `tool_${index}`);
const properties = {
  city: { type: "string" },
  days: { type: "integer" },
  note: { type: "string" },
  n: { type: "number" },
};
const outputSchema = { type: "object", properties: { index: { type: "integer" } }, required: ["index"] };
const tools = names.map((name) => ({ name, inputSchema: { type: "object", properties }, outputSchema }));

/** @param {import("toolmock").MockCase[]} cases */
const setText = (cases) =>
  JSON.stringify(
    { name: "bench", tools: Object.fromEntries(names.map((name) => [name, { cases }])) },
    null,
    2,
  );

export default async function lintTime() {
  const indexed = setText(casesOf(50));
  const ranges = setText(casesOf(50, (index) => ({ arg: "n", op: "between", value: [index, index + 0.5] })));
  const times = race({
    "sets alone": () => lint(indexed),
    "with tool definitions": () => lint(indexed, { tools }),
    "the same, every pair compared": () => lint(ranges, { tools }),
  });
  printRatios("Lint of 20 tools of 50 cases", times);
}
