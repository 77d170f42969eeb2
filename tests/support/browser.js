import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { chromium as playwright } from "playwright-core";
import { chromium, findBrowser, howToInstall } from "../../scripts/lib/browsers.mjs";
import { listen } from "./loopback.js";

/** Starts the installed Chromium, headless and without its background traffic. Close it when done. */
export function launchChromium() {
  const executablePath = findBrowser(chromium);
  if (!executablePath) throw new Error(howToInstall(chromium));
  return playwright.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** @type {Record<string, string>} */
const contentTypes = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Serves a folder on loopback.
 * @param {string} folder
 * @param {Record<string, string>} pages Files that are not on disk, by path: `{ "/index.html": text }`.
 */
export function serveFolder(folder, pages = {}) {
  return listen(async (request, response) => {
    const path = new URL(request.url ?? "/", "http://localhost").pathname.replace(/\/$/, "/index.html");
    try {
      const body = pages[path] ?? (await readFile(join(folder, path)));
      response.writeHead(200, { "content-type": contentTypes[extname(path)] ?? "text/plain" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
}
