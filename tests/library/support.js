import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, startCommand } from "../support/cli.js";
import { useBrowser } from "../support/www.js";

export const answering = (text) => ({ otherwise: { text } });

export const setNamed = (name, tools = { ping: answering(name) }, more = {}) => ({
  version: 1,
  name,
  ...more,
  tools,
});

/** Runs `toolmock edit` on a new folder with these files. */
export async function project(files, flags = []) {
  const folder = folderWith(files);
  const { url, stop } = await startCommand(["edit", ".", "--no-open", ...flags], folder);
  const at = (path) => join(folder, path);
  const read = (path) => readFileSync(at(path), "utf8");
  return {
    url,
    stop,
    folder,
    at,
    read,
    json: (path) => JSON.parse(read(path)),
    write: (path, value) => writeFileSync(at(path), JSON.stringify(value)),
    names: () => readdirSync(folder, { recursive: true }).toSorted(),
  };
}

/** Call it at the top of a test file. `openProject` is `project`, with its `page` open in the browser. */
export function useLibrary() {
  const { open } = useBrowser();
  async function openProject(files, flags) {
    const running = await project(files, flags);
    return { ...running, page: await open(running.url) };
  }
  return { open, openProject };
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const field = (scope, name) => scope.getByLabel(name, { exact: true }).filter({ visible: true });
export const dialogOf = (page) => page.getByRole("dialog").last();
export const tab = (page, name) => page.getByRole("tab", { name });

/** The names in the list on screen, in order. */
export const listed = (page) => page.locator(".opener:visible").allInnerTexts();

export async function choose(page, menu, item) {
  await button(page, menu).click();
  await page.getByRole("menuitem", { name: item }).first().click();
}

/** Types over a code box as a person does. `fill` makes Chromium copy the highlighting into an inline style. */
export async function retype(box, text) {
  for (const key of ["ControlOrMeta+a", "Backspace"]) await box.press(key);
  await box.page().keyboard.insertText(text);
}

export async function save(page) {
  await button(page, "Save").click();
  await button(page, "Saved").waitFor();
}

/** The file that `act` makes the browser download. */
export async function downloaded(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/** Presses a button that asks for files, and gives these: text or bytes as they are, anything else as JSON. */
export async function upload(page, name, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, name).click()]);
  const bytesOf = (content) =>
    Buffer.from(
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
  await chooser.setFiles(
    Object.entries(files).map(([file, content]) => ({
      name: file,
      mimeType: "application/json",
      buffer: bytesOf(content),
    })),
  );
}
