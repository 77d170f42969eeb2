import { createMocks, lint } from "toolmock";
import { expect, test } from "vitest";
import { eventually, optionsOf, setWith, useEditor } from "./support.js";

const openEditor = useEditor();
const labels = async (editor) => (await editor.tool("find_slots")).cases.map(({ label }) => label);
const withCondition = (condition, name = "find_slots") =>
  setWith({ [name]: { cases: [{ when: [condition], respond: { json: [] } }] } });
const conditionOf = async (editor, name = "find_slots") => (await editor.tool(name)).cases[0].when[0];

test("cases are added, labelled, duplicated and deleted, and focus follows", async () => {
  const editor = await openEditor();
  await editor.press("Add case");
  expect(await editor.card(4).words()).toContain("Untitled case");
  expect(await editor.focused()).toBe("Label");
  await editor.page.keyboard.type("New");
  await editor.choose("Actions for case 1", "Duplicate");
  expect(await editor.focused()).toBe("Label");
  await editor.choose("Actions for case 3", "Delete");
  expect(await editor.focused()).toBe("3 Urgent");
  expect(await labels(editor)).toEqual(["Cardiology soon", "Cardiology soon (copy)", "Urgent", "New"]);
  expect(await editor.field("Label").inputValue()).toBe("Cardiology soon (copy)");
  for (const number of [4, 3, 2, 1]) await editor.choose(`Actions for case ${number}`, "Delete");
  expect(await editor.focused()).toBe("Add case");
});

test("cases are reordered by keyboard; the open one stays open", async () => {
  const editor = await openEditor();
  await editor.openCase(2);
  await editor.button("Reorder case 1").press("ArrowDown");
  await editor.page.keyboard.press("ArrowDown");
  await editor.page.keyboard.press("ArrowDown");
  expect(await labels(editor)).toEqual(["Closed in Bern", "Urgent", "Cardiology soon"]);
  expect(await editor.focused()).toBe("Reorder case 3");
  expect(await editor.page.locator("[aria-live=polite].visually-hidden").textContent()).toBe(
    "Moved to position 3 of 3",
  );
  expect(await editor.card(1).field("Label").inputValue()).toBe("Closed in Bern");
  await editor.page.keyboard.press("Home");
  await editor.choose("Actions for case 3", "Move up");
  expect(await labels(editor)).toEqual(["Cardiology soon", "Urgent", "Closed in Bern"]);
  expect(await editor.focused()).toBe("Actions for case 2");
});

test("cases are reordered by dragging, which Escape calls off", async () => {
  const editor = await openEditor();
  const { mouse, keyboard } = editor.page;
  async function drag(from, onto, share) {
    const { x, y, height } = await editor.card(onto).scope.boundingBox();
    await editor.button(`Reorder case ${from}`).hover();
    await mouse.down();
    await mouse.move(x + 20, y + height * share, { steps: 4 });
  }
  await drag(1, 3, 0.9);
  await mouse.up();
  expect(await labels(editor)).toEqual(["Closed in Bern", "Urgent", "Cardiology soon"]);
  await drag(2, 1, 0.1);
  await mouse.up();
  expect(await labels(editor)).toEqual(["Urgent", "Closed in Bern", "Cardiology soon"]);
  await drag(1, 3, 0.9);
  await keyboard.press("Escape");
  await mouse.up();
  expect(await editor.changes()).toHaveLength(2);
});

test("the limits on screen are the engine's, and can be raised", async () => {
  const when = Array.from({ length: 19 }, (_, index) => ({ arg: `a${index}`, op: "isPresent" }));
  const cases = Array.from({ length: 49 }, () => ({ when, times: 1, respond: { text: "x".repeat(9) } }));
  const editor = await openEditor({ set: setWith({ t: { cases } }), tools: [] });
  expect(await editor.words()).toContain("49 of 50");
  await editor.choose("Actions for case 1", "Duplicate");
  expect(await editor.card(2).words()).toMatch(/19 of 20.*9 of 65,536 bytes/);
  await editor.press("Add condition");
  for (const name of ["Add case", "Add condition"]) expect(await editor.button(name).isDisabled()).toBe(true);

  const past = {
    cases: [
      { when: [...when, when[0], when[0]], respond: {} },
      { respond: { text: "x".repeat(65_537) } },
      ...cases,
    ],
  };
  const refused = lint(setWith({ t: past })).filter(({ code }) => code === "limit");
  expect(refused.map(({ message }) => /\b(50|20|65,536)\b/.exec(message)?.[0]).sort()).toEqual([
    "20",
    "50",
    "65,536",
  ]);

  await editor.button("Raise it").last().click();
  await editor.dialog.field("Cases for one tool").fill("60");
  await editor.dialog.press("Done");
  await editor.press("Add case");
  expect(await editor.words()).toMatch(/51 of 60.*Showing 51 to 51/);
  await editor.press("Earlier cases");
  expect(await editor.page.locator("li.case").count()).toBe(50);
});

