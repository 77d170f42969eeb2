// Skips a slow step when its inputs have not changed since it last succeeded. A stamp file holds their hash.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fromRoot } from "./shell.mjs";

/**
 * @param {string} path A file or folder, relative to the project.
 * @returns {string[]}
 */
function filesAt(path) {
  if (!statSync(fromRoot(path)).isDirectory()) return [path];
  return readdirSync(fromRoot(path)).flatMap((name) => filesAt(join(path, name)));
}

/**
 * @param {{ stamp: string, inputs: string[], settings?: string }} step
 * @param {() => void} work
 */
export function unlessFresh({ stamp, inputs, settings = "" }, work) {
  const hash = createHash("sha256").update(settings);
  for (const file of inputs.flatMap(filesAt).toSorted()) {
    hash.update(`\0${file}\0`).update(readFileSync(fromRoot(file)));
  }
  const digest = hash.digest("hex");
  const stampFile = fromRoot(stamp);
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === digest) return;
  rmSync(stampFile, { force: true });
  work();
  writeFileSync(stampFile, digest);
}
