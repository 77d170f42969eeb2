// Drives <toolmock-editor> as a user does: by roles and visible names.

import { useBrowser } from "../support/www.js";
import { clinic, clinicTools } from "./clinic.js";

export { accessibilityFaults, eventually } from "../support/www.js";

export const setWith = (tools, more = {}) => ({ name: "Test", ...more, tools });

function controlsIn(scope) {
  const named = (role) => (name) => scope.getByRole(role, { name, exact: true });
  return {
    scope,
    button: named("button"),
    field: (name) => named("textbox")(name).or(scope.locator("input").and(named("combobox")(name))),
    select: named("combobox"),
    group: (name) => controlsIn(named("group")(name)),
    press: (name) => named("button")(name).click(),
    words: async () => (await scope.innerText()).replaceAll(/\s+/g, " "),
  };
}

/** Call it at the top of a test file. `host` holds functions that run in Node. */
export function useEditor() {
  const { open } = useBrowser();
  return async function openEditor({
    set = clinic,
    tools = clinicTools(),
    host = {},
    call,
    ...options
  } = {}) {
    const page = await open("/editor.html", options);
    for (const [name, run] of Object.entries(host)) await page.exposeFunction(`host_${name}`, run);
    const element = page.locator("toolmock-editor");
    const value = typeof set === "string" ? set : JSON.stringify(set, null, 2);
    await element.evaluate(
      (editor, { names, tools, ...inputs }) => {
        const forward =
          (name) =>
          ({ signal, ...request }) => {
            globalThis.lastSignal = signal;
            return globalThis[`host_${name}`](request);
          };
        globalThis.changes = [];
        editor.addEventListener("change", ({ detail }) => globalThis.changes.push(detail.value));
        Object.assign(editor, inputs, {
          tools: JSON.parse(tools),
          host: Object.fromEntries(names.map((name) => [name, forward(name)])),
        });
      },
      { value, tools: JSON.stringify(tools), call, names: Object.keys(host) },
    );
    const text = () => element.evaluate((editor) => editor.value);
    const card = (number) => controlsIn(page.locator("li.case").nth(number - 1));
    return {
      ...controlsIn(page.locator(".frame")),
      page,
      element,
      text,
      card,
      tool: async (name) => JSON.parse(await text()).tools[name],
      changes: () => page.evaluate(() => globalThis.changes),
      status: () => page.locator(".status").innerText(),
      dialog: controlsIn(page.getByRole("dialog")),
      trial: controlsIn(page.getByRole("region", { name: "Try it" })),
      otherwise: controlsIn(page.getByRole("region", { name: "Otherwise" })),
      openCase: (number) => card(number).scope.locator(".case-title").click(),
      openTool: (name) => page.getByRole("navigation").getByTitle(name, { exact: true }).click(),
      showBodyAs: (view) =>
        page.getByRole("group", { name: "Body", exact: true }).getByRole("button", { name: view }).click(),
      async choose(menu, item) {
        await page.getByRole("button", { name: menu, exact: true }).click();
        await page.getByRole("menuitem", { name: item }).click();
      },
      /** The name of the control that has focus. */
      focused: () =>
        element.evaluate(({ shadowRoot: { activeElement: active } }) =>
          (active?.ariaLabel ?? active?.label ?? active?.innerText)?.replaceAll(/\s+/g, " ").trim(),
        ),
    };
  };
}

export const optionsOf = async (select) =>
  (await select.locator("option").allTextContents()).map((each) => each.trim());
