import { createServer } from "node:http";
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { chromium as playwright } from "playwright-core";
import { chromium, findBrowser, howToInstall } from "../../scripts/lib/browsers.mjs";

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
export async function serveFolder(folder, pages = {}) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "/", "http://localhost").pathname.replace(/\/$/, "/index.html");
    try {
      const body = pages[path] ?? (await readFile(join(folder, path)));
      response.writeHead(200, { "content-type": contentTypes[extname(path)] ?? "text/plain" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}`,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}
