// Every screen of the library, with hostile text in every field that it shows.

import { expect, test } from "vitest";
import { accessibilityFaults, eventually } from "../support/www.js";
import {
  answering,
  button,
  choose,
  dialogOf,
  field,
  listed,
  project,
  setNamed,
  tab,
  upload,
  useLibrary,
} from "./support.js";

const { open, openProject } = useLibrary();

const hostile = (word) =>
  `${word} <img src=x onerror="document.title='hit'"><script>document.title='hit'</script>${"W".repeat(120)}`;
const [SET, TALK, TOOL] = ["Set", "Talk", "Tool"].map(hostile);
const PATH = "<img src=x>.json";

const FILES = {
  [PATH]: setNamed(
    SET,
    { [TOOL]: answering(hostile("Body")), ["__proto__"]: {} },
    { description: hostile("About") },
  ),
  "broken.json": { name: "Broken", tools: { a: {} }, [hostile("Field")]: 1 },
  "talk.json": {
    scenario: TALK,
    sets: [PATH, hostile("Lost"), { name: hostile("Own") }],
    steps: [{ name: hostile("Step"), sets: [PATH] }],
    policy: "live",
    policies: { [TOOL]: { text: hostile("Policy") } },
  },
  "imported-tools.json": [{ name: TOOL, description: hostile("Does"), input_schema: { type: "object" } }],
};

/** Nothing was made of the text, nothing is wider than a tablet, and axe finds nothing serious. */
async function expectSound(page, screen) {
  expect(await page.locator("img[src=x], script:not([src])").count(), screen).toBe(0);
  expect(await page.title(), screen).not.toBe("hit");
  const overflowing = await page
    .locator("html, .scroller:visible, .dialog-body:visible")
    .evaluateAll((boxes) =>
      boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className),
    );
  expect(overflowing, screen).toEqual([]);
  expect(await accessibilityFaults(page), screen).toEqual([]);
}

async function expectSoundDialog(page, screen) {
  await dialogOf(page).waitFor();
  await expectSound(page, screen);
  await page.keyboard.press("Escape");
  await dialogOf(page).waitFor({ state: "detached" });
}

const onTablet = (url) => open(url, { viewport: { width: 768, height: 1024 } });

test("the list of sets and its dialogs", { timeout: 180_000 }, async () => {
  const page = await onTablet((await project(FILES)).url);
  await eventually(() => listed(page)).toContain(SET);
  await button(page, "Filter").click();
  await expectSound(page, "cards");
  await button(page, "Table").click();
  await expectSound(page, "table");
  await button(page, "Broken").click();
  await expectSoundDialog(page, "errors");
  await choose(page, `Actions for ${SET}`, "Delete");
  await expectSoundDialog(page, "delete");
  await page.getByRole("button", { name: "Agent's tools" }).click();
  await expectSoundDialog(page, "tools");
  await upload(page, "Import", { [PATH]: FILES["broken.json"] });
  await expectSoundDialog(page, "import");
});

test("an open set and its dialogs", { timeout: 180_000 }, async () => {
  const { url, write } = await project(FILES);
  const page = await onTablet(url);
  await button(page, SET).click();
  await button(page, "Used in 1 conversation").click();
  await expectSoundDialog(page, "used in");
  await field(page, "Description").fill("Changed");
  await button(page, "Back to the library").click();
  await expectSoundDialog(page, "unsaved");
  write(PATH, setNamed("Other"));
  await button(page, "Save").click();
  await expectSoundDialog(page, "conflict");
  await expectSound(page, "set");
});

test("a conversation and its dialogs", { timeout: 180_000 }, async () => {
  const page = await onTablet((await project(FILES)).url);
  await tab(page, "Conversations").click();
  await button(page, TALK).click();
  await button(page, "Add step").waitFor();
  await expectSound(page, "conversation");
  await button(page, "Add from the library").first().click();
  await expectSoundDialog(page, "picker");
  await button(page, `Edit response for ${TOOL}`).click();
  await expectSoundDialog(page, "policy");
});

test("the playground, and an empty library", { timeout: 180_000 }, async () => {
  const page = await onTablet("/playground/");
  await button(page, "Share").click();
  await expectSoundDialog(page, "share");
  await button(page, "Settings").click();
  await expectSoundDialog(page, "settings");
  await expectSound(page, "example");
  await page.goto((await project({})).url);
  await page.getByText("No mock sets yet").waitFor();
  await expectSound(page, "empty");
});

test("a set is opened, changed, saved, left and deleted by keyboard alone", async () => {
  const { page, json, names } = await openProject({ "a.json": setNamed("Apple") });
  const focused = () =>
    page
      .locator(":is(button, input, textarea):focus")
      .evaluateAll(([each]) => each?.ariaLabel ?? each?.textContent.trim());
  async function tabTo(name) {
    for (let presses = 0; presses < 20 && (await focused()) !== name; presses++)
      await page.keyboard.press("Tab");
    expect(await focused()).toBe(name);
  }
  await button(page, "Apple").waitFor();
  await tabTo("Apple");
  await page.keyboard.press("Enter");
  await eventually(focused).toBe("Back to the library");
  await tabTo("Set name");
  await page.keyboard.type("Pear");
  await page.keyboard.press("ControlOrMeta+s");
  await eventually(() => json("a.json").name).toBe("Pear");
  for (const key of ["Shift+Tab", "Enter"]) await page.keyboard.press(key);
  await eventually(focused).toBe("Pear");
  for (const key of ["Tab", "Enter", "End", "Enter"]) await page.keyboard.press(key);
  await eventually(focused).toBe("Cancel");
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await eventually(names).toEqual([]);
  await eventually(focused).toBe("Create a set");
});
