// Serves the built pages, which are in the package's dist/playground.

import { readdirSync, readFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { dirname, extname, join } from "node:path";
import { listenOnLoopback, type RunningServer, sendText } from "../loopback.js";

const CONTENT_TYPES: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".svg": "image/svg+xml",
};

export function send(
  response: ServerResponse,
  status: number,
  extension: string,
  body: string | Uint8Array,
): void {
  response.writeHead(status, {
    "content-type": CONTENT_TYPES[extension] ?? "text/plain; charset=utf-8",
    "content-security-policy": "frame-ancestors 'none'",
    "cache-control": "no-store",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
  });
  response.end(body);
}

/** Reads the files once, so that a request's path never reaches the file system. */
export function builtFiles(): (response: ServerResponse, name: string) => void {
  const folder = join(
    dirname(createRequire(import.meta.url).resolve("toolmock/package.json")),
    "dist/playground",
  );
  const files = new Map(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
  return (response, name) => {
    const body = files.get(name);
    if (body) send(response, 200, extname(name), body);
    else sendText(response, 404, "There is no such page.");
  };
}

export function servePlayground(port: number): Promise<RunningServer> {
  const sendFile = builtFiles();
  return listenOnLoopback(
    ({ url = "/" }, response) => sendFile(response, url.slice(1).split("?")[0] || "index.html"),
    { port },
  );
}
