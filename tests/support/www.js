// Real Chromium for the tests of the editor, the library and the pages.

import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { launchChromium, serveFolder } from "./browser.js";

/** The policy that docs/embedding.md promises to work under. */
export const strictPolicy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/** A page under that policy, with `body` in it, that runs the module `script`. */
export function pageWith(body, script = "/esm/editor.js") {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host page</title>
<meta http-equiv="Content-Security-Policy" content="${strictPolicy}">
<link rel="icon" href="/playground/icon.svg"><link rel="stylesheet" href="/host.css">
<script type="module" src="${script}"></script><main><h1 class="off">Host page</h1>${body}</main></html>`;
}

const hostPages = {
  "/host.css": `:root { color-scheme: light dark } body { margin: 0 } .off { position: absolute; top: -99em }
    toolmock-editor, toolmock-library { height: 100vh }`,
  "/editor.html": pageWith("<toolmock-editor></toolmock-editor>"),
  "/library.html": pageWith("<toolmock-library></toolmock-library>"),
};

/**
 * Call it at the top of a test file. It serves dist/ with /editor.html, /library.html and your `pages`.
 * `open(pathOrUrl, options)` gives a page in a new profile, or with `{ beside: page }` another tab of that one. Other
 * options go to Playwright's `newContext`. An uncaught error or a breach of the page's policy fails the test.
 */
export function useBrowser(pages = {}) {
  let browser, site;
  beforeAll(async () => {
    [browser, site] = await Promise.all([
      launchChromium(),
      serveFolder(fromRoot("dist"), { ...hostPages, ...pages }),
    ]);
  });
  afterAll(() => Promise.all([browser?.close(), site?.close()]));

  async function open(path, { beside, ...options } = {}) {
    const context =
      beside?.context() ?? (await browser.newContext({ viewport: { width: 1360, height: 860 }, ...options }));
    context.setDefaultTimeout(20_000);
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    onTestFinished(async () => {
      await (beside ? page : context).close();
      expect(faults).toEqual([]);
    });
    await page.goto(new URL(path, site.url).href);
    return page;
  }
  return { open };
}

/** `await eventually(() => locator.textContent()).toBe(...)`, patient enough for a busy machine. */
export const eventually = (read) => expect.poll(read, { timeout: 20_000 });

/** The serious and critical findings of axe on the page as it stands, in light and in dark. */
export async function accessibilityFaults(page) {
  await page.evaluate(readFileSync(fromRoot("node_modules/axe-core/axe.min.js"), "utf8"));
  const faults = [];
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() =>
      globalThis.axe.run({ preload: false, resultTypes: ["violations"] }),
    );
    for (const { id, impact, nodes } of violations) {
      if (impact !== "serious" && impact !== "critical") continue;
      faults.push(...nodes.map((node) => `${colorScheme}: ${id}: ${node.html}\n${node.failureSummary}`));
    }
  }
  await page.emulateMedia({ colorScheme: "light" });
  return faults;
}
