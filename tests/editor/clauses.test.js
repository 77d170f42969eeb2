// The editor finds conditions in a set's text by itself. These tests hold that to the engine's reading.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createMocks } from "../../pkg/entries/index.ts";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { checkOf, clausesOf } from "../../www/editor/conditions/clauses.ts";
import { asList } from "../../www/editor/conditions/edits.ts";
import { readJson } from "../../www/editor/state/place.ts";
import { argumentOf } from "../../www/editor/state/record-uses.ts";

const examples = JSON.parse(readFileSync(fromRoot("tests/conformance/matching.json"), "utf8"))
  .map(({ rule, case: mockCase, matches = [], misses = [] }) => ({
    rule,
    when: readJson(typeof mockCase === "string" ? mockCase : JSON.stringify(mockCase)).get("when"),
    calls: [...matches, ...misses].filter((args) => typeof args === "string"),
  }))
  .filter(({ when }) => when.size > 0 && !when.source.includes('"join"'));

const mocksWith = (when) =>
  createMocks(`{"name":"a","tools":{"t":{"cases":[{"when":${when},"respond":{}}]}}}`);

test("the corpus has conditions in both forms", () => {
  expect(new Set(examples.map(({ when }) => when.kind))).toEqual(new Set(["array", "object"]));
});

test.for(examples)("the editor reads the conditions as the engine does: $rule", ({ when, calls }) => {
  const clauses = clausesOf(when, "arg");
  const written = mocksWith(when.source);
  const { checks } = written.explain("t").trace[0].cases[0];
  expect(clauses.map((clause) => checkOf(clause, when, checks))).toEqual(checks);
  expect(clauses.map(({ is, op }) => op ?? is)).toEqual(checks.map(({ op }) => op));

  const rewritten = mocksWith(asList(clauses, "arg"));
  const outcomes = (mocks) => calls.map((args) => mocks.match("t", args).outcome);
  expect(outcomes(rewritten)).toEqual(outcomes(written));
});

test.for([
  ["{{id}}", "id"],
  ["{{ order.id }}", "order.id"],
  ["{{rider?}}", "rider"],
  ["{{limit ?? 20}}", "limit"],
  ["{{$filter}}", "$filter"],
  ["r{{id}}", undefined],
  ["{{$n}}", undefined],
  ["{{$query.id}}", undefined],
  ["{{}}", undefined],
])("%s stands for the argument %s", ([text, path]) => {
  expect(argumentOf(readJson(JSON.stringify(text)))).toBe(path);
});