test("comparisons are offered by the argument's type", async () => {
  const editor = await openEditor({ set: withCondition({ arg: "city", op: "isPresent" }) });
  const any = ["is present", "is missing"];
  const text = [
    "is",
    "is not",
    "contains",
    "starts with",
    "ends with",
    "matches pattern",
    "is one of",
    "is empty",
    "is not empty",
    ...any,
  ];
  const number = [
    "equals",
    "does not equal",
    "is less than",
    "is at most",
    "is more than",
    "is at least",
    "is between",
    ...any,
  ];
  expect(await optionsOf(editor.select("Argument"))).toEqual(
    expect.arrayContaining(["patient.name", "tags[*]"]),
  );
  const offered = {
    days: number,
    "patient.age": number,
    urgent: ["is true", "is false", ...any],
    tags: [...text.slice(0, -2), "has the same items as", ...any],
    patient: text,
    city: [...text, "Dates…"],
  };
  for (const [arg, expected] of Object.entries(offered)) {
    await editor.select("Argument").selectOption(arg);
    expect(await optionsOf(editor.select("Comparison")), arg).toEqual(expected);
  }
  await editor.select("Argument").selectOption({ label: "Another argument…" });
  await editor.field("Argument").fill("$headers.x-count");
  expect(await optionsOf(editor.select("Comparison"))).toEqual([
    ...text,
    "Numbers, true or false…",
    "Dates…",
  ]);
  await editor.select("Comparison").selectOption({ label: "Numbers, true or false…" });
  await editor.field("Value").fill("3");
  expect(await conditionOf(editor)).toEqual({ arg: "$headers.x-count", op: "eq", value: 3 });
});

test("the value control fits the comparison, and match case starts off", async () => {
  const editor = await openEditor({ set: withCondition({ arg: "specialty", op: "is", value: "general" }) });
  expect(await optionsOf(editor.select("Value"))).toEqual(["cardiology", "dermatology", "general"]);
  await editor.select("Value").selectOption({ label: "cardiology" });
  expect(await editor.button("Aa: match case").getAttribute("aria-pressed")).toBe("false");
  await editor.press("Aa: match case");
  await editor.select("Comparison").selectOption("isOneOf");
  await editor.page.getByRole("checkbox", { name: "general" }).check();
  expect(await conditionOf(editor)).toEqual({
    arg: "specialty",
    op: "isOneOf",
    value: ["cardiology", "general"],
    matchCase: true,
  });
  await editor.select("Comparison").selectOption("isEmpty");
  expect(await conditionOf(editor)).toEqual({ arg: "specialty", op: "isEmpty" });
  expect(await editor.field("Value").count()).toBe(0);

  await editor.select("Argument").selectOption("city");
  await editor.select("Comparison").selectOption("isOneOf");
  await editor.field("Value").pressSequentially("Bern, 007");
  const mocks = createMocks(await editor.text());
  expect(["bern", "007", "7"].map((city) => mocks.match("find_slots", { city }).case)).toEqual([
    0,
    0,
    undefined,
  ]);
  await editor.press("Remove condition 1");
  expect((await editor.tool("find_slots")).cases[0]).not.toHaveProperty("when");
  expect(await editor.focused()).toBe("Add condition");
});

test("a comparison spelled as people type it is shown in words, and left as written", async () => {
  const editor = await openEditor({ set: withCondition({ arg: "days", op: ">=", value: 2 }) });
  expect(await editor.select("Comparison").inputValue()).toBe("gte");
  await editor.field("Value").pressSequentially("1.50");
  expect(await editor.text()).toMatch(/"op": ">=",\s+"value": (21\.50|1\.502)\s/);
});

