// The accepted answers of the Berkeley Function Calling Leaderboard. Each argument lists its alternatives,
// objects inside it likewise, and "" among them means that it may be left out.

import { createMocks, scoreSelection } from "toolmock";
import { expect, test } from "vitest";
import { readData } from "../support/data.js";

const product = (lists) =>
  lists.reduce((rows, list) => rows.flatMap((row) => list.map((item) => [...row, item])), [[]]);

/** Every concrete value that one alternative stands for. */
function spelledOut(value) {
  if (Array.isArray(value)) return product(value.map(spelledOut));
  if (value === null || typeof value !== "object") return [value];
  const members = Object.entries(value).map(([key, options]) => choices(options).map((one) => [key, one]));
  return product(members).map((entries) => JSON.parse(JSON.stringify(Object.fromEntries(entries))));
}

/** An argument's accepted values, with `undefined` for leaving it out. */
function choices(options) {
  if (options.length === 0) return [undefined];
  return options.flatMap((option) => (option === "" ? [undefined] : spelledOut(option)));
}

/** The conditions of a case must all hold, so "left out, or one of these" takes two cases. */
function casesFor(answer) {
  const perArgument = Object.entries(answer).map(([arg, options]) => {
    const value = choices(options).filter((choice) => choice != null);
    return [
      ...(value.length > 0 ? [{ arg, op: "isOneOf", value, matchCase: true }] : []),
      ...(choices(options).some((choice) => choice == null) ? [{ arg, op: "isMissing" }] : []),
    ];
  });
  return product(perArgument).map((when) => ({ when, respond: { text: "accepted" } }));
}

function altered(value) {
  if (typeof value === "number") return value + 0.125;
  if (Array.isArray(value)) return [...value, "extra"];
  if (value !== null && typeof value === "object") return { ...value, extra: 1 };
  return `${value}x`;
}

function questions(context) {
  const lines = readData(context, "bfcl/live-simple-answers.jsonl").trim().split("\n");
  expect(lines).toHaveLength(258);
  return lines.map((line) => {
    const { id, ground_truth } = JSON.parse(line);
    const [[tool, answer]] = Object.entries(ground_truth[0]);
    const limits = { cases: 100_000, conditions: 100 };
    const mocks = createMocks({ name: id, limits, tools: { [tool]: { cases: casesFor(answer) } } });
    return {
      id,
      tool,
      answer,
      accepted: spelledOut(answer),
      outcomeOf: (args) => mocks.match(tool, args).outcome,
    };
  });
}

test("every accepted call is answered", (context) => {
  for (const { id, accepted, outcomeOf } of questions(context)) {
    expect(accepted.length, id).toBeGreaterThan(0);
    expect(
      accepted.filter((args) => outcomeOf(args) !== "case"),
      id,
    ).toEqual([]);
  }
});

test("a call with one argument altered, or a required one left out, is blocked", (context) => {
  for (const { id, answer, accepted, outcomeOf } of questions(context)) {
    const [args] = accepted;
    const wrong = Object.entries(answer).flatMap(([arg, options]) => [
      { ...args, [arg]: altered(args[arg]) },
      ...(choices(options).some((choice) => choice == null) ? [] : [{ ...args, [arg]: undefined }]),
    ]);
    expect(
      wrong.filter((call) => outcomeOf(call) !== "blocked"),
      id,
    ).toEqual([]);
  }
});

function expectationFor(tool, answer) {
  const when = Object.entries(answer).map(([arg, options]) => {
    const value = choices(options).filter((choice) => choice != null);
    return value.length > 0 ? { arg, op: "isOneOf", value, matchCase: true } : { arg, op: "isMissing" };
  });
  const optional = Object.keys(answer).filter((arg) => choices(answer[arg]).some((choice) => choice == null));
  return { tool, when, optional };
}

test("every accepted call scores right, and an altered one wrong in just that respect", (context) => {
  for (const { id, tool, answer, accepted } of questions(context)) {
    const expected = expectationFor(tool, answer);
    const score = (...calls) => scoreSelection([expected], calls).results;
    const wrongIn = (args) => score({ tool, args })[0].wrongArguments?.map(({ arg }) => arg);
    const [args] = accepted;
    const required = Object.keys(answer).filter((arg) => !expected.optional.includes(arg));
    expect(
      {
        accepted: new Set(accepted.map((args) => score({ tool, args })[0].verdict)),
        altered: Object.keys(answer).map((arg) => wrongIn({ ...args, [arg]: altered(args[arg]) })),
        leftOut: required.map((arg) => wrongIn({ ...args, [arg]: undefined })),
        others: [score({ tool: `${tool}2`, args }), score(), score({ tool, args }, { tool, args })].map(
          (results) => results.at(-1).verdict,
        ),
      },
      id,
    ).toEqual({
      accepted: new Set(["right"]),
      altered: Object.keys(answer).map((arg) => [arg]),
      leftOut: required.map((arg) => [arg]),
      others: ["wrong-tool", "missing", "extra"],
    });
  }
});
