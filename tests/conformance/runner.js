// Runs the corpus against the package's API. It uses no test framework and no runtime's own globals.

import errors from "./errors.json" with { type: "json" };
import matching from "./matching.json" with { type: "json" };
import ordering from "./ordering.json" with { type: "json" };
import recordErrors from "./record-errors.json" with { type: "json" };
import records from "./records.json" with { type: "json" };
import requests from "./requests.json" with { type: "json" };
import responses from "./responses.json" with { type: "json" };

function expand(input) {
  if (!Array.isArray(input?.join)) return input;
  return input.join.map((part) => (typeof part === "string" ? part : part[0].repeat(part[1]))).join("");
}

function includes(actual, expected) {
  if (expected === null) return actual === undefined;
  if (typeof expected !== "object") return actual === expected;
  if (Array.isArray(expected) && actual?.length !== expected.length) return false;
  return Object.entries(expected).every(([key, value]) => includes(actual?.[key], value));
}

function mismatch(place, actual, expected) {
  const show = (value) => String(JSON.stringify(value)).slice(0, 600);
  return new Error(`${place}: expected ${show(expected)}, got ${show(actual)}`);
}

function check(place, actual, expected) {
  if (!includes(actual, expected)) throw mismatch(place, actual, expected);
}

function checkExactly(place, actual, expected) {
  if (JSON.stringify(actual) !== JSON.stringify(expected)) throw mismatch(place, actual, expected);
}

function thrownBy(place, action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error(`${place}: nothing was thrown`);
}

function runVector({ createMocks }, vector) {
  const written =
    typeof vector.case === "string" ? vector.case : JSON.stringify({ respond: {}, ...vector.case });
  const mocks = createMocks(`{"name":"A","tools":{"t":{"cases":[${written}]}}}`);
  for (const [outcome, calls] of Object.entries({ case: vector.matches, blocked: vector.misses })) {
    for (const args of calls) {
      for (const method of ["match", "explain", "call"]) {
        check(`${method} of ${args}`, mocks[method]("t", args).outcome, outcome);
      }
    }
  }
}

function store(tables, { table, key, row }) {
  if (row) tables.set(table, key, row);
  else tables.delete(table, key);
}

/** `stack` holds the first mocks and the forks entered since. */
function perform(place, action, stack) {
  const mocks = stack.at(-1);
  if ("step" in action) mocks.step(action.step);
  else if (action.reset) mocks.reset();
  else if (action.fork) stack.push(mocks.fork(action.fork));
  else if (action.leaveFork) stack.pop();
  else if (action.store) store(mocks.records, action.store);
  else if (action.changes) checkExactly(place, mocks.changes(), action.changes);
  else if (action.table) checkExactly(place, mocks.records.list(action.table, action.where), action.rows);
  else if (action.journal)
    check(
      place,
      Array.from(mocks.calls, ({ tool }) => tool),
      action.journal,
    );
  else if (action.request) {
    const request = { ...action.request, body: expand(action.request.body) };
    const methods = action.expect ? ["matchRequest", "explainRequest", "callRequest"] : ["callRequest"];
    for (const method of methods) check(`${place}, ${method}`, mocks[method](request), action.expect ?? {});
  } else {
    const [tool, args] = [action.call ?? action.match, expand(action.args)];
    if (action.expect) check(`${place}, explained`, mocks.explain(tool, args), action.expect);
    const decision = "call" in action ? mocks.call(tool, args) : mocks.match(tool, args);
    if (action.expect) check(place, decision, action.expect);
  }
}

function runScript({ createMocks }, { rule: _, sets, script, ...options }) {
  const stack = [createMocks(sets.map(expand), options)];
  for (const [index, action] of script.entries()) {
    const place = `action ${index}`;
    const attempt = () => perform(place, action, stack);
    if (action.throws)
      check(place, thrownBy(place, attempt), action.throws === true ? {} : { code: action.throws });
    else attempt();
  }
}

function runRefusal({ createMocks, lint, MockSetError }, { rule: _, sets, errors: expected, ...options }) {
  const inputs = sets.map(expand);
  const error = thrownBy("createMocks", () => createMocks(inputs, options));
  if (!(error instanceof MockSetError)) throw error;
  const linted = lint(inputs, options).filter(({ severity }) => severity === "error");
  for (const [place, found] of Object.entries({ createMocks: error.diagnostics, lint: linted })) {
    const allFound = expected.every((one) => found.some((diagnostic) => includes(diagnostic, one)));
    if (!allFound || found.length !== expected.length) throw mismatch(place, found, expected);
  }
}

const checksOf = (file, entries, run) =>
  entries.map((entry) => ({ name: `${file}: ${entry.rule}`, run: (toolmock) => run(toolmock, entry) }));

/** Each check takes the package's exports, and throws if they break its rule. */
export const checks = [
  ...checksOf("matching", matching, runVector),
  ...checksOf("ordering", ordering, runScript),
  ...checksOf("responses", responses, runScript),
  ...checksOf("requests", requests, runScript),
  ...checksOf("records", records, runScript),
  ...checksOf("record-errors", recordErrors, runRefusal),
  ...checksOf("errors", errors, runRefusal),
];

/** Runs every check and returns a summary that can cross to another process as JSON. */
export function runCorpus(toolmock) {
  const failures = checks.flatMap(({ name, run }) => {
    try {
      run(toolmock);
      return [];
    } catch (error) {
      return [`${name}: ${error.message}`];
    }
  });
  return { passed: checks.length - failures.length, failures };
}