test("a half-typed condition is marked and kept, while the other cases still answer", async () => {
  const editor = await openEditor({ call: { tool: "find_slots", args: '{"city":"Bern"}' } });
  await editor.openCase(1);
  await editor.field("To").fill("");
  await eventually(editor.group("Condition 2").words).toContain("Unfinished: fill in both numbers");
  expect(await editor.card(1).words()).toContain("Skipped");
  expect(await editor.trial.words()).toContain("Case 2 answers");
  await editor.field("To").fill("1e");
  await eventually(editor.group("Condition 2").words).toContain("does not read as a number");
  await editor.openTool("book");
  await editor.openTool("find_slots");
  await editor.openCase(1);
  await editor.field("To").press("End");
  await editor.page.keyboard.type("2");
  await eventually(editor.status).toBe("No problems");
  expect(await editor.text()).toContain("1e2");
});

test("lint findings appear on their control as one types, with cases numbered as on screen", async () => {
  const on = (label, value) => ({
    label,
    when: [{ arg: "days", op: "gt", value }],
    respond: { status: 404 },
  });
  const editor = await openEditor({
    set: setWith({ find_slots: { cases: [on("case 9", 10), on("Long", 5)] } }),
  });
  await editor.openCase(2);
  await editor.field("Value").fill("20");
  await eventually(editor.card(2).words).toContain('Case 2 ("Long") can never answer: case 1 ("case 9")');
  expect(await editor.card(1).words()).not.toContain("never");
  await editor.field("Value").fill("2");
  await eventually(editor.status).toBe("No problems");
});

test("advice names the controls on screen, not the fields of the file", async () => {
  const cases = [{ when: [{ arg: "urgent", op: "gt", value: 1 }], respond: { json: 1 } }];
  const editor = await openEditor({ set: setWith({ find_slots: { cases } }) });
  await editor.press(/warnings$/);
  await eventually(editor.dialog.words).toContain("pick an error under Templates");
  expect(await editor.dialog.words()).toContain("does not fit the output schema");
  expect(await editor.dialog.words()).not.toMatch(/isError|"json"|toolmock init/);
});

test("advanced: raw match, sequence, times and state", async () => {
  const editor = await openEditor({
    set: setWith({ t: { cases: [{ respond: { text: "first" } }] } }),
    tools: [],
  });
  await editor.press(/^Advanced/);
  await editor.field("The arguments are exactly").fill('{"id": 9007199254740993, "at"');
  await eventually(editor.group("Raw match").words).toContain("Unfinished");
  await editor.field("The arguments are exactly").fill('{"id": 9007199254740993}');
  await editor.press("Ignore an argument");
  await editor.page.keyboard.type("at");
  await editor.field("Their text matches this pattern").fill("^\\{");
  await editor.field("Times").fill("3");
  await editor.press("Add state to set");
  await editor.page.keyboard.type("paid");
  await editor.field("Value of state to set 1").fill("true");
  await editor.select("Type of Value of state to set 1").selectOption("Yes/no");
  await editor.press("Add needed state");
  await editor.select("Type of Value of needed state 1").selectOption("Null");
  await editor.press("Add a response for the next call");
  await editor.field("Response body").fill("second");

  expect(await editor.tool("t")).toMatchObject({
    cases: [{ setState: { paid: true }, whenState: { name: null } }],
  });
  const mocks = createMocks(await editor.text());
  expect(mocks.match("t", '{"id":9007199254740992}').outcome).toBe("blocked");
  const answers = [1, 2, 3, 4].map(
    (at) => mocks.call("t", `{"id":9007199254740993,"at":${at}}`).response?.body,
  );
  expect(answers).toEqual(["first", "second", "second", undefined]);

  await editor.press("Give this response one call earlier");
  await editor.press("Remove this response");
  expect((await editor.tool("t")).cases[0].respond).toEqual({ text: "first" });
  expect(await editor.focused()).toBeTruthy();
});

test("otherwise is a response or keeps looking", async () => {
  const editor = await openEditor();
  await editor.otherwise.press("Keep looking");
  expect(createMocks(await editor.text()).match("find_slots").outcome).toBe("blocked");
  await editor.otherwise.press("Respond");
  await editor.otherwise.field("Status").fill("404");
  expect(createMocks(await editor.text()).match("find_slots")).toMatchObject({
    outcome: "otherwise",
    response: { status: 404 },
  });
});
