// Type declarations, cut down to what the entries export.

import { cpSync, rmSync } from "node:fs";
import { build } from "rolldown";
import { dts } from "rolldown-plugin-dts";
import { isExternal } from "../lib/manifest.mjs";
import { fromRoot, run } from "../lib/shell.mjs";

const emitted = fromRoot("target/declarations");

/** Writes a declaration file for each source file. Checking the types is left to `npm run typecheck`. */
export function emitDeclarations() {
  rmSync(emitted, { recursive: true, force: true });
  run("tsc", [
    "--noCheck",
    "--noEmit",
    "false",
    "--declaration",
    "--emitDeclarationOnly",
    "--outDir",
    emitted,
  ]);
  cpSync(
    fromRoot("pkg/engine/generated/wasm/toolmock.d.ts"),
    `${emitted}/pkg/engine/generated/wasm/toolmock.d.ts`,
  );
}

/**
 * @param {Record<string, string>} sources The source file of each entry.
 * @param {string} [dir] Where to write the files. Without it they are only returned.
 */
export async function bundleDeclarations(sources, dir) {
  const input = Object.entries(sources).map(([name, source]) => [name, source.replace(/\.ts$/, ".d.ts")]);
  const { output } = await build({
    cwd: emitted,
    input: Object.fromEntries(input),
    external: isExternal,
    plugins: [dts({ dtsInput: true, emitDtsOnly: true, tsconfig: false })],
    checks: { pluginTimings: false },
    output: { dir, chunkFileNames: "types/[name].js" },
    write: dir !== undefined,
  });
  return output;
}
