import { createMocks } from "toolmock";
import { expect, test } from "vitest";
import { clinic } from "./clinic.js";
import { accessibilityFaults, eventually, useEditor } from "./support.js";

const openEditor = useEditor();

const busy = structuredClone(clinic);
busy.tools.find_slots.cases.push(
  { when: [{ arg: "city", op: "is", value: "bern" }], respond: { json: 1 } },
  { when: [{ arg: "", op: "gt", value: "x" }], respond: {} },
);
busy.tools.report = { shape: "table", otherwise: { json: { columns: ["id"], rows: [[1]], cached: true } } };
const call = { tool: "find_slots", args: '{"city":"Bern","specialty":"cardiology"}' };

test("axe finds nothing serious on any screen, in light or dark", { timeout: 180_000 }, async () => {
  const editor = await openEditor({
    set: busy,
    call,
    host: { realResponse: () => ({ text: "[]", format: "json" }) },
  });
  const { keyboard } = editor.page;
  const screens = {
    overview: () => {},
    "an open case": () => editor.openCase(1),
    "a menu": () => editor.press("Real tool"),
    "a real call": async () => {
      await keyboard.press("Enter");
      await editor.dialog.press("Make the call");
      await editor.dialog.button("Use this response").waitFor();
    },
    checks: () => keyboard.press("Escape").then(() => editor.press(/errors$/)),
    "adding a tool": () => keyboard.press("Escape").then(() => editor.press("Add tool")),
    "a table": () => keyboard.press("Escape").then(() => editor.openTool("report")),
    "advanced and a transcript": async () => {
      await editor.openTool("book");
      for (const name of [/^Advanced/, /^More options/, "Add header", "Transcript"]) await editor.press(name);
      await editor.field("Transcript").fill('[{"type":"tool_use","id":"1","name":"book","input":{}}]');
    },
    json: () => editor.group("View of the set").press("JSON"),
    empty: () => editor.element.evaluate((element) => (element.value = "")),
  };
  for (const [name, show] of Object.entries(screens)) {
    await show();
    expect(await accessibilityFaults(editor.page), name).toEqual([]);
  }
});

test("a set can be made with the keyboard alone", async () => {
  const editor = await openEditor({ set: "" });
  const { keyboard } = editor.page;
  async function tabTo(name) {
    for (let presses = 0; (await editor.focused()) !== name; presses++) {
      expect(presses, `reaching ${name}`).toBeLessThan(40);
      await keyboard.press("Tab");
    }
  }
  const keys = async (...names) => {
    for (const name of names) await keyboard.press(name);
  };
  await tabTo("Set name");
  await keyboard.type("Keys");
  await tabTo("Add tool");
  await keys("Enter");
  await keyboard.type("send");
  await keys("ArrowDown", "Enter");
  expect(await editor.focused()).toBe("Add case");
  await keys("Enter");
  await tabTo("Add condition");
  await keys("Enter");
  expect(await editor.focused()).toBe("Argument");
  await keys("Tab", "ArrowDown", "Tab");
  await keyboard.type("112");
  await tabTo("Templates");
  await keys("Enter", "End", "Enter");
  expect(await editor.focused()).toBe("Templates");
  await tabTo("Response body");
  await tabTo("Arguments");
  await keyboard.type('{"to":"911"}');
  await eventually(editor.trial.words).toContain("Times out");
  expect(createMocks(await editor.text()).match("send_text", { to: "112" }).outcome).toBe("blocked");
});

test("focus stays in the editor when undo removes the focused control", async () => {
  const editor = await openEditor();
  await editor.press("Add case");
  await editor.press("Add condition");
  for (const left of ["Add condition", expect.any(String)]) {
    await editor.page.keyboard.press("Control+z");
    expect(await editor.focused()).toEqual(left);
  }
  expect((await editor.tool("find_slots")).cases).toHaveLength(3);
});

test("at tablet width nothing overflows, and Try it stays beside the cases", async () => {
  const editor = await openEditor({ set: busy, call, viewport: { width: 768, height: 1024 } });
  await editor.openCase(1);
  await editor.press(/^Advanced/);
  const overflowing = await editor.page
    .locator("html, .header, .main, .side")
    .evaluateAll((all) =>
      all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.className),
    );
  expect(overflowing).toEqual([]);
  const [card, trial] = await Promise.all([
    editor.card(1).scope.boundingBox(),
    editor.trial.scope.boundingBox(),
  ]);
  expect(trial.x).toBeGreaterThan(card.x + card.width);
});

test("styles stay inside, and a variable themes it", async () => {
  const editor = await openEditor({ set: "" });
  await editor.element.evaluate((element) => element.style.setProperty("--toolmock-accent", "rgb(1, 2, 3)"));
  expect(
    await editor.button("Add a tool").evaluate((button) => getComputedStyle(button).backgroundColor),
  ).toBe("rgb(1, 2, 3)");
  await editor.group("View of the set").press("JSON");
  expect(
    await editor.page.evaluate(() => [document.styleSheets.length, document.adoptedStyleSheets.length]),
  ).toEqual([1, 0]);
});
