// What is stored is what the user meant: the type they see, and no change beyond the one they made.

import { createMocks } from "toolmock";
import { describe, expect, test } from "vitest";
import { eventually, setWith, useEditor } from "./support.js";

const openEditor = useEditor();
const openTool = (tool, more) => openEditor({ set: setWith({ t: tool }), tools: [], ...more });
const withCase = (fields) => ({ cases: [{ respond: {}, ...fields }] });

describe("a type", () => {
  test("of a field stays what it shows, whatever is typed", async () => {
    const editor = await openTool({ otherwise: { json: { zip: "", size: 1 } } });
    await editor.field("zip").pressSequentially("10115");
    await editor.field("size").fill("");
    await editor.field("size").pressSequentially("-1.");
    expect(await editor.select("Type of size").inputValue()).toBe("number");
    expect(await editor.words()).toContain("not a number, so it is stored as text");
    await editor.field("size").pressSequentially("5");
    await editor.press("Add field");
    await editor.field("field").pressSequentially("false alarm");
    expect((await editor.tool("t")).otherwise.json).toEqual({
      zip: "10115",
      size: -1.5,
      field: "false alarm",
    });
  });

  test("of a column holds for all its cells, and changing it loses nothing", async () => {
    const json = { columns: ["name"], rows: [["a"], ["b"], [""]] };
    const editor = await openTool({ shape: "table", otherwise: { json } });
    const cells = async () => (await editor.tool("t")).otherwise.json.rows.flat();
    for (const [index, typed] of ["12", "02134", "30"].entries())
      await editor.field(`name, row ${index + 1}`).fill(typed);
    expect(await cells()).toEqual(["12", "02134", "30"]);
    await editor.select("Type of column 1").selectOption("Number");
    expect(await cells()).toEqual([12, "02134", 30]);
    expect(await editor.words()).toContain("has 1 value of another type");
    await editor.field("name, row 2").fill("7");
    expect(await cells()).toEqual([12, 7, 30]);
  });

  test("of a state value can be seen and set", async () => {
    const editor = await openTool(withCase({ whenState: { stage: "one" } }));
    await editor.press(/^Advanced/);
    await editor.field("Value of needed state 1").fill("1");
    const type = editor.select("Type of Value of needed state 1");
    expect(await type.inputValue()).toBe("string");
    await type.selectOption("Number");
    expect((await editor.tool("t")).cases[0].whenState).toEqual({ stage: 1 });
  });
});

describe("one changed value changes one place", () => {
  const set = `{"name": "T", "tools": {"t": {"kind": "http", "cases": [{
    "times": 2, "label": "Old",
    "respond": {"status": 201, "delayMs": 5, "json": {"ids": [1,2],   "total":  7,
      "deep": {"a": 1.50}}}
  }]}}}`;

  test("in a field that is emptied and typed again", async () => {
    const editor = await openEditor({ set, tools: [] });
    await editor.press(/^Advanced/);
    for (const [name, typed] of [
      ["Status", "202"],
      ["Delay (ms)", "60"],
      ["Times", "3"],
      ["Label", "New"],
    ]) {
      await editor.field(name).fill("");
      await editor.field(name).pressSequentially(typed);
    }
    const wanted = set
      .replace("201", "202")
      .replace(": 5,", ": 60,")
      .replace(": 2,", ": 3,")
      .replace("Old", "New");
    expect(await editor.text()).toBe(wanted);
  });

  test("in a body's JSON, also by way of text that is not JSON", async () => {
    const editor = await openEditor({ set, tools: [] });
    await editor.showBodyAs("JSON");
    const box = editor.field("Response body");
    const shown = await box.innerText();
    await box.fill(shown.replace("7", "8"));
    expect(await editor.text()).toBe(set.replace("7", "8"));
    for (const total of ["", "-", "-9"]) await box.fill(shown.replace("7", total));
    expect(await editor.text()).toBe(set.replace("7", "-9"));
    const reshaped = { first: true, ids: [0, 1, 2], deep: { a: 1.5, b: [] } };
    await box.fill(JSON.stringify(reshaped));
    expect(createMocks(await editor.text()).match("t").response.body).toBe(JSON.stringify(reshaped));
  });
});

