import { createMocks, lint } from "toolmock";
import { expect, test } from "vitest";
import { clinic, clinicTools } from "./clinic.js";
import { eventually, setWith, useEditor } from "./support.js";

const openEditor = useEditor();

test("a set built by clicks gives the same decisions in Node", async () => {
  const editor = await openEditor({ set: "" });
  expect(await editor.status()).toBe("Needs a name");
  await editor.field("Set name").fill("Built by hand");
  await editor.field("Description").fill("No code");
  await editor.press("Add a tool");
  await editor.dialog.scope.getByRole("textbox").fill("appointment");
  await editor.dialog.press(/^find_slots/);

  await editor.press("Add case");
  await editor.field("Label").fill("Soon");
  await editor.press("Add condition");
  await editor.field("Value").fill("Zürich");
  await editor.press("Add condition");
  const second = editor.group("Condition 2");
  await second.select("Argument").selectOption("days");
  await second.select("Comparison").selectOption({ label: "is between" });
  await second.field("From").fill("1");
  await second.field("To").fill("14");
  await editor.field("id").fill("s1");

  await editor.press("Add case");
  await editor.press("Add condition");
  await editor.select("Argument").selectOption("patient.age");
  await editor.select("Comparison").selectOption({ label: "is at least" });
  await editor.field("Value").fill("65");
  await editor.choose("Templates", "Service down");
  await editor.otherwise.press("Respond");
  await editor.choose("Templates", "Empty list");
  await eventually(editor.status).toBe("No problems");

  const text = await editor.text();
  expect((await editor.changes()).at(-1)).toBe(text);
  expect(Object.keys(JSON.parse(text))).toEqual(["version", "name", "description", "tools"]);
  expect(Object.keys((await editor.tool("find_slots")).cases[0])).toEqual(["label", "when", "respond"]);
  const mocks = createMocks(text);
  for (const [args, shown, decision] of [
    [
      '{"city":"ZÜRICH","days":14}',
      "Case 1 answers: Soon",
      { case: 0, response: { body: expect.stringContaining('"id":"s1"') } },
    ],
    [
      '{"city":"Zürich","days":15,"patient":{"age":65}}',
      "Case 2 answers",
      { case: 1, response: { status: 503, output: "" } },
    ],
    ['{"city":"Bern"}', "Otherwise answers", { outcome: "otherwise", response: { body: "[]" } }],
  ]) {
    await editor.trial.field("Arguments").fill(args);
    await eventually(editor.trial.words).toContain(shown);
    expect(mocks.match("find_slots", args)).toMatchObject(decision);
  }
});

test("tools are added by search or by name, and removed with their cases", async () => {
  const editor = await openEditor();
  const list = editor.page.getByRole("navigation").getByRole("listitem");
  expect(await list.nth(0).innerText()).not.toContain("Keeps looking");
  expect(await list.nth(1).innerText()).toContain("Keeps looking");

  await editor.press("Add tool");
  expect(await editor.dialog.button(/^book/).isDisabled()).toBe(true);
  await editor.page.keyboard.type("notes");
  await editor.page.keyboard.press("Enter");
  await eventually(() => editor.tool("search_notes")).toEqual({ kind: "mcp", cases: [] });
  await editor.press("Add tool");
  await editor.page.keyboard.type("a/b~c");
  await editor.dialog.press(/by name/);
  await eventually(() => editor.tool("a/b~c")).toEqual({ cases: [] });

  await editor.openTool("find_slots");
  await editor.choose("Tool actions", "Remove tool");
  expect(await editor.dialog.words()).toContain("Its 3 cases will go with it");
  await editor.dialog.press("Remove tool");
  expect(Object.keys(JSON.parse(await editor.text()).tools)).toEqual(["book", "search_notes", "a/b~c"]);
  expect(await editor.focused()).toMatch(/^book/);
});

test("a tool's kind, request and shape are set in its settings", async () => {
  const editor = await openEditor({ set: setWith({ t: { otherwise: {} } }), tools: [] });
  await editor.choose("Tool actions", "Settings");
  await editor.dialog.select("Kind of tool").selectOption("http");
  await editor.dialog.field("Request").fill("nonsense");
  await eventually(editor.dialog.words).toContain("is not a method and a URL");
  await editor.dialog.field("Request").fill("GET /rows");
  await editor.dialog.select("Its responses are").selectOption("table");
  await editor.dialog.press("Done");
  expect(await editor.tool("t")).toEqual({
    otherwise: {},
    kind: "http",
    request: "GET /rows",
    shape: "table",
  });
  await editor.field("Status").waitFor();
});

test("a tool that the agent no longer has is flagged, and its cases can be re-bound", async () => {
  const when = [
    { arg: "city", op: "is", value: "Bern" },
    { arg: "dayz", op: "gt", value: 3 },
  ];
  const set = JSON.stringify(
    setWith({ list_slots: { cases: [{ when, respond: { json: [] } }], meta: 1 } }),
    null,
    2,
  ).replace('"meta": 1', '"meta": 1.0');
  const editor = await openEditor({ set });
  expect(await editor.page.getByRole("navigation").innerText()).toContain("The agent lacks this tool");
  await editor.press("Move cases…");
  await editor.dialog.press(/^find_slots/);
  expect(await editor.dialog.words()).toMatch(/no longer fit.*Case 1: .*dayz/);
  expect(await editor.changes()).toEqual([]);
  await editor.dialog.press("Move cases");
  expect(await editor.text()).toBe(set.replace("list_slots", "find_slots"));
  await eventually(editor.group("Condition 2").words).toContain('"days"');
  expect(await editor.words()).not.toContain("The agent lacks this tool");
});

