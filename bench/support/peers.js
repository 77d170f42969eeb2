// The rules of `casesOf`, written for each of the other libraries that toolmock is compared with.

import { LogicEngine } from "json-logic-engine";
import sift from "sift";
import { cityOf, indexes } from "./workload.js";

/** @typedef {(args: any) => unknown} Rule */

/**
 * Gives the index of the first rule that holds. Text is parsed first, as toolmock must parse it too.
 * @param {Rule[]} rules
 * @returns {(args: unknown) => number | undefined}
 */
export const firstOf = (rules) => (given) => {
  const args = typeof given === "string" ? JSON.parse(given) : given;
  for (let index = 0; index < rules.length; index++) if (rules[index]?.(args)) return index;
  return undefined;
};

const cities = indexes(50).map((index) => cityOf(index).toLowerCase());

export const closures = () =>
  firstOf(
    cities.map(
      (city) => (args) =>
        args.city.toLowerCase() === city &&
        args.days >= 1 &&
        args.days <= 14 &&
        args.note.toLowerCase().includes("window"),
    ),
  );

export function jsonLogic() {
  const logic = new LogicEngine();
  logic.addMethod("lower", (/** @type {[string]} */ [text]) => text.toLowerCase(), { deterministic: true });
  const [city, note] = ["city", "note"].map((name) => ({ lower: [{ var: name }] }));
  const rules = cities.map((name) => ({
    and: [{ "===": [city, name] }, { "<=": [1, { var: "days" }, 14] }, { in: ["window", note] }],
  }));
  return firstOf(rules.map((rule) => /** @type {Rule} */ (logic.build(rule))));
}

export function siftQueries() {
  const compile = /** @type {(query: object) => Rule} */ (/** @type {unknown} */ (sift));
  return firstOf(
    cities.map((city) =>
      compile({ city: new RegExp(`^${city}$`, "i"), days: { $gte: 1, $lte: 14 }, note: /window/i }),
    ),
  );
}

export const peers = () => ({
  "hand-written closures": closures(),
  "json-logic-engine, compiled": jsonLogic(),
  sift: siftQueries(),
});
