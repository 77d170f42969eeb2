import { expect, test } from "vitest";
import { eventually, useEditor } from "./support.js";

const openEditor = useEditor();

const odd = `\ufeff${String.raw`{
	"tools": {
		"10": { "meta": { "b": 1.0, "2": -0, "1": 1E3 }, "cases": [
			{"respond":{"json":{"9":9007199254740993,"1":1.50,"name":"\u00e9","deep":[ {"x" : 1e400} ]}},
			 "when":[{"value":1.20,"op":"Is Not","arg":"n"}], "label":"one", "recorded":{"from":"log"}, "meta":[1.10]},
			{ "label": "two", "respond": { "format": "json", "text": "{ \"n\" : 1.0,\n\"s\": \"x\" }" } }
		] },
		"2": { "shape": "own", "otherwise": "keepLooking" }
	},
	"name":   "Odd", "$schema": "x"
}
`.replaceAll("\n", "\r\n")}`;

test("looking at everything changes nothing", async () => {
  const editor = await openEditor({ set: odd, tools: [] });
  for (const number of [1, 2]) {
    await editor.openCase(number);
    await editor.showBodyAs("JSON");
    await editor.showBodyAs("Form");
    await editor.press(/^Advanced/);
    await editor.press(/^More options/);
    for (const control of await editor.card(number).scope.locator("input, select, textarea").all())
      await control.focus();
  }
  await editor.openTool("2");
  await editor.choose("Tool actions", "Settings");
  expect(await editor.dialog.select("Its responses are").inputValue()).toBe("own");
  await editor.dialog.press("Done");
  await editor.group("View of the set").press("JSON");
  await editor.field("The set as JSON").click();
  expect(await editor.changes()).toEqual([]);
  expect(await editor.text()).toBe(odd);
});

test("an edit changes its own value and no other byte", async () => {
  const editor = await openEditor({ set: odd, tools: [] });
  let expected = odd;
  async function expectChange(before, after) {
    expected = expected.replace(before, after);
    expect(await editor.text()).toBe(expected);
  }
  await editor.field("Set name").fill("Even");
  await expectChange('"Odd"', '"Even"');
  await editor.openCase(1);
  expect(await editor.field("9").inputValue()).toBe("9007199254740993");
  await editor.field("1").fill("2.500");
  await expectChange('"1":1.50', '"1":2.500');
  await editor.field("Value").fill("9007199254740995");
  await expectChange("1.20", "9007199254740995");
  await editor.openCase(2);
  await editor.field("s").fill("y");
  await expectChange(String.raw`\"x\"`, String.raw`\"y\"`);

  await editor.button("Reorder case 2").press("ArrowUp");
  expect(await editor.text()).not.toBe(expected);
  await editor.page.keyboard.press("ArrowDown");
  expect(await editor.text()).toBe(expected);
  await editor.choose("Actions for case 1", "Duplicate");
  expect((await editor.text()).match(/9007199254740993|1e400|\[1\.10\]/g)).toHaveLength(6);
  await editor.choose("Actions for case 2", "Delete");
  expect(await editor.text()).toBe(expected);
});

test("typing in the JSON view keeps the byte order mark and CRLF", async () => {
  const editor = await openEditor({ set: odd, tools: [] });
  await editor.group("View of the set").press("JSON");
  await editor.field("The set as JSON").press("Control+End");
  await editor.page.keyboard.type(" ");
  await eventually(editor.text).toBe(`${odd} `);
  await editor.page.keyboard.press("Control+z");
  expect(await editor.text()).toBe(odd);
});

test("hostile text stays text", async () => {
  const evil = '<img src=x onerror="globalThis.pwned=1"><script>globalThis.pwned=1</script>';
  const schema = {
    type: "object",
    properties: { [evil]: { type: "string", enum: [evil], description: evil } },
  };
  const tools = [evil, "__proto__", "constructor"].map((name) => ({
    name,
    description: evil,
    inputSchema: schema,
    outputSchema: schema,
  }));
  const mockCase = {
    label: evil,
    when: [{ arg: evil, op: "is", value: evil }],
    respond: { json: { [evil]: evil } },
    recorded: { from: evil },
  };
  const faulty = { when: [{ arg: "a", op: "constructor" }], respond: { fault: "toString" }, [evil]: 1 };
  const tool = { shape: "constructor", cases: [mockCase, faulty], otherwise: { text: evil } };
  const set = { name: evil, description: evil, tools: { [evil]: tool, ["__proto__"]: tool } };
  const call = { tool: evil, args: JSON.stringify({ [evil]: evil }) };
  const editor = await openEditor({
    set,
    tools,
    call,
    host: { suggest: () => JSON.stringify({ [evil]: evil }) },
  });
  const expectOnlyText = async (part) => {
    await part.scope.getByText("<img src=x").filter({ visible: true }).first().waitFor();
    expect(await editor.element.locator("img[src], script").count()).toBe(0);
  };
  await expectOnlyText(editor.trial);
  await expectOnlyText(editor.card(1));
  await editor.openCase(2);
  await expectOnlyText(editor.card(2));
  await editor.openCase(1);
  for (const opener of ["Suggest", "Add tool", /errors$/]) {
    await editor.press(opener);
    await expectOnlyText(editor.dialog);
    await editor.dialog.press("Close");
  }
  await editor.openTool("__proto__");
  await editor.press("Add case");
  expect((await editor.tool("__proto__")).cases).toHaveLength(3);
  expect(await editor.page.evaluate(() => [globalThis.pwned, {}.cases])).toEqual([undefined, undefined]);
});
