// The fixtures and these answers are frozen. A change to either breaks files that users have stored.

import { readFileSync } from "node:fs";
import { Validator } from "@cfworker/json-schema";
import { lint } from "toolmock";
import { loadMocks } from "toolmock/node";
import { expect, test } from "vitest";

const fixture = (kind) => new URL(`fixtures/format-1.${kind}.json`, import.meta.url);
const setSchema = JSON.parse(readFileSync(new URL("../../schema/set.schema.json", import.meta.url), "utf8"));

test("format 1 files answer as they always have", () => {
  const mocks = loadMocks(fixture("scenario"));
  const order = () =>
    mocks.callRequest({ method: "POST", url: "https://shop.example/orders/7", body: { count: 2, at: 1 } });
  const compared = '{"text":"Zürich","list":[{"k":"B"}],"n":9007199254740993,"yes":"TRUE","no":false}';
  const beforeStep = [order(), mocks.call("compare", compared), order(), order(), order()];
  beforeStep.push(...["lookup", "lookup", "compare", "clock", "other"].map((tool) => mocks.call(tool)));
  expect(beforeStep).toMatchObject([
    { outcome: "otherwise", response: { fault: "reset" } },
    { label: "All twenty", response: { body: '{"10":1.50,"2":"Zürich 9007199254740993"}', format: "json" } },
    { response: { status: 503, headers: { "Retry-After": "1" }, body: "busy", output: "", delayMs: 20 } },
    { response: { status: 200, body: '{ "ok": 1.0 }', format: "json", isError: false } },
    { outcome: "otherwise" },
    { response: { isError: true, content: [{ type: "text", text: "no" }] } },
    { response: { rpcError: { code: -32603, message: "down" } } },
    { outcome: "blocked" },
    { outcome: "live" },
    { outcome: "policy", response: { body: "any tool" } },
  ]);
  expect(mocks.calls.find((call) => call.tool === "clock").schema.valid).toBe(false);
  mocks.step("late");
  expect(mocks.call("compare", compared)).toMatchObject({ set: "Inline", step: "late" });
});

test("the JSON Schema accepts the set, once its comparisons have their own names", () => {
  const text = readFileSync(fixture("set"), "utf8").replace("Starts With", "startsWith").replace("≠", "ne");
  expect(new Validator(setSchema, "2020-12").validate(JSON.parse(text)).errors).toEqual([]);
});

// The reader lists the fields that it knows when it meets one that is like none of them.
const inCase = (part) => ({ tools: { t: { cases: [part] } } });
test.each([
  ["MockSet", (part) => part],
  ["Limits", (limits) => ({ limits })],
  ["MockTool", (t) => ({ tools: { t } })],
  ["MockCase", inCase],
  ["Condition", (condition) => inCase({ when: [condition] })],
  ["RawMatch", (raw) => inCase({ raw })],
  ["Recorded", (recorded) => inCase({ recorded })],
  ["MockResponse", (respond) => inCase({ respond })],
  ["RpcError", (rpcError) => inCase({ respond: { rpcError } })],
])("the reader and the JSON Schema know the same fields of %s", (type, place) => {
  const { help } = lint(place({ zzzzzzzz: 1 })).find(({ code }) => code === "unknown-field");
  const { properties } = setSchema.$defs[type] ?? setSchema;
  expect(help.match(/(?<=[ ]")[^"]+/g).toSorted()).toEqual(Object.keys(properties).toSorted());
});
