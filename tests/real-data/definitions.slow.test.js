import { createMocks, importTranscript, lint, readToolDefinitions, starterSet } from "toolmock";
import { mockFetch } from "toolmock/fetch";
import { expect, test } from "vitest";
import { toolmock } from "../support/cli.js";
import { dataPath, readData } from "../support/data.js";

const serious = (found) => found.filter(({ severity }) => severity !== "info");
const codes = (found) => serious(found).map(({ code }) => code);

test.for([
  ["github-mcp/tools.json", 117],
  ["tau-bench/airline-tools.json", 14],
  ["bfcl/live-simple.jsonl", 85],
  ["openapi/petstore-expanded.json", 4],
  ["openapi/petstore-expanded.yaml", 4],
  ["openapi/tictactoe.json", 3],
])("init on %s gives %i tools that lint without warnings", ([name, count], context) => {
  readData(context, name);
  const { stdout } = toolmock(["init", "--tools", dataPath(name)]);
  expect(Object.keys(JSON.parse(stdout).tools)).toHaveLength(count);
  const linted = toolmock(["lint", "set.json", "--strict", "--tools", dataPath(name)], {
    files: { "set.json": stdout },
  });
  expect(linted.status).toBe(0);
});

test("each of BFCL's definitions gives a clean starter set by itself", (context) => {
  const lines = readData(context, "bfcl/live-simple.jsonl").trim().split("\n");
  expect(lines).toHaveLength(258);
  expect(lines.flatMap((tools) => lint(starterSet(tools), { tools }))).toEqual([]);
});

test("the calls that GPT-4o made in tau-bench fit their schemas, and lint cleanly as a recording", (context) => {
  const tools = readData(context, "tau-bench/airline-tools.json");
  const messages = JSON.parse(readData(context, "tau-bench/airline-runs.json")).flatMap(({ traj }) => traj);
  const mocks = createMocks([], { tools, policy: {} });
  for (const call of messages.flatMap((message) => message.tool_calls ?? []))
    mocks.call(call.function.name, call.function.arguments);
  expect(mocks.calls.length).toBeGreaterThan(200);
  expect(mocks.calls.filter(({ schema }) => !schema.valid)).toEqual([]);
  expect(serious(lint(importTranscript(messages, { onWarning() {} }), { tools }))).toEqual([]);
});

test("a fault planted on any argument of GitHub's tools is found, and a sound condition is not", (context) => {
  const definitions = readToolDefinitions(readData(context, "github-mcp/tools.json"));
  const planted = new Set();
  for (const definition of definitions) {
    const trials = Object.entries(definition.inputSchema.properties ?? {}).flatMap(([arg, schema]) => [
      [{ arg: `${arg}zz`, op: "isPresent" }, "unknown-argument"],
      [{ arg, op: "isPresent" }],
      ...(schema.enum
        ? [
            [{ arg, op: "is", value: "nonesuch" }, "not-in-enum"],
            [{ arg, op: "isOneOf", value: schema.enum }],
          ]
        : []),
      ...(["number", "boolean", "array"].includes(schema.type)
        ? [[{ arg, op: "is", value: "words" }, "type-mismatch"]]
        : []),
    ]);
    const cases = trials.map(([condition]) => ({ when: [condition], times: 1, respond: {} }));
    const set = { name: "Set", limits: { cases: 1000 }, tools: { [definition.name]: { cases } } };
    const expected = trials.flatMap(([, code]) => code ?? []);
    expect(codes(lint(set, { tools: [definition] }))).toEqual(expected);
    for (const code of expected) planted.add(code);
  }
  expect(planted.size).toBe(3);
});

test("faults planted in the pet store's starter set are found", (context) => {
  const tools = readData(context, "openapi/petstore-expanded.json");
  const set = starterSet(tools);
  const { findPets, addPet, deletePet } = set.tools;
  const [failing] = findPets.cases;
  findPets.cases.push(failing, {
    when: [
      { arg: "limit", op: "lt", value: 1 },
      { arg: "limit", op: "gt", value: 2 },
    ],
    respond: { json: [] },
  });
  addPet.otherwise.json.id = "one";
  addPet.cases = [];
  set.tools.removePet = { ...deletePet, request: undefined };
  delete set.tools.deletePet;
  expect(
    lint(set, { tools })
      .map(({ code }) => code)
      .toSorted(),
  ).toEqual([
    "contradiction",
    "no-failure-case",
    "response-schema",
    "unknown-tool",
    "unmocked-tool",
    "unreachable-case",
  ]);
});

test("after init --records, a pet that is created can be read, listed and deleted", async (context) => {
  const tools = readData(context, "openapi/petstore-expanded.json");
  const { stdout } = toolmock(["init", "--records", "--tools", dataPath("openapi/petstore-expanded.yaml")]);
  expect(lint(stdout, { tools })).toEqual([]);
  const mocks = createMocks(stdout, { tools });
  const send = (path, init) => mockFetch(mocks)(`https://petstore.swagger.io/v2${path}`, init);
  const read = async (path, init) => (await send(path, init)).json();

  const headers = { "content-type": "application/json" };
  const pet = await read("/pets", {
    method: "POST",
    headers,
    body: JSON.stringify({ name: "Rex", tag: "dog" }),
  });
  expect(pet).toEqual({ id: 2, name: "Rex", tag: "dog" });
  expect(await read("/pets/2")).toEqual(pet);
  expect(await read("/pets")).toContainEqual(pet);
  expect(await read("/pets?tags=dog&tags=cat")).toEqual([pet]);
  expect((await send("/pets/2", { method: "DELETE" })).status).toBe(204);
  expect((await send("/pets/2")).status).toBe(404);
  expect(await read("/pets")).not.toContainEqual(pet);
  mocks.verify();
});
