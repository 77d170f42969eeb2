// Scoring a few hundred calls, beside asking a mock set about every pair of expectation and call.

import { createMocks, scoreSelection } from "toolmock";
import { printRatios, race } from "./support/measure.js";

export default async function selection() {
  const numbers = Array.from({ length: 300 }, (_, index) => index);
  const expected = numbers.map((id) => ({
    tool: `tool${id % 5}`,
    when: [{ arg: "id", op: /** @type {const} */ ("eq"), value: id }],
  }));
  // A third of them have a wrong argument.
  const calls = numbers.map((id) => ({ tool: `tool${id % 5}`, args: `{"id":${id % 3 === 0 ? -1 : id}}` }));
  const shuffled = numbers.flatMap((index) => calls[(index * 7) % calls.length] ?? []);
  const tools = Object.fromEntries(expected.map(({ when }, id) => [id, { cases: [{ when, respond: {} }] }]));
  const mocks = createMocks({ name: "One tool for each expectation", tools });
  const names = Object.keys(tools);
  printRatios(
    "300 calls against 300 expectations",
    race({
      "match() on all 90,000 pairs": () =>
        calls.map(({ args }) => names.map((name) => mocks.match(name, args))),
      "scoreSelection, exact": () => scoreSelection(expected, calls),
      "scoreSelection, any order": () => scoreSelection(expected, shuffled, { order: "any" }),
    }),
  );
}