describe("nothing goes unasked", () => {
  test("when Otherwise is switched off and on", async () => {
    const editor = await openTool({ otherwise: { text: "Written by hand" } });
    await editor.press("Keep looking");
    await editor.press("Respond");
    expect((await editor.tool("t")).otherwise).toEqual({ text: "Written by hand" });
  });

  test("on a double click", async () => {
    const editor = await openTool(
      withCase({ when: ["a", "b", "c"].map((arg) => ({ arg, op: "isPresent" })) }),
    );
    await editor.button("Remove condition 1").dblclick();
    expect((await editor.tool("t")).cases[0].when.map(({ arg }) => arg)).toEqual(["b", "c"]);
  });

  test("when a name that is taken is typed", async () => {
    const editor = await openTool({ otherwise: { json: { note: 1, other: 2 } } });
    const [name, keys] = [
      editor.field("Name of field 2"),
      async () => Object.keys((await editor.tool("t")).otherwise.json),
    ];
    await name.selectText();
    await editor.page.keyboard.type("note");
    expect([await name.inputValue(), await keys()]).toEqual(["note", ["note", "other"]]);
    await editor.page.keyboard.type("s");
    expect(await keys()).toEqual(["note", "notes"]);
    await editor.page.keyboard.press("Backspace");
    await name.blur();
    expect([await name.inputValue(), await keys()]).toEqual(["other", ["note", "other"]]);
  });

  test("when a second suggestion fails, and the first then replaces MCP content", async () => {
    const answers = ['{"good":1}', "", "Sorry, no."];
    const otherwise = { json: {}, content: [{ type: "text", text: "old" }] };
    const editor = await openTool({ kind: "mcp", otherwise }, { host: { suggest: () => answers.shift() } });
    await editor.press("Suggest");
    for (const failure of ["no text", "The earlier draft is kept"]) {
      await editor.dialog.press("Try again");
      await eventually(editor.dialog.words).toContain(failure);
    }
    await editor.dialog.press("Use this draft");
    expect((await editor.tool("t")).otherwise).toEqual({ json: { good: 1 } });
  });

  test("from a body of bytes or events, or a header with several values", async () => {
    const respond = [{ base64: "AAAA", headers: { link: ["a", "b"] } }, { events: [{ data: "one" }] }];
    const editor = await openTool({ kind: "http", cases: [{ respond }] });
    await editor.field("Body, in base64").fill("BBBB");
    await editor.press(/^More options/);
    await editor.field("link, as JSON").fill('["a", "c"]');
    await editor.press("Call 2 and later");
    await editor.field("Events, as JSON").fill('[{"data": "two"}]');
    expect((await editor.tool("t")).cases[0].respond).toEqual([
      { base64: "BBBB", headers: { link: ["a", "c"] } },
      { events: [{ data: "two" }] },
    ]);
  });

  test("from a set with parts that the forms do not know", async () => {
    const set = `{"name": "T", "shelves": {"a": [1.0]}, "tools": {"t": {"later": 1, "cases": [
      {"label": "One", "when": {"city": {"unheard": 1.50}}, "respond": {"unheard": {"of": 1}}, "odd": true},
      {"label": "Two", "when": [{"noneOf": [ 1 ]}, {"arg": "a", "op": "is", "value": {"b": 1}}], "respond": {}}]}}}`;
    const editor = await openEditor({ set, tools: [] });
    expect(await editor.card(1).words()).toMatch(/\{"city".*→ \{"unheard"/);
    await editor.openCase(1);
    expect(await editor.field("When, as JSON").innerText()).toContain("1.50");
    await editor.field("Label").fill("First");
    await editor.openCase(2);
    expect(await editor.field("Condition 1, as JSON").innerText()).toContain("noneOf");
    await editor.field("Value, as JSON").fill('{"b": 2}');
    expect(await editor.text()).toBe(set.replace("One", "First").replace('"b": 1', '"b": 2'));
  });
});

test("after a click on blank space, Ctrl+Z undoes the last action", async () => {
  const editor = await openTool(withCase({ label: "A" }));
  await editor.field("Label").fill("Typed");
  await editor.press("Add case");
  await editor.page.locator(".pane.tools").click({ position: { x: 100, y: 500 } });
  await editor.page.keyboard.press("Control+z");
  expect((await editor.tool("t")).cases.map(({ label }) => label)).toEqual(["Typed"]);
});

test("a case that is moved to another page takes the view and the focus with it", async () => {
  const cases = Array.from({ length: 52 }, (_, index) => ({
    label: `No. ${index + 1}`,
    times: 1,
    respond: {},
  }));
  const editor = await openEditor({ set: setWith({ t: { cases } }, { limits: { cases: 60 } }), tools: [] });
  await editor.openCase(1);
  await editor.button("Reorder case 50").press("ArrowDown");
  await eventually(editor.focused).toBe("Reorder case 51");
  expect(await editor.card(1).words()).toContain("No. 50");
});

test("a renamed tool's cases can move to it even after it was added, and hints name controls", async () => {
  const when = [{ arg: "to", op: "is", value: "Ada", matchCase: true }];
  const editor = await openEditor({
    set: setWith({ send_sms: withCase({ when }), send_text: { cases: [] } }),
  });
  await editor.page.locator(".status").click();
  expect(await editor.dialog.words()).toContain("open that tool and press Move cases");
  await editor.page.keyboard.press("Escape");
  await editor.press("Move cases…");
  await editor.dialog.press(/^send_text/);
  await editor.dialog.press("Move cases");
  expect(JSON.parse(await editor.text()).tools).toEqual({ send_text: withCase({ when }) });
  await editor.trial.field("Arguments").fill('{"to":"ada"}');
  await eventually(editor.group("Condition 1").words).toContain("Only letter case differs");
});
