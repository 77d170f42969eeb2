// Cases of three conditions, with calls that hit them evenly.

import assert from "node:assert/strict";
import { createMocks } from "toolmock";

/** @param {number} count */
export const indexes = (count) => Array.from({ length: count }, (_, index) => index);

/** @param {number} index */
export const cityOf = (index) => `City-${index}`;

/**
 * @param {import("toolmock").MockCase[]} cases
 * @returns {import("toolmock").MockSet}
 */
export const setOf = (cases) => ({ name: "bench", limits: { cases: 100_000 }, tools: { search: { cases } } });

/**
 * @param {number} count
 * @param {(index: number) => import("toolmock").Condition} first The condition that tells the cases apart.
 * @returns {import("toolmock").MockCase[]}
 */
export const casesOf = (count, first = (index) => ({ arg: "city", op: "is", value: cityOf(index) })) =>
  indexes(count).map((index) => ({
    when: [
      first(index),
      { arg: "days", op: "between", value: [1, 14] },
      { arg: "note", op: "contains", value: "window" },
    ],
    respond: { json: { index } },
  }));

/** @param {number} index */
export const argsOf = (index) => ({
  city: cityOf(index).toUpperCase(),
  days: 1 + (index % 14),
  note: "A Window seat, near the front please",
  flexible: true,
  party: 2,
});

/**
 * About 100 bytes each. They pass through JSON.parse, as a model's arguments do, so that they are flat strings.
 * @param {number} count
 * @returns {string[]}
 */
export const textsOf = (count) =>
  JSON.parse(JSON.stringify(indexes(count).map((index) => JSON.stringify(argsOf(index)))));

/**
 * @param {import("toolmock").MockCase[]} cases
 * @returns {(args: unknown) => number | undefined}
 */
export function toolmock(cases) {
  const mocks = createMocks(setOf(cases));
  return (args) => mocks.match("search", args).case;
}

/**
 * Checks that the matcher picks the right case for every call, and returns the work for `race` to time.
 * @template Input
 * @param {(input: Input) => number | undefined} matcher
 * @param {Input[]} inputs
 * @returns {(index: number) => unknown}
 */
export function checked(matcher, inputs) {
  assert.deepEqual(
    inputs.map((input) => matcher(input)),
    indexes(inputs.length),
  );
  // The stride is prime, so that any run of calls is spread over all the cases.
  return (index) => matcher(/** @type {Input} */ (inputs[(index * 37) % inputs.length]));
}
