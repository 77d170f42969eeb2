import { createMocks } from "toolmock";
import { expect, test } from "vitest";
import { eventually, optionsOf, setWith, useEditor } from "./support.js";

const openEditor = useEditor();

async function openWhen(when, { args, ...options } = {}) {
  const set = setWith({ find_slots: { cases: [{ when, respond: { json: [] } }] } });
  const editor = await openEditor({
    set,
    call: args && { tool: "find_slots", args: JSON.stringify(args) },
    ...options,
  });
  const row = (number) => editor.group(`Condition ${number}`);
  return { ...editor, row, when: async () => (await editor.tool("find_slots")).cases[0].when };
}

test("a short form stays short through every kind of edit", async () => {
  const editor = await openWhen({ city: "Oslo", days: { gt: 0, lte: 7 } });
  await editor.row(1).field("Value").fill("");
  await eventually(editor.row(1).words).toContain("Unfinished: fill in a value");
  await editor.page.keyboard.type("007");
  await editor.row(1).press("Aa: match case");
  await editor.row(3).select("Comparison").selectOption("lt");
  expect(await optionsOf(editor.row(3).select("Comparison"))).not.toContain("is more than");
  expect(await editor.when()).toEqual({ city: { is: "007", matchCase: true }, days: { gt: 0, lt: 7 } });

  await editor.row(1).press("Aa: match case");
  await editor.press("Remove condition 2");
  await editor.press("Add condition");
  await editor.row(3).select("Argument").selectOption("urgent");
  expect(await editor.when()).toEqual({ city: "007", days: { lt: 7 }, urgent: { isTrue: true } });

  await editor.choose("Add group of conditions", "city");
  await editor.row(2).field("Value").fill("Bern");
  await editor.choose("Add group of conditions", "Some item");
  await editor.row("5.1").field("Value").fill("a");
  await editor.row(5).select("Kind of group").selectOption("every");
  await editor.choose("Add group of conditions", "Not this");
  await editor.row("6.1").select("Value").selectOption({ label: "general" });
  expect(await editor.when()).toEqual({
    city: { is: "007", isNot: "Bern" },
    days: { lt: 7 },
    urgent: { isTrue: true },
    tags: { every: { $item: "a" } },
    specialty: { not: "general" },
  });
  expect(await editor.element.evaluate(({ errors }) => errors)).toEqual([]);

  for (const number of ["6.1", "5.1", 4, 3, 2, 1]) await editor.press(`Remove condition ${number}`);
  expect(await editor.when()).toBeUndefined();
  await editor.press("Add condition");
  await editor.field("Value").fill("Bern");
  expect(await editor.when()).toEqual({ city: "Bern" });
});

test("without definitions a path is typed, and the short form refuses one that it has", async () => {
  const editor = await openWhen({ a: 1 }, { tools: [] });
  await editor.press("Add condition");
  await eventually(editor.row(2).words).toContain("Unfinished: choose an argument");
  await editor.page.keyboard.type("a.b");
  await editor.row(2).field("Value").fill("x");
  expect(await editor.when()).toEqual({ a: 1, "a.b": "x" });
});

test("an “any of” turns the short form into a list that takes the same calls, and says so", async () => {
  const when = {
    city: { isNot: "bern", matchCase: true, not: { startsWith: "x", endsWith: "y" } },
    tags: { matchCase: true, some: [{ arg: "$item", op: "is", value: "A" }] },
    days: { isPresent: true },
  };
  const editor = await openWhen(when);
  const before = createMocks(await editor.text());
  await editor.choose("Add group of conditions", "Any of these");
  expect(await editor.words()).toContain("now written as a list");
  await editor.row("5.1").select("Comparison").selectOption("isMissing");
  await editor.press("Add condition to condition 5");
  await editor.row("5.2").select("Argument").selectOption("urgent");
  expect((await editor.when()).at(-1)).toEqual({
    anyOf: [
      { arg: "specialty", op: "isMissing" },
      { arg: "urgent", op: "isTrue" },
    ],
  });
  const calls = ["bern", "Bern", "xy", "Xy", "x"].flatMap((city) =>
    [["A"], ["a"]].flatMap((tags) => [1, undefined].map((days) => ({ city, tags, days }))),
  );
  const outcomes = (mocks) => calls.map((args) => mocks.match("find_slots", args).outcome);
  expect(outcomes(before).filter((outcome) => outcome === "case")).toHaveLength(3);
  expect(outcomes(createMocks(await editor.text()))).toEqual(outcomes(before));
});

test("dates and same items have controls of their own", async () => {
  const editor = await openWhen([
    { arg: "city", op: "isPresent" },
    { arg: "tags", op: "is", value: "a" },
  ]);
  await editor.row(1).select("Comparison").selectOption({ label: "Dates…" });
  await editor.row(1).select("Comparison").selectOption({ label: "is on or after" });
  await editor.row(1).field("Value").pressSequentially("2027-01-31");
  await editor.row(2).select("Comparison").selectOption("sameItems");
  await editor.field("Value, as JSON").fill('["b", "a"]');
  await eventually(editor.when).toEqual([
    { arg: "city", op: "gte", value: "2027-01-31" },
    { arg: "tags", op: "sameItems", value: ["b", "a"] },
  ]);
  await editor.trial.press("Example");
  await eventually(editor.trial.words).toContain("Case 1 answers");
  await editor.openCase(1);
  expect(await editor.card(1).words()).toContain("city is on or after 2027-01-31");
});

test("each check stands at its own condition, in groups too, and Example meets them all", async () => {
  const editor = await openWhen(
    [
      { anyOf: [{ arg: "city", op: "is", value: "Oslo" }, { not: { arg: "urgent", op: "isTrue" } }] },
      { arg: "legs", some: { from: { not: "BGO" }, seats: { gte: 2, lt: 9 } } },
    ],
    { tools: [], args: { city: "Bern", legs: [{ from: "OSL", seats: 1 }] } },
  );
  const verdict = (number) => editor.row(number).scope.locator("> .verdict").innerText();
  const expected = {
    1: /^Held/,
    1.1: /^Failed\. Got "Bern"/,
    1.2: /^Held/,
    "1.2.1": /^Failed/,
    2: /^Failed/,
    2.1: /^Held/,
    "2.1.1": /^Failed\. Got "OSL"/,
    2.2: /^Failed\. Got 1/,
    2.3: /^Held\. Got 1/,
  };
  for (const [number, words] of Object.entries(expected))
    expect((await verdict(number)).trim(), number).toMatch(words);
  await editor.trial.press("Example");
  await eventually(editor.trial.words).toContain("Case 1 answers");
});