test("undo and redo take a run of typing as one step, and return to where it happened", async () => {
  const editor = await openEditor();
  const original = await editor.text();
  await editor.openCase(2);
  await editor.field("Label").press("End");
  await editor.page.clock.install();
  await editor.page.clock.pauseAt(Date.now() + 60_000);
  await editor.page.keyboard.type(" today");
  await editor.page.clock.resume();
  const typed = await editor.text();
  await editor.openTool("book");
  await editor.choose("Actions for case 1", "Delete");
  const deleted = await editor.text();

  await editor.page.keyboard.press("Control+z");
  expect(await editor.text()).toBe(typed);
  await editor.press("Undo");
  expect(await editor.text()).toBe(original);
  expect(await editor.field("Label").inputValue()).toBe("Closed in Bern");
  expect(await editor.button("Undo").isDisabled()).toBe(true);
  await editor.page.keyboard.press("Control+Shift+z");
  await editor.press("Redo");
  expect(await editor.text()).toBe(deleted);
  expect((await editor.changes()).slice(-4)).toEqual([typed, original, typed, deleted]);
});

test("a new value starts a new history and sends no change; the same value changes nothing", async () => {
  const editor = await openEditor();
  await editor.field("Set name").fill("Renamed");
  await editor.element.evaluate((element, text) => (element.value = text), await editor.text());
  expect(await editor.button("Undo").isDisabled()).toBe(false);
  await editor.element.evaluate((element) => (element.value = '{"name":"Other"}'));
  expect(await editor.field("Set name").inputValue()).toBe("Other");
  expect(await editor.button("Undo").isDisabled()).toBe(true);
  expect(await editor.changes()).toHaveLength(1);
});

test("`errors` is the engine's word on the present text, even in the middle of typing", async () => {
  const editor = await openEditor();
  await editor.field("Set name").fill(" ");
  const errors = await editor.element.evaluate((element) => element.errors);
  expect(errors).toHaveLength(1);
  expect(errors).toEqual(lint(await editor.text()).filter(({ severity }) => severity === "error"));
});

test.each([
  ["broken JSON", '{\n  "name": "x",\n  "tools": {,}\n}', "Line 3, column 13"],
  ["a list", "[]", "Line 1, column 1"],
  ["a scenario", '{ "scenario": "s" }', "is a scenario, not a set"],
  ["a newer version", '{ "version": 2, "name": "x" }', "Version 2 is newer"],
])("%s is shown as text with its errors, and can be corrected there", async (_, set, said) => {
  const editor = await openEditor({ set });
  expect(await editor.words()).toContain(said);
  expect(await editor.page.locator(".faulty").count()).toBe(1);
  expect(await editor.text()).toBe(set);
  await editor.field("The set as JSON").fill('{ "name": "Mended" }');
  await editor.group("View of the set").press("Form");
  await eventually(editor.words).toContain("No tools yet");
});

test("parts of the wrong type do not blank the page, and an edit that cannot be made says so", async () => {
  const cases = [7, { when: "x", respond: [] }, { when: [null, { op: 3 }], respond: 1, raw: [] }];
  const editor = await openEditor({
    set: setWith({ a: { cases, otherwise: 5 }, b: null, c: { cases: {} } }),
    tools: [],
  });
  for (const number of [1, 3, 2]) {
    await editor.openCase(number);
    await editor.press(/^Advanced/);
    expect(await editor.card(number).scope.locator(".note.bad").count()).toBeGreaterThan(0);
  }
  await editor.press("Add condition");
  await editor.page.getByRole("alert").getByText("That change was not made").waitFor();
  for (const name of ["b", "c"]) {
    await editor.openTool(name);
    expect(await editor.page.locator(".note.bad").count()).toBe(1);
  }
  expect(await editor.changes()).toEqual([]);
});

test("the checks lead to each finding's control, or to its line", async () => {
  const set = structuredClone(clinic);
  Object.assign(set.tools.book.cases[0], { times: 0, lable: "x" });
  const editor = await openEditor({ set });
  await editor.press("2 errors");
  await editor.dialog.scope
    .getByRole("listitem")
    .filter({ hasNotText: "lable" })
    .getByRole("button", { name: /^book/ })
    .first()
    .click();
  expect(await editor.focused()).toBe("Times");
  await editor.press("Show in JSON");
  await editor.page.keyboard.type("§");
  expect(await editor.text()).toMatch(/§"lable"|"lable": §/);
});

test("definitions that cannot be read are reported, and the set still opens", async () => {
  const editor = await openEditor({ tools: { not: "tools" } });
  expect(await editor.page.getByRole("alert").innerText()).toContain("The agent's tools could not be read");
  await editor.element.evaluate((element, tools) => (element.tools = tools), clinicTools());
  await eventually(editor.words).toContain("Lists free appointment slots");
  expect(await editor.page.getByRole("alert").count()).toBe(0);
});
