// The library's screens on a storage that is held up or fails. saving-machine.test.js has the rules behind them.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { eventually, pageWith, useBrowser } from "../support/www.js";
import { button, choose, dialogOf, field, setNamed } from "./support.js";

const { open } = useBrowser({
  "/page.html": pageWith("<toolmock-library></toolmock-library>", "/page.js"),
  "/page.js": `import "./esm/editor.js";
    import { memoryStorage } from "./memory-storage.js";
    globalThis.real = memoryStorage();`,
  "/memory-storage.js": readFileSync(fromRoot("tests/library/fixtures/memory-storage.js"), "utf8"),
});

async function libraryWith(files = { "a.json": setNamed("Apple") }) {
  const page = await open("/page.html");
  await page.evaluate(async (files) => {
    const { real } = globalThis;
    for (const [path, value] of Object.entries(files)) await real.write(path, JSON.stringify(value), null);
    const gates = (globalThis.gates = {});
    const gated =
      (name) =>
      async (...args) => (await gates[name], real[name](...args));
    document.querySelector("toolmock-library").storage = {
      list: gated("list"),
      write: gated("write"),
      remove: gated("remove"),
    };
  }, files);
  const inPage = (act) => (name) => page.evaluate(act, name);
  return {
    page,
    hold: inPage(
      (name) => void (globalThis.gates[name] = new Promise((resolve) => (globalThis.release = resolve))),
    ),
    release: inPage(() => globalThis.release()),
    fail: inPage(
      (name) => void (globalThis.gates[name] = Promise.reject({ message: "Signed out." })).catch(() => {}),
    ),
    stored: () =>
      page.evaluate(async () =>
        Object.fromEntries((await globalThis.real.list()).map(({ path, text }) => [path, JSON.parse(text)])),
      ),
    elsewhere: inPage(async (text) => {
      const [{ path, revision }] = await globalThis.real.list();
      await (text ? globalThis.real.write(path, text, revision) : globalThis.real.remove(path, revision));
    }),
  };
}

async function editing() {
  const library = await libraryWith();
  await button(library.page, "Apple").click();
  await field(library.page, "Set name").waitFor();
  return { ...library, type: (text) => field(library.page, "Description").fill(text) };
}

test("a held write shows Saving…, takes a second save, and does not trap the user", async () => {
  const { page, type, hold, release, stored } = await editing();
  await hold("write");
  await type("One");
  await button(page, "Save").click();
  await type("Two");
  await page.locator(".pane.tools").click({ position: { x: 100, y: 500 } });
  await page.keyboard.press("ControlOrMeta+s");
  await button(page, "Saving…").waitFor();
  await button(page, "Back to the library").click();
  await button(page, "Leave anyway").waitFor();
  await button(page, "Keep editing").click();
  await release();
  await button(page, "Saved").waitFor();
  expect((await stored())["a.json"].description).toBe("Two");
});

test.each(["Duplicate", "Reload", "Save as a copy"])("what is typed during %s stays", async (action) => {
  const { page, type, hold, release, elsewhere } = await editing();
  if (action !== "Duplicate") {
    await type("Mine");
    await elsewhere('{"name":"Theirs"}');
    await button(page, "Save").click();
    await dialogOf(page).waitFor();
  }
  await hold(action === "Reload" ? "list" : "write");
  await (action === "Duplicate"
    ? choose(page, "More for this set", action)
    : button(dialogOf(page), action).click());
  await dialogOf(page).waitFor({ state: "detached" });
  await type("Late");
  await release();
  if (action !== "Save as a copy") await button(page, "Keep editing").click();
  await button(page, "Save").waitFor();
  expect(await field(page, "Description").inputValue()).toBe("Late");
});

test("Reload while the store cannot be listed keeps the draft", async () => {
  const { page, type, fail, elsewhere } = await editing();
  await type("Mine");
  await elsewhere('{"name":"Theirs"}');
  await fail("list");
  await button(page, "Save").click();
  await button(dialogOf(page), "Reload").click();
  await eventually(() => dialogOf(page).innerText()).toMatch(/It was not reloaded.*Signed out\./s);
  expect(await field(page, "Description").inputValue()).toBe("Mine");
});

test("an open file that was deleted is not Saved, and can be saved again", async () => {
  const { page, elsewhere, stored } = await editing();
  await elsewhere();
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await button(page, "Save").click();
  await button(page, "Save it again").click();
  await eventually(stored).toEqual({ "a.json": setNamed("Apple") });
});

test("a deletion that fails leaves the set in its conversations", async () => {
  const files = { "a.json": setNamed("Apple"), "talk.json": { scenario: "Talk", sets: ["a.json"] } };
  const { page, fail, stored } = await libraryWith(files);
  await fail("remove");
  await choose(page, "Actions for Apple", "Delete");
  await button(page, "Detach and delete").click();
  await page.getByText("It was not deleted").waitFor();
  expect(await stored()).toEqual(files);
});
