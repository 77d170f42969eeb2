// Bundles www/ for browsers: `toolmock/editor` as one file, and the pages of the playground and `toolmock edit`.

import { cpSync } from "node:fs";
import { build } from "rolldown";
import { entries, pages } from "../entries.mjs";
import { fromRoot, root } from "../lib/shell.mjs";

/**
 * @param {Record<string, string>} input
 * @param {string} dir
 * @param {string[]} conditions
 */
async function bundle(input, dir, conditions) {
  const { output } = await build({
    cwd: root,
    input,
    platform: "neutral",
    // The `paths` in tsconfig.json would resolve "toolmock" to the entry for Node.
    tsconfig: false,
    resolve: {
      alias: {
        toolmock: fromRoot("pkg/entries/browser.ts"),
        // These two are the libraries' builds for browsers, which import nothing from Node.
        papaparse: "papaparse/papaparse.min.js",
        "@noble/hashes/crypto": fromRoot("node_modules/@noble/hashes/esm/crypto.js"),
      },
      conditionNames: [...conditions, "import", "default"],
      mainFields: ["module", "main"],
    },
    transform: { target: "es2023" },
    checks: { pluginTimings: false },
    onLog: (level, log, handle) => handle(level === "warn" ? "error" : level, log),
    output: {
      dir: fromRoot(dir),
      chunkFileNames: "shared.js",
      minify: true,
      comments: false,
      // The CSV library contains text that looks like CommonJS. Without an export, tools take the whole file for that.
      postFooter: "export {};",
    },
  });
  return output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
}

/** Returns the source files that went in. */
export async function buildWww() {
  cpSync(fromRoot("www/page/static"), fromRoot("dist/playground"), { recursive: true });
  const standalone = Object.entries(entries).filter(([, entry]) => entry.standalone);
  const bundled = await Promise.all([
    // Lit's build for Node also runs in browsers, and is the one that a server can import.
    ...standalone.map(([name, { source }]) => bundle({ [name]: source }, "dist/esm", ["node"])),
    bundle(pages, "dist/playground", ["browser"]),
  ]);
  return bundled.flat();
}
